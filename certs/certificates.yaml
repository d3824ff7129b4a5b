# Written by `cargo xtask generate`. Do not edit.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-root
  namespace: berth-system
spec:
  commonName: berth root CA
  duration: 87600h
  isCA: true
  issuerRef:
    kind: Issuer
    name: berth-self-signed
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
    size: 256
  secretName: berth-root
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-webhook
  namespace: berth-system
spec:
  dnsNames:
  - berth-webhook.berth-system.svc
  duration: 2160h
  issuerRef:
    kind: Issuer
    name: berth-root
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
    size: 256
  secretName: berth-webhook-tls
  usages:
  - digital signature
  - server auth
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-self-signed
  namespace: berth-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-root
  namespace: berth-system
spec:
  ca:
    secretName: berth-root
