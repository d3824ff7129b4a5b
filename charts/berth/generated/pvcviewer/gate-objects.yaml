# Written by `cargo xtask generate`. Do not edit.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: berth-gate-pvcviewers
  spec:
    failurePolicy: Fail
    matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:berth-system:berth-gate'
      name: by-the-gate
    matchConstraints:
      resourceRules:
      - apiGroups:
        - kubeflow.org
        apiVersions:
        - "*"
        operations:
        - UPDATE
        resources:
        - pvcviewers
        scope: Namespaced
    validations:
    - expression: object.?spec.orValue({}) == oldObject.?spec.orValue({})
      message: the gate may not change what a workspace runs
      reason: Forbidden
    - expression: object.?status.orValue({}) == oldObject.?status.orValue({})
      message: the gate may not change a workspace's status
      reason: Forbidden
    - expression: object.?metadata.orValue({}).all(key, key in ['annotations', 'generation', 'managedFields', 'resourceVersion'] || (key in oldObject.?metadata.orValue({}) && object.?metadata.orValue({})[key] == oldObject.?metadata.orValue({})[key])) && oldObject.?metadata.orValue({}).all(key, key in ['annotations', 'generation', 'managedFields', 'resourceVersion'] || key in object.?metadata.orValue({}))
      message: the gate may not change a workspace's labels, owners or finalizers
      reason: Forbidden
    - expression: object.metadata.?annotations.orValue({}).all(key, key in ['berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/keep-until', 'berth.dev/last-request', 'berth.dev/stopped'] || (key in oldObject.metadata.?annotations.orValue({}) && object.metadata.?annotations.orValue({})[key] == oldObject.metadata.?annotations.orValue({})[key])) && oldObject.metadata.?annotations.orValue({}).all(key, key in ['berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/keep-until', 'berth.dev/last-request', 'berth.dev/stopped'] || key in object.metadata.?annotations.orValue({}))
      message: the gate may change no annotation but berth.dev/stopped-by, berth.dev/restart, berth.dev/keep-until, berth.dev/last-request, berth.dev/stopped
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: berth-gate-pvcviewers
  spec:
    policyName: berth-gate-pvcviewers
    validationActions:
    - Deny
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: berth-gate
    namespace: berth-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: berth-gate
  rules: null
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    name: berth-gate
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: berth-gate
  subjects:
  - kind: ServiceAccount
    name: berth-gate
    namespace: berth-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: berth-gate
    namespace: berth-system
  rules:
  - apiGroups:
    - ""
    resourceNames:
    - berth-gate
    resources:
    - secrets
    verbs:
    - get
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: berth-gate
    namespace: berth-system
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: berth-gate
  subjects:
  - kind: ServiceAccount
    name: berth-gate
    namespace: berth-system
- apiVersion: v1
  kind: Secret
  metadata:
    name: berth-gate
    namespace: berth-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    labels:
      rbac.authorization.k8s.io/aggregate-to-admin: "true"
      rbac.authorization.k8s.io/aggregate-to-edit: "true"
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-edit: "true"
    name: berth-pvcviewers-connect
  rules:
  - apiGroups:
    - kubeflow.org
    resources:
    - pvcviewers/connect
    verbs:
    - create
