# Written by `cargo xtask generate`. Do not edit.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: berth-gate-userservers
  spec:
    failurePolicy: Fail
    matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:berth-system:berth-gate'
      name: by-the-gate
    matchConstraints:
      resourceRules:
      - apiGroups:
        - berth.dev
        apiVersions:
        - "*"
        operations:
        - UPDATE
        resources:
        - userservers
        scope: Namespaced
    validations:
    - expression: object.?spec.orValue({}).all(key, key in ['image', 'size', 'staff', 'owner', 'running'] || (key in oldObject.?spec.orValue({}) && object.?spec.orValue({})[key] == oldObject.?spec.orValue({})[key])) && oldObject.?spec.orValue({}).all(key, key in ['image', 'size', 'staff', 'owner', 'running'] || key in object.?spec.orValue({}))
      message: the gate may not change what a workspace runs
      reason: Forbidden
    - expression: object.?status.orValue({}) == oldObject.?status.orValue({})
      message: the gate may not change a workspace's status
      reason: Forbidden
    - expression: object.?metadata.orValue({}).all(key, key in ['annotations', 'generation', 'managedFields', 'resourceVersion'] || (key in oldObject.?metadata.orValue({}) && object.?metadata.orValue({})[key] == oldObject.?metadata.orValue({})[key])) && oldObject.?metadata.orValue({}).all(key, key in ['annotations', 'generation', 'managedFields', 'resourceVersion'] || key in object.?metadata.orValue({}))
      message: the gate may not change a workspace's labels, owners or finalizers
      reason: Forbidden
    - expression: object.metadata.?annotations.orValue({}).all(key, key in ['berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/keep-until', 'berth.dev/last-request', 'berth.dev/safe-start', 'berth.dev/last-help'] || (key in oldObject.metadata.?annotations.orValue({}) && object.metadata.?annotations.orValue({})[key] == oldObject.metadata.?annotations.orValue({})[key])) && oldObject.metadata.?annotations.orValue({}).all(key, key in ['berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/keep-until', 'berth.dev/last-request', 'berth.dev/safe-start', 'berth.dev/last-help'] || key in object.metadata.?annotations.orValue({}))
      message: the gate may change no annotation but berth.dev/stopped-by, berth.dev/restart, berth.dev/keep-until, berth.dev/last-request, berth.dev/safe-start, berth.dev/last-help
      reason: Forbidden
    - expression: oldObject.spec.?owner.?id.orValue('') == '' || oldObject.spec.?owner.?id == object.spec.?owner.?id
      message: the gate may not give a server to another user
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: berth-gate-userservers
  spec:
    policyName: berth-gate-userservers
    validationActions:
    - Deny
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: berth-gate-userservers-create
  spec:
    failurePolicy: Fail
    matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:berth-system:berth-gate'
      name: by-the-gate
    matchConstraints:
      resourceRules:
      - apiGroups:
        - berth.dev
        apiVersions:
        - "*"
        operations:
        - CREATE
        resources:
        - userservers
        scope: Namespaced
    validations:
    - expression: "'berth.dev/home-assigned' in object.metadata.?annotations.orValue({})"
      message: the gate may not choose what berth fills in
      reason: Forbidden
    - expression: object.metadata.?annotations.orValue({}).all(key, key in ['berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/keep-until', 'berth.dev/last-request', 'berth.dev/safe-start', 'berth.dev/last-help', 'berth.dev/home-assigned'])
      message: the gate may set only its own annotations
      reason: Forbidden
    - expression: object.metadata.?labels.orValue({}).all(key, key == 'berth.dev/hub') && !has(object.metadata.ownerReferences) && !has(object.metadata.finalizers)
      message: the gate may set no labels, owners or finalizers
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: berth-gate-userservers-create
  spec:
    policyName: berth-gate-userservers-create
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
      rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
    name: berth-userservers-connect
  rules:
  - apiGroups:
    - berth.dev
    resources:
    - userservers/connect
    verbs:
    - create
- apiVersion: scheduling.k8s.io/v1
  description: Pods that only hold room or images for users' servers.
  kind: PriorityClass
  metadata:
    name: berth-spare
  preemptionPolicy: Never
  value: -10
