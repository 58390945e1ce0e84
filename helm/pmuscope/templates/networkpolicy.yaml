{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "pmuscope.metadata" (list . dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "pmuscope.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- with .Values.networkPolicy.ingress }}
    {{- toYaml . | nindent 4 }}
    {{- else }}
    - ports: [{port: {{ .Values.service.port }}}]
    {{- end }}
  egress:
    {{- with .Values.networkPolicy.egress }}
    {{- toYaml . | nindent 4 }}
    {{- else }}
    - ports: [{port: 443}, {port: 6443}]
    {{- end }}
{{- end }}
