{{- /*
Refuses values that would publish shells and file browsers with no login, before an upgrade changes anything.
`berth run` makes the same check and has the last word. The chart leaves it those cases that it cannot judge: settings
in `env`, and hosts that may be the gate's.
*/}}
{{- $settings := .Values.settings | default dict }}
{{- $isInEnv := false }}
{{- range .Values.env }}
{{- if regexMatch "^(BERTH_|ISTIO_|USE_ISTIO$)" .name }}{{ $isInEnv = true }}{{ end }}
{{- end }}
{{- if not (or $isInEnv (eq (toString (get $settings "gateway-has-login")) "true")) }}

{{- $routing := get $settings "routing" | default "istio" }}
{{- $gateway := get $settings "gateway" | default "kubeflow/kubeflow-gateway" }}
{{- $hasFilter := regexMatch "ExtensionRef|ExternalAuth" (toJson (get $settings "route-filter")) }}
{{- $hasGate := include "berth.gate.domain" . }}
{{- $open := list }}

{{- $isBareGatewayApi := and (eq $routing "gateway-api") (not $hasFilter) }}
{{- $isForeignIstio := and (eq $routing "istio") (ne $gateway "kubeflow/kubeflow-gateway") }}
{{- if and (not $hasGate) (or $isBareGatewayApi $isForeignIstio) }}
{{- if .Values.kinds.pvcviewer }}{{ $open = append $open "PVCViewers" }}{{ end }}
{{- if and .Values.kinds.notebook (ne (toString (get $settings "notebook-route")) "false") }}
{{- $open = append $open "Notebooks" }}
{{- end }}
{{- if and .Values.kinds.submarine $isBareGatewayApi (ne (toString (get $settings "submarine-route")) "false") }}
{{- $open = append $open "Submarines" }}
{{- end }}
{{- end }}

{{- if and .Values.kinds.instance (eq (toString (get $settings "instance-gateway-api")) "true") (not $hasFilter) }}
{{- $isGated := and $hasGate (has "instance" (.Values.gate.kinds | default list)) }}
{{- $mayBeOnTheGatesHosts := and $hasGate (eq (toString (get $settings "instance-gateway")) $gateway) }}
{{- if not (or $isGated $mayBeOnTheGatesHosts) }}{{ $open = append $open "Instances" }}{{ end }}
{{- end }}

{{- with $open }}
{{- fail (printf `these values would publish %s with no login, so anybody who reaches the gateway could use them. Choose one:
  gate.domain                      puts berth's own login before the kinds in gate.kinds
  settings.route-filter            puts your login on each HTTPRoute, as a filter of the type ExtensionRef or ExternalAuth
  settings.routing=none            publishes nothing; for Instances, settings.instance-gateway-api=false
  settings.gateway-has-login=true  says that the gateway asks for a login by itself` (join ", " .)) }}
{{- end }}
{{- end }}
