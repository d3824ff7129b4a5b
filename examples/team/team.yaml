# One team: its first member, its limits and a notebook. Apply storage.yaml first.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ada
  namespace: physics
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: "oidc:ada@example.org"}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
  namespace: physics
spec:
  hard:
    requests.cpu: "8"
    requests.memory: 16Gi
    limits.memory: 32Gi
    requests.storage: 100Gi
    # Each of these could publish a workspace without the gate.
    count/ingresses.networking.k8s.io: "0"
    services.loadbalancers: "0"
    services.nodeports: "0"
---
# The quota refuses a pod that names no amounts, such as the default file browser's. This fills them in.
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: physics
spec:
  limits:
    - type: Container
      defaultRequest: {cpu: 100m, memory: 256Mi}
      default: {memory: 1Gi}
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  name: lab
  namespace: physics
spec:
  template:
    spec:
      containers:
        - name: lab
          image: ghcr.io/kubeflow/kubeflow/notebook-servers/jupyter:v1.11.0
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: home, mountPath: /home/jovyan}
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: lab-home}
