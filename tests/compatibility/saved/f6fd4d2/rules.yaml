# rules.yaml
rules:
  thresholds: {walkFactor: 3, contention: 0.3}
  windows: {regressionFor: 20m}
  selectors:
    targets: ['env="production"']
    ignoredWorkloads: 'session-.*\.scope|batch-.*'
  disabled: [IPCRegression]
  labels: {team: sre}
  alertLabels:
    CPUContention: {severity: critical}
  runbookUrl: https://wiki.example.com/pmuscope/runbook
