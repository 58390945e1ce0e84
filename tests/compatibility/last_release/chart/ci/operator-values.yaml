# Beside kube-prometheus-stack, on Debian or Ubuntu nodes.
legacyCapabilities: true
releaseLabel: kube-prometheus-stack
priorityClassName: system-node-critical
priorityClassQuota: true
config:
  events: default,tlb
  kubernetes.pod-labels: team
prometheus:
  podMonitor:
    enabled: true
    interval: 30s
    sampleLimit: 1000000
    metricRelabelings:
      - {action: drop, sourceLabels: [__name__], regex: pmuscope_process_.*}
prometheusRule:
  enabled: true
dashboards:
  enabled: true
  annotations: {grafana_folder: pmuscope}
