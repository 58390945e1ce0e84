{{- if .Values.prometheusRule.enabled }}
{{- $settings := .Values.rules | default dict }}
{{- $disabled := $settings.disabled | default list }}
{{- $cluster := include "pmuscope.filled" (list . "<<selectors.clusterLabel>>") }}
{{- range append (values ($settings.alertLabels | default dict)) ($settings.labels | default dict) }}
{{- if hasKey . $cluster }}{{ fail (printf "rules: the rules tell alerts apart by the label %s; choose another name" $cluster) }}{{ end }}
{{- end }}
{{- $groups := list }}
{{- range .Files.Glob "files/rules/*.yaml.in" }}
{{- range $group := (include "pmuscope.filled" (list $ (toString .)) | fromYaml).groups }}
{{- $rules := list }}
{{- range $rule := $group.rules }}
{{- if $rule.alert }}
{{- $own := get ($settings.alertLabels | default dict) $rule.alert | default dict }}
{{- $_ := mergeOverwrite $rule.labels ($settings.labels | default dict) $own }}
{{- end }}
{{- if not (has ($rule.alert | default "") $disabled) }}{{ $rules = append $rules $rule }}{{ end }}
{{- end }}
{{- if and $rules (not (has $group.name $disabled)) }}
{{- $groups = append $groups (set $group "rules" $rules) }}
{{- end }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "pmuscope.metadata" (list . .Values.prometheusRule.additionalLabels) | nindent 2 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
