# A class of two students and an assistant. It needs the gate; docs/class.md goes through it.
apiVersion: v1
kind: Namespace
metadata:
  name: stats101
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: stats101}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: berth.dev/v1alpha1
kind: Hub
metadata: {name: stats101, namespace: stats101}
spec:
  title: Statistics 101
  contact: stats101-staff@example.org
  members: {users: [ada@example.org, bo@example.org]}
  staff: {users: [cy@example.org]}
  images:
    - {name: python, title: Python, image: "quay.io/jupyter/scipy-notebook:2025-12-31"}
    - {name: code, title: VS Code, image: "codercom/code-server:4.103.2", server: code-server}
  sizes:
    - {name: small, title: Small, resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}}
    - {name: medium, title: Medium, resources: {requests: {cpu: 200m, memory: 512Mi}, limits: {memory: 4Gi}}}
    - {name: gpu, title: GPU, groups: [ml-lab], idleTime: 30m, resources: {limits: {memory: 8Gi, nvidia.com/gpu: 1}}}
  home: {size: 5Gi}
  shared: [{claim: data, path: shared}]
