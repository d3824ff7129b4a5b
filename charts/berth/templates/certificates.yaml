{{- if .Values.certManager.enabled -}}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: berth-self-signed
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: berth-root
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: berth root CA
  secretName: berth-root
  duration: {{ .Values.certManager.caDuration }}
  {{- /* With the same key, a renewed CA still vouches for the certificate that the replicas are serving. */}}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: berth-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: berth-root
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  ca: {secretName: berth-root}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: berth-webhook
  namespace: {{ .Release.Namespace }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  dnsNames:
    - berth-webhook.{{ .Release.Namespace }}.svc
  secretName: berth-webhook-tls
  duration: {{ .Values.certManager.duration }}
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: berth-root}
{{- end }}
