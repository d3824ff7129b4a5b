# Written by `cargo xtask generate`. Do not edit.
- apiGroups:
  - ""
  resources:
  - configmaps
  - persistentvolumeclaims
  - pods
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  - resourcequotas
  - serviceaccounts
  verbs:
  - get
  - list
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
