{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "pmuscope.serviceAccount" . | quote }}
  namespace: {{ include "pmuscope.namespace" . | quote }}
  labels: {{- include "pmuscope.labels" (list . dict) | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if .Values.rbac.create }}
{{- if not (or .Values.serviceAccount.create .Values.serviceAccount.name) }}
{{- fail "set serviceAccount.name: every pod that uses the default account would be allowed to read all pods" }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "pmuscope.fullname" . | quote }}
  labels: {{- include "pmuscope.labels" (list . dict) | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  {{- with (.Values.openshift).securityContextConstraints }}
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [{{ quote . }}]
    verbs: [use]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "pmuscope.fullname" . | quote }}
  labels: {{- include "pmuscope.labels" (list . dict) | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "pmuscope.fullname" . | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "pmuscope.serviceAccount" . | quote }}
    namespace: {{ include "pmuscope.namespace" . | quote }}
{{- end }}
