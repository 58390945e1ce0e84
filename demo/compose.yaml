# pmuscope on this host, Prometheus with the rules, and Grafana with the dashboards:
#   docker compose -f demo/compose.yaml up --build      then open http://localhost:3000
# This file has not been run: the project's tests have no Docker engine.
name: pmuscope

services:
  pmuscope:
    build:
      context: ..
      dockerfile: Containerfile
    user: "0"
    read_only: true
    cap_drop: [ALL]
    # The last two are for Debian's perf_event_paranoid=3 and for Linux 5.10.
    cap_add: [BPF, PERFMON, SYS_ADMIN, SYS_RESOURCE]
    volumes:
      - /sys/fs/cgroup:/sys/fs/cgroup:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    configs:
      - { source: prometheus, target: /etc/prometheus/prometheus.yml }
    volumes:
      - ../dashboards/rules:/etc/prometheus/rules:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/fleet.json
    configs:
      - { source: datasource, target: /etc/grafana/provisioning/datasources/pmuscope.yaml }
      - { source: dashboards, target: /etc/grafana/provisioning/dashboards/pmuscope.yaml }
    volumes:
      - ../dashboards/fleet.json:/dashboards/fleet.json:ro
      - ../dashboards/workload.json:/dashboards/workload.json:ro
      - ../dashboards/compare.json:/dashboards/compare.json:ro
      - ../dashboards/node.json:/dashboards/node.json:ro

configs:
  prometheus:
    content: |
      global:
        scrape_interval: 15s
      rule_files: [/etc/prometheus/rules/*.yaml]
      scrape_configs:
        - job_name: pmuscope
          static_configs:
            - targets: ["pmuscope:19468"]
  datasource:
    content: |
      apiVersion: 1
      datasources:
        - name: Prometheus
          type: prometheus
          access: proxy
          url: http://prometheus:9090
          isDefault: true
  dashboards:
    content: |
      apiVersion: 1
      providers:
        - name: pmuscope
          type: file
          options:
            path: /dashboards
