# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - traefik.io
  resources:
  - middlewares
  verbs:
  - delete
  - list
