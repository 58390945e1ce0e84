# For a large fleet. Every alert still works. The series of processes and of the smaller causes of
# run-queue wait are dropped, and the panels of the dropped metrics stay empty.
config:
  process.by: none
prometheus:
  podMonitor:
    enabled: true
    interval: 60s
    metricRelabelings:
      - action: drop
        sourceLabels: [__name__]
        regex: pmuscope_cgroup_(preemptions|major_faults|system_seconds|huge_page_.*|memory_(file|shared|page)_.*)(_total)?
      - {action: drop, sourceLabels: [cause], regex: yielding|other}
prometheusRule:
  enabled: true
rules:
  windows: {evaluation: 2m}
  disabled: [pmuscope.topdown]
