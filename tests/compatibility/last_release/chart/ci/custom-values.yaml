# Every value that the other files leave alone.
image:
  registry: registry.example.com
  repository: observability/pmuscope
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
imagePullSecrets: [{name: registry}]
fullnameOverride: counters
namespaceOverride: kube-system
commonLabels: {team: sre, tier: "1"}
podLabels: {team: performance}
podAnnotations: {example.com/note: "true"}
daemonsetAnnotations: {example.com/owner: sre}
extraArgs: [--log.format=json]
env: {TZ: UTC}
scrapeAnnotations: true
service: {enabled: false, port: 9999}
serviceAccount: {create: false, name: existing}
rbac: {create: false}
networkPolicy: {enabled: true}
updateStrategy: {type: OnDelete}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]
extraVolumes: [{name: scratch, emptyDir: {}}]
extraVolumeMounts: [{name: scratch, mountPath: /tmp}]
