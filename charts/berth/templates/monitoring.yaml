{{- $monitoring := .Values.monitoring }}
{{- $labels := include "berth.labels" . | fromYaml }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) $labels $monitoring.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: berth
      app.kubernetes.io/component: metrics
  endpoints:
    - port: http-metrics
      interval: {{ $monitoring.serviceMonitor.interval }}
      {{- /* The notebook_* metrics have a `namespace` label of their own. */}}
      honorLabels: true
{{- end }}
{{- if $monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) $labels $monitoring.alerts.labels | toYaml | nindent 4 }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: berth-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) $labels $monitoring.dashboard.labels | toYaml | nindent 4 }}
data:
  berth.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
