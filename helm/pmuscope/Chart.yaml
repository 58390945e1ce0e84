apiVersion: v2
name: pmuscope
description: Always-on perf stat for every container and process, exported to Prometheus
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.23.0-0"
keywords: [prometheus, exporter, perf, ebpf, tlb]
annotations:
  artifacthub.io/license: MIT
