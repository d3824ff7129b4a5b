# Written by `cargo xtask generate`. Do not edit.
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    labels:
      rbac.authorization.k8s.io/aggregate-to-admin: "true"
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
    name: berth-hubs-admin
  rules:
  - apiGroups:
    - berth.dev
    resources:
    - hubs
    verbs:
    - get
    - list
    - watch
    - create
    - delete
    - deletecollection
    - patch
    - update
  - apiGroups:
    - berth.dev
    resources:
    - hubs/status
    verbs:
    - get
    - list
    - watch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    labels:
      rbac.authorization.k8s.io/aggregate-to-admin: "true"
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
    name: berth-userservers-admin
  rules:
  - apiGroups:
    - berth.dev
    resources:
    - userservers
    verbs:
    - get
    - list
    - watch
    - create
    - delete
    - deletecollection
    - patch
    - update
  - apiGroups:
    - berth.dev
    resources:
    - userservers/status
    verbs:
    - get
    - list
    - watch
