# For OpenShift. Without the key `openshift`, it suits any nodes with CRI-O and SELinux.
openshift:
  securityContextConstraints: privileged
# CRI-O's default seccomp profile allows perf_event_open only with SYS_ADMIN.
legacyCapabilities: true
securityContext:
  # The usual type, container_t, may not use BPF or perf events.
  seLinuxOptions: {type: spc_t}
