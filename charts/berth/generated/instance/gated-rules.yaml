# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - ""
  resources:
  - configmaps
  - persistentvolumeclaims
  - pods
  - secrets
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apiregistration.k8s.io
  resources:
  - apiservices
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - berth.dev
  resources:
  - userservers
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - berth.dev
  resources:
  - hubs
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - berth.dev
  resources:
  - hubs/status
  - userservers/status
  verbs:
  - patch
- apiGroups:
  - berth.dev
  resources:
  - hubs/finalizers
  - userservers/finalizers
  verbs:
  - update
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
