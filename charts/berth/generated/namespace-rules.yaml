# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - berth
  resources:
  - leases
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - berth-ca
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - patch
