# Generated from dashboards/source, where settings.ts holds the thresholds.
groups:
  - name: pmuscope.regressions
    interval: 1m
    rules:
      - alert: TLBMissRegression
        expr: |-
          max by (cluster, namespace, workload, container) (
            (workload:pmuscope_events:recent_per_kilo_instruction{event="itlb_walks"} > 0.05) / workload:pmuscope_events:baseline_per_kilo_instruction{event="itlb_walks"} > 2
          )
        for: 10m
        labels:
          severity: warning
          tlb: instruction
        annotations:
          summary: '{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} misses the instruction TLB {{ printf "%.1f" $value }} times as often as before.'
          description: "{{ $workload := printf \"cluster=%q,namespace=%q,workload=%q,container=%q\" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range $i, $_ := query (printf `(workload:pmuscope_events:recent_per_kilo_instruction{event=\"itlb_walks\",%[1]s} > 0.05) / workload:pmuscope_events:baseline_per_kilo_instruction{event=\"itlb_walks\",%[1]s} > 2` $workload) | sortByLabel \"cpu_model\" }}{{ $row := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q,revision=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model .Labels.revision }}{{ $model := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model }}{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, {{ with .Labels.revision }}in revision {{ . }} against the oldest running revision{{ else }}against the workload's own past{{ end }}, instruction TLB walks per 1,000 instructions rose from {{ range query (printf `workload:pmuscope_events:baseline_per_kilo_instruction{event=\"itlb_walks\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }} to {{ range query (printf `workload:pmuscope_events:recent_per_kilo_instruction{event=\"itlb_walks\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }}.{{ if query (printf `workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }} Instructions per cycle went from {{ range query (printf `1000 / workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }} to {{ range query (printf `1000 / workload:pmuscope_events:recent_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }}.{{ end }}{{ range query (printf `workload:pmuscope_walk_cycles:ratio{tlb=\"instruction\",%[1]s}` $model) }} These walks take {{ humanizePercentage .Value }} of the workload's cycles.{{ end }}{{ end }}{{ if query (printf `quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m]) > 0.05 > 2 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }} Contention rose too, from {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} to {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} of the time that it wants to run.{{ else if query (printf `workload:pmuscope_contention:ratio{%[1]s}` $workload) }} Contention did not rise.{{ end }}"
          runbook_url: docs/runbook.md#tlbmissregression
      - alert: TLBMissRegression
        expr: |-
          max by (cluster, namespace, workload, container) (
            (workload:pmuscope_events:recent_per_kilo_instruction{event="dtlb_walks"} > 0.1) / workload:pmuscope_events:baseline_per_kilo_instruction{event="dtlb_walks"} > 2
          )
        for: 10m
        labels:
          severity: warning
          tlb: data
        annotations:
          summary: '{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} misses the data TLB {{ printf "%.1f" $value }} times as often as before.'
          description: "{{ $workload := printf \"cluster=%q,namespace=%q,workload=%q,container=%q\" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range $i, $_ := query (printf `(workload:pmuscope_events:recent_per_kilo_instruction{event=\"dtlb_walks\",%[1]s} > 0.1) / workload:pmuscope_events:baseline_per_kilo_instruction{event=\"dtlb_walks\",%[1]s} > 2` $workload) | sortByLabel \"cpu_model\" }}{{ $row := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q,revision=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model .Labels.revision }}{{ $model := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model }}{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, {{ with .Labels.revision }}in revision {{ . }} against the oldest running revision{{ else }}against the workload's own past{{ end }}, data TLB walks per 1,000 instructions rose from {{ range query (printf `workload:pmuscope_events:baseline_per_kilo_instruction{event=\"dtlb_walks\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }} to {{ range query (printf `workload:pmuscope_events:recent_per_kilo_instruction{event=\"dtlb_walks\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }}.{{ if query (printf `workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }} Instructions per cycle went from {{ range query (printf `1000 / workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }} to {{ range query (printf `1000 / workload:pmuscope_events:recent_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }}.{{ end }}{{ range query (printf `workload:pmuscope_walk_cycles:ratio{tlb=\"data\",%[1]s}` $model) }} These walks take {{ humanizePercentage .Value }} of the workload's cycles.{{ end }}{{ end }}{{ if query (printf `quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m]) > 0.05 > 2 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }} Contention rose too, from {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} to {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} of the time that it wants to run.{{ else if query (printf `workload:pmuscope_contention:ratio{%[1]s}` $workload) }} Contention did not rise.{{ end }}"
          runbook_url: docs/runbook.md#tlbmissregression
      - alert: IPCRegression
        expr: |-
          min by (cluster, namespace, workload, container) (
            workload:pmuscope_events:baseline_per_kilo_instruction{event="cycles"} / workload:pmuscope_events:recent_per_kilo_instruction{event="cycles"} < 0.7
          )
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} runs at {{ humanizePercentage $value }} of its earlier instructions per cycle."
          description: "{{ $workload := printf \"cluster=%q,namespace=%q,workload=%q,container=%q\" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range $i, $_ := query (printf `workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s} / workload:pmuscope_events:recent_per_kilo_instruction{event=\"cycles\",%[1]s} < 0.7` $workload) | sortByLabel \"cpu_model\" }}{{ $row := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q,revision=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model .Labels.revision }}{{ $model := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model }}{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, {{ with .Labels.revision }}in revision {{ . }} against the oldest running revision{{ else }}against the workload's own past{{ end }}, instructions per cycle fell from {{ range query (printf `1000 / workload:pmuscope_events:baseline_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }} to {{ range query (printf `1000 / workload:pmuscope_events:recent_per_kilo_instruction{event=\"cycles\",%[1]s}` $row) }}{{ printf \"%.3g\" .Value }}{{ end }}.{{ end }}{{ if query (printf `quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m]) > 0.05 > 2 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }} Contention rose too, from {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} to {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} of the time that it wants to run.{{ else if query (printf `workload:pmuscope_contention:ratio{%[1]s}` $workload) }} Contention did not rise.{{ end }}"
          runbook_url: docs/runbook.md#ipcregression
      - alert: PageFaultRegression
        expr: |-
          max by (cluster, namespace, workload, container) (
            (workload:pmuscope_events:recent_per_cpu_second{event="page_faults"} > 10000) > 2 * workload:pmuscope_events:baseline_per_cpu_second{event="page_faults"}
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} takes {{ printf "%.0f" $value }} page faults per CPU-second, far more than before.'
          description: "{{ $workload := printf \"cluster=%q,namespace=%q,workload=%q,container=%q\" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range $i, $_ := query (printf `(workload:pmuscope_events:recent_per_cpu_second{event=\"page_faults\",%[1]s} > 10000) > 2 * workload:pmuscope_events:baseline_per_cpu_second{event=\"page_faults\",%[1]s}` $workload) | sortByLabel \"cpu_model\" }}{{ $row := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q,revision=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model .Labels.revision }}{{ $model := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model }}{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, {{ with .Labels.revision }}in revision {{ . }} against the oldest running revision{{ else }}against the workload's own past{{ end }}, page faults per CPU-second rose from {{ range query (printf `workload:pmuscope_events:baseline_per_cpu_second{event=\"page_faults\",%[1]s}` $row) }}{{ printf \"%.0f\" .Value }}{{ end }} to {{ range query (printf `workload:pmuscope_events:recent_per_cpu_second{event=\"page_faults\",%[1]s}` $row) }}{{ printf \"%.0f\" .Value }}{{ end }}.{{ end }}{{ if query (printf `quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m]) > 0.05 > 2 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }} Contention rose too, from {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} to {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} of the time that it wants to run.{{ else if query (printf `workload:pmuscope_contention:ratio{%[1]s}` $workload) }} Contention did not rise.{{ end }}"
          runbook_url: docs/runbook.md#pagefaultregression
      - alert: TLBShootdownRegression
        expr: |-
          max by (cluster, namespace, workload, container) (
            (workload:pmuscope_events:recent_per_cpu_second{event="tlb_shootdowns"} > 1000) > 2 * workload:pmuscope_events:baseline_per_cpu_second{event="tlb_shootdowns"}
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} takes {{ printf "%.0f" $value }} TLB shootdowns per CPU-second, far more than before.'
          description: "{{ $workload := printf \"cluster=%q,namespace=%q,workload=%q,container=%q\" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range $i, $_ := query (printf `(workload:pmuscope_events:recent_per_cpu_second{event=\"tlb_shootdowns\",%[1]s} > 1000) > 2 * workload:pmuscope_events:baseline_per_cpu_second{event=\"tlb_shootdowns\",%[1]s}` $workload) | sortByLabel \"cpu_model\" }}{{ $row := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q,revision=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model .Labels.revision }}{{ $model := printf \"cluster=%q,namespace=%q,workload=%q,container=%q,cpu_model=%q\" .Labels.cluster .Labels.namespace .Labels.workload .Labels.container .Labels.cpu_model }}{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, {{ with .Labels.revision }}in revision {{ . }} against the oldest running revision{{ else }}against the workload's own past{{ end }}, TLB shootdowns per CPU-second rose from {{ range query (printf `workload:pmuscope_events:baseline_per_cpu_second{event=\"tlb_shootdowns\",%[1]s}` $row) }}{{ printf \"%.0f\" .Value }}{{ end }} to {{ range query (printf `workload:pmuscope_events:recent_per_cpu_second{event=\"tlb_shootdowns\",%[1]s}` $row) }}{{ printf \"%.0f\" .Value }}{{ end }}.{{ end }}{{ if query (printf `quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m]) > 0.05 > 2 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }} Contention rose too, from {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[24h])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} to {{ range query (printf `100 * quantile_over_time(0.25, workload:pmuscope_contention:ratio{%[1]s}[30m])` $workload) }}{{ printf \"%.0f\" .Value }}%{{ end }} of the time that it wants to run.{{ else if query (printf `workload:pmuscope_contention:ratio{%[1]s}` $workload) }} Contention did not rise.{{ end }}"
          runbook_url: docs/runbook.md#tlbshootdownregression
      - alert: CPUContention
        expr: workload:pmuscope_contention:ratio > 0.2
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}{{ with $labels.container }} ({{ . }}){{ end }} waits for other workloads for {{ humanizePercentage $value }} of the time that it wants to run."
          description: '{{ $workload := printf "cluster=%q,namespace=%q,workload=%q,container=%q" $labels.cluster $labels.namespace $labels.workload $labels.container }}{{ range query (printf `topk(1, sum by (instance) (sum by (cluster, namespace, workload, container, by_namespace, by_workload, instance) ( ( (pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s} unless pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s} offset 5m) / 300 and on (cluster, job, instance) pmuscope_node_cpu_seconds_total offset 5m or rate(pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s}[5m]) ) and on (cluster, job, instance, cgroup, namespace, workload, container) cgroup:pmuscope_runnable_seconds:rate{%[1]s} ) unless on (cluster, namespace, workload, container, by_namespace, by_workload) label_replace(label_replace(sum by (cluster, namespace, workload, container) (cgroup:pmuscope_runnable_seconds:rate{%[1]s}), "by_workload", "$1", "workload", "(.*)"), "by_namespace", "$1", "namespace", "(.*)")))` $workload) }}It waits most on {{ .Labels.instance }}.{{ end }}{{ with query (printf `sort_desc(topk(3, 100 * sum by (by_namespace, by_workload) (sum by (cluster, namespace, workload, container, by_namespace, by_workload) ( ( (pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s} unless pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s} offset 5m) / 300 and on (cluster, job, instance) pmuscope_node_cpu_seconds_total offset 5m or rate(pmuscope_cgroup_delayed_seconds_total{cause="contention", %[1]s}[5m]) ) and on (cluster, job, instance, cgroup, namespace, workload, container) cgroup:pmuscope_runnable_seconds:rate{%[1]s} ) unless on (cluster, namespace, workload, container, by_namespace, by_workload) label_replace(label_replace(sum by (cluster, namespace, workload, container) (cgroup:pmuscope_runnable_seconds:rate{%[1]s}), "by_workload", "$1", "workload", "(.*)"), "by_namespace", "$1", "namespace", "(.*)")) / scalar(sum by (cluster, namespace, workload, container) (cgroup:pmuscope_runnable_seconds:rate{%[1]s})) >= 1))` $workload) }} Its time goes to{{ range $i, $_ := . }}{{ if $i }},{{ end }} {{ with .Labels.by_namespace }}{{ . }}/{{ end }}{{ .Labels.by_workload }} ({{ printf "%.0f" .Value }}%){{ end }}.{{ end }}'
          runbook_url: docs/runbook.md#cpucontention
  - name: pmuscope.health
    interval: 1m
    rules:
      - alert: PmuscopeDown
        expr: |-
          max by (cluster, instance) (
            up == 0 and on (cluster, job, instance) instance:pmuscope_seen:info
            or up{job=~".*pmuscope.*"} == 0
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: pmuscope on {{ $labels.instance }} does not answer.
          description: Its scrapes fail, so no regression on this node can be seen.
          runbook_url: docs/runbook.md#pmuscopedown
      - alert: PmuscopeNoPMU
        expr: |-
          count by (cluster) (group by (cluster, instance) (pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks", reason="no_pmu"} == 0))
          unless on (cluster) pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks"} == 1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: No node{{ with $labels.cluster }} of {{ . }}{{ end }} has hardware counters.
          description: TLBMissRegression and IPCRegression cannot fire. The alerts on contention, page faults and shootdowns need no hardware counters.
          runbook_url: docs/runbook.md#pmuscopenopmu
      - alert: PmuscopeNoHardwareCounters
        expr: |-
          count by (cluster, instance) (
            pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks", reason!="no_pmu"} == 0
            or pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks", reason="no_pmu"} == 0
              and on (cluster) pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks"} == 1
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: pmuscope on {{ $labels.instance }} lacks hardware counters that the alerts need.
          description: Not counted:{{ range query (printf `pmuscope_event_available{event=~"instructions|cycles|itlb_walks|dtlb_walks", %[1]s} == 0` (printf "cluster=%q,instance=%q" $labels.cluster $labels.instance)) | sortByLabel "event" }} {{ .Labels.event }} ({{ .Labels.reason }}){{ end }}. Software events are still counted.
          runbook_url: docs/runbook.md#pmuscopenohardwarecounters
      - alert: PmuscopeLowCoverage
        expr: |-
          min by (cluster, instance) (
            rate(pmuscope_node_counted_seconds_total[5m])
            / ignoring (group) group_left () (rate(pmuscope_node_cpu_seconds_total[5m]) > 0.02)
            unless on (cluster, job, instance, group) (
              pmuscope_event_info
              unless on (cluster, job, instance, group) pmuscope_event_info{event=~"instructions|cycles|itlb_walks|dtlb_walks"}
            )
          ) < 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Hardware counters on {{ $labels.instance }} hardly run.
          description: They cover {{ humanizePercentage $value }} of the CPU time, where the regression alerts need {{ humanizePercentage 0.1 }}.
          runbook_url: docs/runbook.md#pmuscopelowcoverage
      - alert: PmuscopeOverflow
        expr: |-
          group by (cluster, instance) (
            increase(pmuscope_overflow_total[30m]) > 0
            or rate(pmuscope_cgroup_cpu_seconds_total{cgroup="(other)"}[5m]) > 0
              and on (cluster, job, instance) pmuscope_overflow_total{table!="process"} > 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: pmuscope on {{ $labels.instance }} has run out of room for names.
          description: Some work is summed under (other), where no alert sees it. Overflows since the start:{{ range query (printf `pmuscope_overflow_total{%[1]s} > 0` (printf "cluster=%q,instance=%q" $labels.cluster $labels.instance)) | sortByLabel "table" }} {{ humanize .Value }} ({{ .Labels.table }} table){{ end }}.
          runbook_url: docs/runbook.md#pmuscopeoverflow
