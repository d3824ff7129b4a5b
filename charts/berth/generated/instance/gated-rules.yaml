# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - networking.istio.io
  resources:
  - virtualservices
  verbs:
  - delete
  - list
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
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
