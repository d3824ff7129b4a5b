# Written by `cargo xtask generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- path: patches.yaml
resources:
- certificates.yaml
