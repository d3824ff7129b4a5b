# The pods that the lifecycle policy judges, and a stop of each kind as `berth stop` makes it.
namespace: physics
objects:
  - &pod
    kind: Pod
    metadata: {name: running-0, labels: {statefulset: running, notebook-name: running}}
    owner: {kind: StatefulSet, name: running}
    spec: {nodeName: node-1, containers: [{name: server, image: "jupyter:1"}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  - <<: *pod
    metadata: {name: announced-0, labels: {statefulset: announced, notebook-name: announced}}
    owner: {kind: StatefulSet, name: announced}
  - <<: *pod
    metadata: {name: kept-0, labels: {statefulset: kept, notebook-name: kept}}
    owner: {kind: StatefulSet, name: kept}
  - kind: Notebook
    metadata: {name: stopped, annotations: {kubeflow-resource-stopped: "2026-01-01T00:00:00Z", berth.dev/stopped-by: idle}}
  - kind: PVCViewer
    metadata:
      name: stopped
      annotations: &stopped {berth.dev/stopped: "2026-01-01T00:00:00Z", berth.dev/stopped-by: ada@example.org}
  - {kind: Viewer, metadata: {name: paused, annotations: *stopped}}
---
namespace: instances
objects:
  - {kind: Instance, metadata: {name: stopped, annotations: {berth.dev/stopped-by: max-run-time}}, spec: {running: false}}
