{{- if .Values.prometheusRule.enabled }}
{{- $groups := list }}
{{- range .Files.Glob "files/rules/*.yaml" }}
{{- $groups = concat $groups (toString . | fromYaml).groups }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "pmuscope.metadata" (list . .Values.prometheusRule.additionalLabels) | nindent 2 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
