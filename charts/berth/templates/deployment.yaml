{{- $volumes := .Values.volumes }}
{{- $mounts := .Values.volumeMounts }}
{{- if .Values.certManager.enabled }}
{{- $volumes = append $volumes (dict "name" "tls" "secret" (dict "secretName" "berth-webhook-tls")) }}
{{- $mounts = append $mounts (dict "name" "tls" "mountPath" "/etc/berth/tls" "readOnly" true) }}
{{- end }}
{{- with .Values.clientCAConfigMap }}
{{- $volumes = append $volumes (dict "name" "client-ca" "configMap" (dict "name" .)) }}
{{- $mounts = append $mounts (dict "name" "client-ca" "mountPath" "/etc/berth/client-ca" "readOnly" true) }}
{{- end }}
{{- /* `helm upgrade --reuse-values` leaves out the values that the installed chart did not have. */}}
{{- $webhookPort := .Values.webhookPort | default 9443 | int }}
{{- $opsPort := .Values.opsPort | default 8080 | int }}
{{- if eq $webhookPort $opsPort }}{{ fail "webhookPort and opsPort must differ" }}{{ end }}
{{- if and .Values.hostNetwork (has 10250 (list $webhookPort $opsPort)) }}
{{- fail "with hostNetwork, port 10250 is taken by the kubelet; choose another" }}
{{- end }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- if .Values.bypassSidecar }}
{{- $key := "traffic.sidecar.istio.io/excludeInboundPorts" }}
{{- $ports := printf "%s,%d,%d" (get $annotations $key) $webhookPort $opsPort | nospace | splitList "," }}
{{- $_ := set $annotations $key (compact $ports | uniq | join ",") }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.hostNetwork }}
    {{- /* A new replica cannot share a node's ports with an old one, and there may be no spare node. */}}
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "berth.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "berth.pod" . | nindent 6 }}
      serviceAccountName: {{ .Values.serviceAccount.name }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- /* Notebooks are probed by the names of their Services. */}}
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 20 }}
      {{- with .Values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- include "berth.spread" (include "berth.selector" .) | indent 8 }}
        {{- end }}
      containers:
        - name: berth
          {{- include "berth.container" . | nindent 10 }}
          args:
            - run
            - --controllers={{ include "berth.kinds" . }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            {{- /* Without the flag, its variable in `env` still has a say. */}}
            {{- if ne $webhookPort 9443 }}
            - "--webhook-addr=[::]:{{ $webhookPort }}"
            {{- end }}
            {{- if ne $opsPort 8080 }}
            - "--ops-addr=[::]:{{ $opsPort }}"
            {{- end }}
            {{- if .Values.certManager.enabled }}
            - --cert-dir=/etc/berth/tls
            {{- end }}
            {{- if .Values.clientCAConfigMap }}
            - --client-ca=/etc/berth/client-ca/ca.crt
            {{- end }}
            {{- if include "berth.gate.domain" . }}
            {{- include "berth.gate.args" . | nindent 12 }}
            {{- end }}
            {{- include "berth.flags" .Values.settings | indent 12 }}
          {{- with .Values.env }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - {name: webhook, containerPort: {{ $webhookPort }}}
            - {name: ops, containerPort: {{ $opsPort }}}
          {{- include "berth.probes" . | nindent 10 }}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
{{- if and .Values.podDisruptionBudget (gt (int .Values.replicas) 1) }}
---
{{ include "berth.budget" (list . "berth" (include "berth.selector" .)) }}
{{- end }}
