# Profiling on nodes with AppArmor, whose default profile keeps the pod from reading the files of
# processes outside containers. Needs Kubernetes 1.30.
legacyCapabilities: true
profile: {enabled: true}
securityContext:
  appArmorProfile: {type: Unconfined}
