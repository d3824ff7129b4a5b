{{- if include "berth.gate.domain" . }}
{{- $gate := .Values.gate }}
{{- $replicas := dig "replicas" 2 $gate | int }}
{{- $volumes := $gate.volumes | default list }}
{{- $mounts := $gate.volumeMounts | default list }}
{{- with $gate.clientSecret }}
{{- $volumes = append $volumes (dict "name" "client-secret" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "client-secret" "mountPath" "/etc/berth/oidc" "readOnly" true) }}
{{- end }}
{{- $shared := pick .Values.settings "gate-request-period" "log-level" "log-format" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth-gate
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  replicas: {{ $replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "berth.gate.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "berth.gate.selector" . | fromYaml) ($gate.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $gate.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "berth.pod" . | nindent 6 }}
      serviceAccountName: berth-gate
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 70 }}
      topologySpreadConstraints: {{- include "berth.spread" (include "berth.gate.selector" .) | indent 8 }}
      containers:
        - name: gate
          {{- include "berth.container" . | nindent 10 }}
          args:
            - gate
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            - --controllers={{ include "berth.gate.kinds" . | default "hub" }}
            {{- include "berth.gate.args" . | nindent 12 }}
            {{- if $gate.clientSecret }}
            - --oidc-client-secret-file=/etc/berth/oidc/client-secret
            {{- end }}
            {{- include "berth.flags" (mergeOverwrite $shared ($gate.settings | default dict)) | indent 12 }}
          {{- with $gate.env }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - {name: gate, containerPort: 4180}
            - {name: network-test, containerPort: 4181}
            - {name: ops, containerPort: 8080}
          {{- include "berth.probes" . | nindent 10 }}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: berth-gate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "berth.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  selector: {{- include "berth.gate.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: gate}
    - {name: http-metrics, port: 8080, targetPort: ops}
    - {name: http-network-test, port: 4181, targetPort: network-test}
---
# It leaves the port network-test closed. Whether berth reaches that shows whether the cluster enforces policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: berth-gate
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "berth.gate.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 4180, protocol: TCP}, {port: 8080, protocol: TCP}]
{{- if and .Values.podDisruptionBudget (gt $replicas 1) }}
---
{{ include "berth.budget" (list . "berth-gate" (include "berth.gate.selector" .)) }}
{{- end }}
{{- end }}
