{{- if .Values.config }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "pmuscope.metadata" (list . dict) | nindent 2 }}
data:
  pmuscope.yaml: | {{- toYaml .Values.config | nindent 4 }}
{{- end }}
