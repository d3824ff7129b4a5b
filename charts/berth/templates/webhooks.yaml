{{- /* There is no caBundle here: berth or cert-manager injects it, so every rendering is the same. */}}
{{- range $type := list "Mutating" "Validating" }}
{{- with include "berth.generated" (list $ (printf "%s-webhooks" (lower $type))) | fromYamlArray }}
{{- range . }}{{ $_ := set .clientConfig.service "namespace" $.Release.Namespace }}{{ end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $type }}WebhookConfiguration
metadata:
  name: berth
  labels: {{- include "berth.labels" $ | nindent 4 }}
  {{- if $.Values.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/berth-webhook
  {{- end }}
webhooks: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
