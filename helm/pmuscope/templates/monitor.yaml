{{- $service := .Values.prometheus.monitor }}
{{- $pod := .Values.prometheus.podMonitor }}
{{- if and $service.enabled $pod.enabled }}
{{- fail "enable only one of prometheus.monitor and prometheus.podMonitor: with both, sums count every node twice" }}
{{- end }}
{{- if and $service.enabled (not .Values.service.enabled) }}
{{- fail "prometheus.monitor needs service.enabled=true; prometheus.podMonitor needs no Service" }}
{{- end }}
{{- if or $service.enabled $pod.enabled }}
{{- $monitor := ternary $service $pod $service.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: {{ ternary "ServiceMonitor" "PodMonitor" $service.enabled }}
metadata: {{- include "pmuscope.metadata" (list . $monitor.additionalLabels) | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "pmuscope.selector" . | nindent 6 }}
  {{- with $monitor.sampleLimit }}
  sampleLimit: {{ int . }}
  {{- end }}
  {{ ternary "endpoints" "podMetricsEndpoints" $service.enabled }}:
    - port: metrics
      honorLabels: true
      {{- range $key := list "interval" "scrapeTimeout" "scheme" "tlsConfig" "basicAuth" "metricRelabelings" }}
      {{- if get $monitor $key }}
      {{- pick $monitor $key | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      relabelings:
        # These labels describe the exporter's own pod, and would be added to every cgroup that is
        # in no pod.
        - action: labeldrop
          regex: namespace|pod|container|service|endpoint
        # The pod's address changes with every upgrade; the node's name does not.
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: node
        {{- with $monitor.relabelings }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
