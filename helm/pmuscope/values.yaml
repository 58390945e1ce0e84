# No image is published: build one from the Containerfile and push it to your own registry.
image:
  registry: ""
  # The default is what `buildah build -t pmuscope:VERSION` makes, loaded onto the nodes.
  repository: localhost/pmuscope
  # Default: the chart's appVersion.
  tag: ""
  # sha256:...; wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Adds SYS_ADMIN, for nodes with kernel.perf_event_paranoid above 2 (Debian's and Ubuntu's default)
# and for CRI-O's seccomp profile, and SYS_RESOURCE, for Linux 5.10. The pod's log says when.
legacyCapabilities: false

# Lets `kubectl exec` run `pmuscope stat` and `pmuscope hot` on the node's processes.
hostPID: false
# Adds SYS_PTRACE, DAC_READ_SEARCH, SYSLOG and CHECKPOINT_RESTORE, with which `pmuscope hot` names
# the functions of other containers and of the kernel. Needs hostPID. It lets whoever may exec read
# the node's files.
symbolCapabilities: false

profile:
  # Samples call stacks all the time, so that alerts name functions and flame graphs reach an hour
  # back. It implies hostPID and symbolCapabilities; read docs/security.md first.
  # Stacks are served through `kubectl port-forward`, and to clients that webConfig authenticates.
  # To serve them to anyone, put `profile.allow-remote: true` under config.
  enabled: false

tracefs:
  # Lets `events` name tracepoints. It mounts the node's tracefs and, as only root may read that,
  # adds DAC_READ_SEARCH.
  enabled: false

# The exporter's configuration file, whose keys are the flags of `pmuscope serve`:
#   events: default,tlb
#   process.by: none
#   kubernetes.pod-labels: team,app.kubernetes.io/version
config: {}
extraArgs: []
# NAME: value
env: {}

webConfig:
  # A Secret whose key web.yml turns on TLS or basic auth. Its other keys, such as certificates,
  # are mounted beside that file, so web.yml can give them by name alone.
  secretName: ""

service:
  # Headless: it exists for discovery. The ServiceMonitor needs it.
  enabled: true
  # Also the container's port.
  port: 19468
  annotations: {}
  labels: {}

# prometheus.io/* annotations on the pods, for a Prometheus without the Operator.
scrapeAnnotations: false

# For the Prometheus Operator. Enable one of the two.
prometheus:
  # ServiceMonitor
  monitor:
    enabled: false
    additionalLabels: {}
    interval: ""
    scrapeTimeout: ""
    sampleLimit: 0
    scheme: http
    tlsConfig: {}
    basicAuth: {}
    relabelings: []
    metricRelabelings: []
  podMonitor:
    enabled: false
    additionalLabels: {}
    interval: ""
    scrapeTimeout: ""
    sampleLimit: 0
    scheme: http
    tlsConfig: {}
    basicAuth: {}
    relabelings: []
    metricRelabelings: []

# The recording rules and alerts, for the Prometheus Operator.
prometheusRule:
  enabled: false
  additionalLabels: {}

# What the rules and dashboards judge, and how. docs/alerts.md has every setting and its default.
rules:
  # walkFactor: 3
  thresholds: {}
  # regressionFor: 20m
  windows: {}
  # ignoredWorkloads: "session-.*[.]scope|batch-.*"
  selectors: {}
  # Alerts, and the groups pmuscope.usage and pmuscope.topdown.
  disabled: []
  # For every alert.
  labels: {}
  # For one alert. IPCRegression: {severity: warning}
  alertLabels: {}
  runbookUrl: docs/runbook.md

# One ConfigMap for each dashboard, for Grafana's sidecar.
dashboards:
  enabled: false
  # Default: the release's namespace.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}
  # Where a browser reaches an exporter's flame graphs. Default: http://localhost:19468.
  flameGraphAddress: ""

networkPolicy:
  enabled: false
  # NetworkPolicy ingress rules. Default: anyone may reach the metrics port, and no other.
  ingress: []
  # NetworkPolicy egress rules. Default: TCP 443 and 6443, where API servers listen.
  egress: []

# The label `release`, by which kube-prometheus-stack selects monitors and rules: the name of its
# Helm release, or true for this one's, as when both are parts of one chart.
releaseLabel: false

# docs/accuracy.md has the measurements behind these. A CPU limit would only delay scrapes.
resources:
  requests:
    cpu: 10m
    memory: 64Mi
  limits:
    memory: 256Mi

priorityClassName: ""
# A ResourceQuota for that class, without which GKE refuses a system class outside kube-system.
priorityClassQuota: false
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - operator: Exists
# Merged over a node affinity that leaves out Fargate and virtual nodes.
affinity: {}
updateStrategy:
  type: RollingUpdate
  rollingUpdate:
    maxUnavailable: 10%
revisionHistoryLimit: 10

# Timings only: the chart chooses the check.
livenessProbe:
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: 3

securityContext:
  runAsNonRoot: true
  runAsUser: 65534
  runAsGroup: 65534
  seccompProfile:
    type: RuntimeDefault
containerSecurityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
    add: [BPF, PERFMON]

openshift:
  # The SecurityContextConstraints that the pods may use. See ci/openshift-values.yaml.
  securityContextConstraints: ""

rbac:
  create: true
serviceAccount:
  create: true
  name: ""
  annotations: {}

nameOverride: ""
fullnameOverride: ""
namespaceOverride: ""
commonLabels: {}
podLabels: {}
podAnnotations: {}
daemonsetAnnotations: {}
extraVolumes: []
extraVolumeMounts: []
