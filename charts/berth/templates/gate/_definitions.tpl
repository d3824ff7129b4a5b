{{/* Not empty if the gate is on. `helm upgrade --reuse-values` leaves out the values that the installed chart did not have. */}}
{{- define "berth.gate.domain" -}}
{{- dig "gate" "domain" "" .Values.AsMap | trim | trimSuffix "/" | lower }}
{{- end }}

{{/* The domain without its scheme and its port. */}}
{{- define "berth.gate.host" -}}
{{- include "berth.gate.domain" . | trimPrefix "http://" | trimPrefix "https://" | splitList ":" | first }}
{{- end }}

{{- define "berth.gate.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/component: gate
{{- end }}

{{/* Those of `gate.kinds` that are on, with commas between them. Hubs are always behind the gate too. */}}
{{- define "berth.gate.kinds" -}}
{{- $on := list }}
{{- range .Values.gate.kinds | default (list "notebook" "pvcviewer" "viewer") }}
{{- if get $.Values.kinds . }}{{ $on = append $on . }}{{ end }}
{{- end }}
{{- join "," $on }}
{{- end }}

{{/* Takes the root and the name of a part. Gives that part of each kind behind the gate, as one YAML list. */}}
{{- define "berth.gate.generated" -}}
{{- $root := index . 0 }}
{{- $items := list }}
{{- range include "berth.gate.kinds" $root | printf "hub,%s" | splitList "," | compact }}
{{- $text := $root.Files.Get (printf "generated/%s/%s.yaml" . (index $ 1)) }}
{{- $items = concat $items (replace "berth-system" $root.Release.Namespace $text | fromYamlArray) }}
{{- end }}
{{- uniq $items | toYaml }}
{{- end }}

{{/* The flags that the operator and the gate must have alike, beside those among `settings`. */}}
{{- define "berth.gate.args" -}}
- --gate-domain={{ include "berth.gate.domain" . }}
- --gate-kinds={{ include "berth.gate.kinds" . }}
{{- end }}
