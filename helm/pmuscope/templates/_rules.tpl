{{/* Takes a setting's path, its form in files/settings.json, and a value that the schema has passed. */}}
{{- define "pmuscope.settingText" -}}
{{- $form := index . 1 }}
{{- $value := last . }}
{{- if eq $form.kind "matchers" }}
{{- range $value }}{{ . }}, {{ end }}
{{- else if eq $form.kind "text" }}
{{- $value }}
{{- else }}
{{- $number := float64 $value }}
{{- if eq $form.kind "window" }}
{{- $number = mulf (regexFind "[0-9]+" $value) (get (dict "m" 1 "h" 60 "d" 1440) (regexFind "[mhd]" $value)) }}
{{- end }}
{{- if or (lt $number $form.least) (gt $number $form.most) }}
{{- fail (printf "rules.%s: expected %s" (first .) $form.expected) }}
{{- end }}
{{- toJson $number }}
{{- end }}
{{- end }}

{{/*
Takes the root context and a text, and fills its placeholders from the value `rules`. A placeholder
names one setting, or the sum of several windows. `pmuscope rules` does the same.
*/}}
{{- define "pmuscope.filled" -}}
{{- $known := (first .).Files.Get "files/settings.json" | mustFromJson }}
{{- $given := (first .).Values.rules | default dict }}
{{- $texts := $known.defaults }}
{{- with $given.runbookUrl }}{{ $_ := set $texts "runbookUrl" . }}{{ end }}
{{- range $section, $values := pick $given "thresholds" "windows" "selectors" }}
{{- range $name, $value := $values }}
{{- $path := printf "%s.%s" $section $name }}
{{- $_ := set $texts $path (include "pmuscope.settingText" (list $path (index $known.forms $section $name) $value)) }}
{{- end }}
{{- end }}
{{- $text := last . }}
{{- range $placeholder := regexFindAll "<<[^>]+>>" $text -1 | uniq }}
{{- $paths := trimAll "<>" $placeholder | splitList "+" }}
{{- $value := get $texts (first $paths) }}
{{- range rest $paths }}{{ $value = add (atoi $value) (atoi (get $texts .)) | toString }}{{ end }}
{{- $text = replace $placeholder $value $text }}
{{- end }}
{{- $text }}
{{- end }}
