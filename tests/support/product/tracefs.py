"""Tracepoints on a host that has not mounted tracefs."""

_MOUNT = "mountpoint -q /sys/kernel/tracing || mount -t tracefs nodev /sys/kernel/tracing"

WITH_TRACEFS = ["unshare", "--mount", "sh", "-c", f'{_MOUNT} && exec "$@"', "sh"]
"""A prefix for a command, which alone sees the mount."""
