{{- if .Values.service.enabled }}
apiVersion: v1
kind: Service
metadata:
  {{- include "pmuscope.metadata" (list . .Values.service.labels) | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  clusterIP: None
  selector: {{- include "pmuscope.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ .Values.service.port }}
      targetPort: metrics
{{- end }}
