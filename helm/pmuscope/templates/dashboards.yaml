{{- if .Values.dashboards.enabled }}
{{- range $path, $bytes := .Files.Glob "files/dashboards/*.json.in" }}
{{- $name := printf "%s-%s" (include "pmuscope.fullname" $) (base $path | trimSuffix ".json.in") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ quote $name }}
  namespace: {{ $.Values.dashboards.namespace | default (include "pmuscope.namespace" $) | quote }}
  labels: {{- include "pmuscope.labels" (list $ $.Values.dashboards.labels) | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{- /* kubectl apply copies the data into an annotation, which holds 256 KiB. */}}
  {{- $compact := include "pmuscope.filled" (list $ (toString $bytes)) | trim }}
  {{- /* The sidecar writes every chart's dashboards into one folder, under these keys. */}}
  {{- $usual := toJson "http://localhost:19468" }}
  {{- $address := $.Values.dashboards.flameGraphAddress | default "" | trimSuffix "/" }}
  {{ $name }}.json: | {{- $compact | replace $usual (ternary (toJson $address) $usual (ne $address "")) | nindent 4 }}
{{- end }}
{{- end }}
