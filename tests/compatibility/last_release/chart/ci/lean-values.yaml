# For a large fleet. Every alert still fires. Processes, the smaller causes of a wait, and the
# panels of the dropped families are gone.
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
