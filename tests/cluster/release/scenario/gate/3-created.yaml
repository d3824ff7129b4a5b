# A team behind the gate, with workspaces in every state of the lifecycle policy.
namespace: physics
objects:
  - kind: RoleBinding
    metadata: {name: members}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-notebooks-connect}
    subjects: [{kind: User, name: ada@example.org}, {kind: User, name: bo@example.org}]
  - kind: Notebook
    metadata: {name: running}
    spec: &plain {template: {spec: {containers: [{name: server, image: "jupyter:1"}]}}}
  - {kind: Notebook, metadata: {name: announced, annotations: {berth.dev/max-run-time: 30000d}}, spec: *plain}
  - {kind: Notebook, metadata: {name: kept, annotations: {berth.dev/keep-until: "2120-01-01T00:00:00Z"}}, spec: *plain}
  - {kind: Notebook, metadata: {name: stopped}, spec: *plain}
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - {kind: PVCViewer, metadata: {name: files}, spec: {pvc: data}}
  - {kind: PVCViewer, metadata: {name: stopped}, spec: {pvc: data}}
  - {kind: Viewer, metadata: {name: runs}, spec: &board {type: tensorboard, tensorboardSpec: {logDir: /logs}}}
  - {kind: Viewer, metadata: {name: paused}, spec: *board}
---
namespace: instances
objects:
  - {kind: Tenant, metadata: {name: instances}, spec: {}}
  - kind: Template
    metadata: {name: course}
    spec:
      workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
      allowPublicExposure: true
      environmentList:
        - name: web
          environmentType: Standalone
          image: lab:1
          persistent: true
          rewriteURL: true
          mountMyDriveVolume: false
          resources: {cpu: 1, reservedCPUPercentage: 25, memory: 2G, disk: 1Gi}
  - kind: Instance
    metadata: {name: public}
    spec:
      <<: &instance
        template.crownlabs.polito.it/TemplateRef: {name: course}
        tenant.crownlabs.polito.it/TenantRef: {name: instances}
      publicExposure:
        ports: [{name: ssh, targetPort: 22, port: 2222}, {name: game, targetPort: 7777, protocol: UDP}]
  - {kind: Instance, metadata: {name: stopped}, spec: *instance}
