{{- $clusterRules := include "berth.generated" (list . "rules") | fromYamlArray }}
{{- $settings := .Values.settings }}
{{- if and .Values.kinds.submarine (eq (get $settings "submarine-cluster-type") "openshift") (ne (get $settings "submarine-anyuid" | toString) "false") }}
{{- $clusterRules = concat $clusterRules (.Files.Get "generated/submarine/openshift-rules.yaml" | fromYamlArray) }}
{{- end }}
{{- if get $settings "instance-public-pool" }}
{{- $clusterRules = concat $clusterRules (include "berth.generated" (list . "public-rules") | fromYamlArray) }}
{{- end }}
{{- if include "berth.gate.domain" . }}
{{- $clusterRules = concat $clusterRules (include "berth.generated" (list . "gated-rules") | fromYamlArray) }}
{{- end }}
{{- $rules := list }}
{{- /* Under cert-manager berth keeps no CA and injects none. */}}
{{- range .Files.Get "generated/namespace-rules.yaml" | fromYamlArray }}
{{- if not (and $.Values.certManager.enabled (has "secrets" .resources)) }}{{ $rules = append $rules . }}{{ end }}
{{- end }}
{{- range $clusterRules }}
{{- if and $.Values.certManager.enabled (has "admissionregistration.k8s.io" .apiGroups) }}
{{- $_ := set . "verbs" (without .verbs "patch") }}
{{- end }}
{{- end }}
{{- range $kind, $granted := dict "ClusterRole" $clusterRules "Role" $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: berth
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace }}
  {{- end }}
  labels: {{- include "berth.labels" $ | nindent 4 }}
rules: {{- include "berth.mergedRules" $granted | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: berth
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace }}
  {{- end }}
  labels: {{- include "berth.labels" $ | nindent 4 }}
  {{- if and (eq $kind "Role") (not (include "berth.holdsAccount" $)) }}
  annotations: {berth.dev/borrowed-account: "true"}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: berth}
subjects:
  - kind: ServiceAccount
    name: {{ $.Values.serviceAccount.name }}
    namespace: {{ $.Release.Namespace }}
{{- end }}
{{- if .Values.userRoles }}
{{- range include "berth.generated" (list . "user-roles") | fromYamlArray }}
---
{{ include "berth.userRole" (list $ .) }}
{{- end }}
{{- end }}
