# Written by `cargo xtask generate`. Do not edit.
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-berth-dev-v1alpha1-hub
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: new-or-changed
  matchPolicy: Equivalent
  name: hub.berth.dev
  rules:
  - apiGroups:
    - berth.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - hubs
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-berth-dev-v1alpha1-userserver
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until']
    name: new-or-changed
  - expression: oldObject == null || !(has(object.spec) && has(oldObject.spec) && has(object.spec.running) && object.spec.running == false && size(object.spec) == size(oldObject.spec) && object.spec.all(key, key == 'running' || (key in oldObject.spec && object.spec[key] == oldObject.spec[key])))
    name: not-a-pure-stop
  matchPolicy: Equivalent
  name: userserver.berth.dev
  rules:
  - apiGroups:
    - berth.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - userservers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-berth-dev-v1alpha1-userserver
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: object.metadata.?annotations.orValue({}).exists(key, key.startsWith('berth.dev/') && !(key in ['berth.dev/idle-time', 'berth.dev/accelerator-idle-time', 'berth.dev/max-run-time', 'berth.dev/keep-until', 'berth.dev/safe-start', 'berth.dev/last-help', 'berth.dev/any-case', 'berth.dev/home-assigned', 'berth.dev/refresh', 'berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/last-activity', 'berth.dev/last-request']) && !(key in oldObject.metadata.?annotations.orValue({})))
    name: needs-advice
  - expression: "!(oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until'])"
    name: otherwise-unchanged
  matchPolicy: Equivalent
  name: advice.userserver.berth.dev
  rules:
  - apiGroups:
    - berth.dev
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - userservers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
