# Written by `cargo xtask generate`. Do not edit.
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1-notebook
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'notebooks.kubeflow.org/http-rewrite-uri'] != oldObject.metadata.?annotations[?'notebooks.kubeflow.org/http-rewrite-uri'] || object.metadata.?annotations[?'notebooks.kubeflow.org/http-headers-request-set'] != oldObject.metadata.?annotations[?'notebooks.kubeflow.org/http-headers-request-set'] || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until']
    name: new-or-changed
  matchPolicy: Equivalent
  name: notebook.berth.dev
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    - v1beta1
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - notebooks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1-notebook
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: ('kubeflow-resource-stopped' in oldObject.metadata.?annotations.orValue({}) && !('kubeflow-resource-stopped' in object.metadata.?annotations.orValue({}))) || object.metadata.?annotations.orValue({}).exists(key, key.startsWith('berth.dev/') && !(key in ['berth.dev/idle-time', 'berth.dev/accelerator-idle-time', 'berth.dev/max-run-time', 'berth.dev/keep-until', 'berth.dev/refresh', 'berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/last-activity', 'berth.dev/last-request']) && !(key in oldObject.metadata.?annotations.orValue({})))
    name: needs-advice
  - expression: "!(oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'notebooks.kubeflow.org/http-rewrite-uri'] != oldObject.metadata.?annotations[?'notebooks.kubeflow.org/http-rewrite-uri'] || object.metadata.?annotations[?'notebooks.kubeflow.org/http-headers-request-set'] != oldObject.metadata.?annotations[?'notebooks.kubeflow.org/http-headers-request-set'] || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until'])"
    name: otherwise-unchanged
  matchPolicy: Equivalent
  name: advice.notebook.berth.dev
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    - v1beta1
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - notebooks
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
