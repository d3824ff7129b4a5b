# Written by `cargo xtask generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- path: patches/clusterrole-berth.yaml
- path: patches/role-berth.yaml
- path: patches/deployment-berth.yaml
- path: patches/mutatingwebhookconfiguration-berth.yaml
- path: patches/validatingwebhookconfiguration-berth.yaml
resources:
- certificates.yaml
