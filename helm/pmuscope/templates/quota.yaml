{{- if .Values.priorityClassQuota }}
apiVersion: v1
kind: ResourceQuota
metadata: {{- include "pmuscope.metadata" (list . dict) | nindent 2 }}
spec:
  hard:
    # The quota need only exist. No cluster has this many nodes.
    pods: "100k"
  scopeSelector:
    matchExpressions:
      - scopeName: PriorityClass
        operator: In
        values: [{{ required "priorityClassQuota=true needs a priorityClassName" .Values.priorityClassName | quote }}]
{{- end }}
