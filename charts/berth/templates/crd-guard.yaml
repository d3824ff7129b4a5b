{{- /* Deleting a CRD deletes every user's objects of that kind, and the disks that those own. So it takes two steps. */}}
{{- if .Values.crds.install }}
{{- $names := list }}
{{- range include "berth.generated" (list . "crds") | fromYamlArray }}{{ $names = append $names .metadata.name }}{{ end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: berth-crd-guard
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions]
        resourceNames: {{ toJson $names }}
        operations: [DELETE]
  validations:
    - expression: oldObject.metadata.?annotations[?'berth.dev/allow-deletion'].orValue('') == 'true'
      reason: Forbidden
      messageExpression: >-
        "this would delete every user's " + oldObject.spec.names.plural + ". If you mean that, first run: " +
        "kubectl annotate crd " + oldObject.metadata.name + " berth.dev/allow-deletion=true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: berth-crd-guard
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  policyName: berth-crd-guard
  validationActions: [Deny]
{{- end }}
