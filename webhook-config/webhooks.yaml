# Written by `cargo xtask generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /mutate-crownlabs-polito-it-v1alpha2-instance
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
  name: mutate.instance.berth.dev
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - crownlabs.polito.it
    apiVersions:
    - v1alpha2
    operations:
    - CREATE
    - UPDATE
    resources:
    - instances
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /mutate-kubeflow-org-v1alpha1-pvcviewer
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until']
    name: new-or-changed
  matchPolicy: Equivalent
  name: mpvcviewer.kb.io
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pvcviewers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validator-v1alpha2-instance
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
  name: validate.instance.crownlabs.polito.it
  rules:
  - apiGroups:
    - crownlabs.polito.it
    apiVersions:
    - v1alpha2
    operations:
    - CREATE
    - UPDATE
    resources:
    - instances
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validator-v1alpha2-instance
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: object.metadata.?annotations.orValue({}).exists(key, key.startsWith('berth.dev/') && !(key in ['berth.dev/idle-time', 'berth.dev/accelerator-idle-time', 'berth.dev/max-run-time', 'berth.dev/keep-until', 'berth.dev/refresh', 'berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/last-activity', 'berth.dev/last-request']) && !(key in oldObject.metadata.?annotations.orValue({})))
    name: needs-advice
  - expression: "!(oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until'])"
    name: otherwise-unchanged
  matchPolicy: Equivalent
  name: advice.validate.instance.crownlabs.polito.it
  rules:
  - apiGroups:
    - crownlabs.polito.it
    apiVersions:
    - v1alpha2
    operations:
    - UPDATE
    resources:
    - instances
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-crownlabs-polito-it-v1alpha2-template
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: new-or-changed
  matchPolicy: Equivalent
  name: template.berth.dev
  rules:
  - apiGroups:
    - crownlabs.polito.it
    apiVersions:
    - v1alpha2
    operations:
    - CREATE
    - UPDATE
    resources:
    - templates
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
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1alpha1-pvcviewer
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until']
    name: new-or-changed
  matchPolicy: Equivalent
  name: vpvcviewer.kb.io
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pvcviewers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1alpha1-pvcviewer
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: ('berth.dev/stopped' in oldObject.metadata.?annotations.orValue({}) && !('berth.dev/stopped' in object.metadata.?annotations.orValue({}))) || object.metadata.?annotations.orValue({}).exists(key, key.startsWith('berth.dev/') && !(key in ['berth.dev/idle-time', 'berth.dev/accelerator-idle-time', 'berth.dev/max-run-time', 'berth.dev/keep-until', 'berth.dev/rwo-node', 'berth.dev/refresh', 'berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/last-activity', 'berth.dev/last-request', 'berth.dev/stopped']) && !(key in oldObject.metadata.?annotations.orValue({})))
    name: needs-advice
  - expression: "!(oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until'])"
    name: otherwise-unchanged
  matchPolicy: Equivalent
  name: advice.vpvcviewer.kb.io
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - pvcviewers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-submarine-apache-org-v1-submarine
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/retain-volumes'] != oldObject.metadata.?annotations[?'berth.dev/retain-volumes']
    name: new-or-changed
  matchPolicy: Equivalent
  name: submarine.berth.dev
  rules:
  - apiGroups:
    - submarine.apache.org
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - submarines
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1beta1-viewer
      port: 443
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    name: not-terminating
  - expression: oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until']
    name: new-or-changed
  matchPolicy: Equivalent
  name: viewer.berth.dev
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - viewers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: berth-webhook
      namespace: berth-system
      path: /validate-kubeflow-org-v1beta1-viewer
      port: 443
  failurePolicy: Ignore
  matchConditions:
  - expression: ('berth.dev/stopped' in oldObject.metadata.?annotations.orValue({}) && !('berth.dev/stopped' in object.metadata.?annotations.orValue({}))) || object.metadata.?annotations.orValue({}).exists(key, key.startsWith('berth.dev/') && !(key in ['berth.dev/idle-time', 'berth.dev/accelerator-idle-time', 'berth.dev/max-run-time', 'berth.dev/keep-until', 'berth.dev/refresh', 'berth.dev/stopped-by', 'berth.dev/restart', 'berth.dev/last-activity', 'berth.dev/last-request', 'berth.dev/stopped']) && !(key in oldObject.metadata.?annotations.orValue({})))
    name: needs-advice
  - expression: "!(oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations[?'berth.dev/idle-time'] != oldObject.metadata.?annotations[?'berth.dev/idle-time'] || object.metadata.?annotations[?'berth.dev/accelerator-idle-time'] != oldObject.metadata.?annotations[?'berth.dev/accelerator-idle-time'] || object.metadata.?annotations[?'berth.dev/max-run-time'] != oldObject.metadata.?annotations[?'berth.dev/max-run-time'] || object.metadata.?annotations[?'berth.dev/keep-until'] != oldObject.metadata.?annotations[?'berth.dev/keep-until'])"
    name: otherwise-unchanged
  matchPolicy: Equivalent
  name: advice.viewer.berth.dev
  rules:
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - viewers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
