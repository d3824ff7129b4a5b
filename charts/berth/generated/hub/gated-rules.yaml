# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  verbs:
  - delete
  - list
- apiGroups:
  - networking.istio.io
  resources:
  - virtualservices
  verbs:
  - delete
  - list
- apiGroups:
  - traefik.io
  resources:
  - middlewares
  verbs:
  - delete
  - list
