# A file as saved for the first release. It must keep working: do not edit it.
web.listen-address: 127.0.0.1:0
events:
  - default
  - CPU-Migrations
process:
  by: pid
  max: 2000
cgroup.max: 100
cgroup.include: ^/
cgroup.exclude: \.mount$
cgroup.depth: 6
series.retention: 10m
overhead.budget: off
cpus.exclude: none
kernel.rows: 20000
path.sysfs: /sys
path.procfs: /proc
path.cgroupfs: /sys/fs/cgroup
kubernetes.node-name: ""
kubernetes.pod-labels: [app, team]
web.config.file: ""
log.level: info
log.format: json
