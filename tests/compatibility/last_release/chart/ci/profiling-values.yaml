# For `kubectl exec ... -- pmuscope hot`, on Debian or Ubuntu nodes.
legacyCapabilities: true
hostPID: true
symbolCapabilities: true
