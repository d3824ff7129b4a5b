{{/* Names are fixed, since CRDs and webhooks allow one berth in a cluster. */}}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/component: operator
{{- end }}

{{- define "berth.labels" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* The annotations of an object that outlives the release. */}}
{{- define "berth.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Delete=false,Prune=false
{{- end }}

{{/* The kinds that are on, with commas between them. */}}
{{- define "berth.kinds" -}}
{{- $on := list }}
{{- range $kind, $isOn := .Values.kinds }}
{{- if $isOn }}{{ $on = append $on $kind }}{{ end }}
{{- end }}
{{- if include "berth.gate.domain" . }}{{ $on = append $on "hub" }}{{ end }}
{{- join "," $on | required "switch on at least one of `kinds`, or the gate" }}
{{- end }}

{{/* Takes the root and the name of a part. Gives that part of each kind that is on, as one YAML list. */}}
{{- define "berth.generated" -}}
{{- $root := index . 0 }}
{{- $items := list }}
{{- range include "berth.kinds" $root | splitList "," }}
{{- $items = concat $items ($root.Files.Get (printf "generated/%s/%s.yaml" . (index $ 1)) | fromYamlArray) }}
{{- end }}
{{- uniq $items | toYaml }}
{{- end }}

{{/* A value as its flag takes it: text as it is, a list of names with commas, anything else as JSON. */}}
{{- define "berth.setting" -}}
{{- if kindIs "string" . }}{{ . }}
{{- else if and (kindIs "slice" .) (kindIs "string" (first .)) }}{{ join "," . }}
{{- else }}{{ toJson . }}
{{- end }}
{{- end }}

{{/* Takes settings, and gives a line of a container's `args` for each that has a value. */}}
{{- define "berth.flags" -}}
{{- range $flag, $value := . }}
{{- if not (or (kindIs "invalid" $value) (and (kindIs "slice" $value) (empty $value))) }}
- {{ printf "--%s=%s" $flag (include "berth.setting" $value) | quote }}
{{- end }}
{{- end }}
{{- end }}

{{- define "berth.probes" -}}
readinessProbe:
  httpGet: {path: /readyz, port: ops}
  periodSeconds: 2
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /healthz, port: ops}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* Takes the labels of some pods, and spreads those over nodes and zones. */}}
{{- define "berth.spread" -}}
{{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
- topologyKey: {{ . }}
  maxSkew: 1
  whenUnsatisfiable: ScheduleAnyway
  matchLabelKeys: [pod-template-hash]
  labelSelector:
    matchLabels: {{- $ | nindent 6 }}
{{- end }}
{{- end }}

{{/* Takes the root, a name and the labels of some pods. */}}
{{- define "berth.budget" -}}
{{- $root := index . 0 -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ index . 1 }}
  namespace: {{ $root.Release.Namespace }}
  labels: {{- include "berth.labels" $root | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- index . 2 | nindent 6 }}
{{- end }}

{{/* Takes the root and a ClusterRole for users. After `helm upgrade --reuse-values`, `builtInRoles` may be unset, which is on. */}}
{{- define "berth.userRole" -}}
{{- $role := index . 1 }}
{{- if eq (toString (index . 0).Values.builtInRoles) "false" }}
{{- range list "admin" "edit" "view" }}{{ $_ := unset $role.metadata.labels (print "rbac.authorization.k8s.io/aggregate-to-" .) }}{{ end }}
{{- end }}
{{- toYaml $role }}
{{- end }}

{{/* What all of berth's pods have in common. */}}
{{- define "berth.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" }}
{{- with get $.Values $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "berth.container" -}}
{{- with .Values.image -}}
image: {{ if .digest }}{{ .repository }}@{{ .digest }}{{ else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* Takes RBAC rules that overlap, and gives one for each API group and set of verbs. */}}
{{- define "berth.mergedRules" -}}
{{- $verbs := dict }}
{{- $named := list }}
{{- range $rule := . }}
{{- if .resourceNames }}{{ $named = append $named . }}{{ else }}
{{- range .resources }}
{{- $key := printf "%s %s" (first $rule.apiGroups) . }}
{{- $_ := set $verbs $key (concat (get $verbs $key | default list) $rule.verbs | uniq | sortAlpha) }}
{{- end }}
{{- end }}
{{- end }}
{{- $rules := dict }}
{{- range $key, $granted := $verbs }}
{{- $group := splitList " " $key | first }}
{{- $id := printf "%s %v" $group $granted }}
{{- $resources := append (dig $id "resources" list $rules) (splitList " " $key | last) }}
{{- $_ := set $rules $id (dict "apiGroups" (list $group) "resources" $resources "verbs" $granted) }}
{{- end }}
{{- $merged := list }}
{{- range $rules }}{{ $merged = append $merged . }}{{ end }}
{{- concat $merged $named | toYaml }}
{{- end }}
