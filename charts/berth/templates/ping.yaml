{{- /* Ready pods do not prove that the API server reaches them and trusts them. This Job does. */}}
{{- define "berth.ping.metadata" -}}
{{- $root := index . 0 -}}
name: berth-ping
namespace: {{ $root.Release.Namespace }}
labels: {{- include "berth.labels" $root | nindent 2 }}
annotations:
  helm.sh/hook: post-install,post-upgrade,post-rollback
  helm.sh/hook-weight: {{ index . 1 | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- if .Values.ping.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "berth.ping.metadata" (list . 0) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "berth.ping.metadata" (list . 0) | nindent 2 }}
rules:
  {{- range include "berth.generated" (list . "validating-webhooks") | fromYamlArray }}
  {{- range .rules }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [create]}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "berth.ping.metadata" (list . 1) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: berth-ping}
subjects:
  - kind: ServiceAccount
    name: berth-ping
    namespace: {{ .Release.Namespace }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "berth.ping.metadata" (list . 2) | nindent 2 }}
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: berth
        app.kubernetes.io/component: ping
        {{- /* A sidecar would keep the Job from ending. */}}
        sidecar.istio.io/inject: "false"
    spec:
      {{- include "berth.pod" . | nindent 6 }}
      serviceAccountName: berth-ping
      restartPolicy: Never
      containers:
        - name: ping
          {{- include "berth.container" . | nindent 10 }}
          args:
            - ping
            - --controllers={{ include "berth.kinds" . }}
            - --timeout={{ .Values.ping.timeout }}
            {{- if and (include "berth.gate.domain" .) (not .Values.gate.allowUnenforcedNetworkPolicies) }}
            - --test-network=http://berth-gate.{{ .Release.Namespace }}.svc.{{ get .Values.settings "cluster-domain" | default "cluster.local" }}
            {{- end }}
{{- end }}
