{{- /* Sends DOMAIN and *.DOMAIN to the gate. A workspace behind the gate has no route of its own. */}}
{{- if include "berth.gate.domain" . }}
{{- $host := include "berth.gate.host" . }}
{{- $hosts := list $host (printf "*.%s" $host) }}
{{- $settings := .Values.settings }}
{{- $byRouting := dict "istio" "virtualservice" "gateway-api" "httproute" "none" "none" }}
{{- $route := .Values.gate.route | default (get $byRouting (get $settings "routing" | default "istio")) }}
{{- $gateway := get $settings "gateway" | default "kubeflow/kubeflow-gateway" }}

{{- if eq $route "httproute" }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  parentRefs:
    {{- /* The API server's defaults are written out here and below, or a GitOps tool would show a difference. */}}
    - group: gateway.networking.k8s.io
      kind: Gateway
      name: {{ splitList "/" $gateway | last }}
      {{- if contains "/" $gateway }}
      namespace: {{ splitList "/" $gateway | first }}
      {{- end }}
  hostnames: {{ toJson $hosts }}
  rules:
    - matches: [{path: {type: PathPrefix, value: /}}]
      backendRefs: [{group: "", kind: Service, name: berth-gate, port: 80, weight: 1}]
      {{- if ne (toString (get $settings "route-timeouts")) "false" }}
      timeouts: {request: 0s}
      {{- end }}

{{- else if eq $route "virtualservice" }}
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  hosts: {{ toJson $hosts }}
  gateways: [{{ quote $gateway }}]
  http:
    - route:
        - destination:
            host: berth-gate.{{ .Release.Namespace }}.svc.{{ get $settings "cluster-domain" | default "cluster.local" }}
            port: {number: 80}

{{- else if eq $route "ingress" }}
{{- $ingress := .Values.gate.ingress | default dict }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
  {{- with $ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: {{ toJson $hosts }}
      {{- with $ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    {{- range $hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: berth-gate, port: {number: 80}}}}
    {{- end }}
{{- end }}
{{- end }}
