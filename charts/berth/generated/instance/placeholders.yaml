# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      berth.dev/placeholder: "true"
    name: tenants.crownlabs.polito.it
  spec:
    group: crownlabs.polito.it
    names:
      kind: Tenant
      plural: tenants
      shortNames: []
    scope: Cluster
    versions:
    - name: v1alpha2
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
      served: true
      storage: true
      subresources:
        status: {}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      berth.dev/placeholder: "true"
    name: workspaces.crownlabs.polito.it
  spec:
    group: crownlabs.polito.it
    names:
      kind: Workspace
      plural: workspaces
      shortNames: []
    scope: Cluster
    versions:
    - name: v1alpha1
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
      served: true
      storage: true
      subresources:
        status: {}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      berth.dev/placeholder: "true"
    name: sharedvolumes.crownlabs.polito.it
  spec:
    group: crownlabs.polito.it
    names:
      kind: SharedVolume
      plural: sharedvolumes
      shortNames:
      - shvol
    scope: Namespaced
    versions:
    - name: v1alpha2
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
      served: true
      storage: true
      subresources:
        status: {}
