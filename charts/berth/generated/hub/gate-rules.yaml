# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - clusterrolebindings
  - rolebindings
  verbs:
  - list
  - watch
- apiGroups:
  - berth.dev
  resources:
  - hubs
  verbs:
  - list
  - watch
- apiGroups:
  - berth.dev
  resources:
  - userservers
  verbs:
  - list
  - watch
  - patch
  - create
