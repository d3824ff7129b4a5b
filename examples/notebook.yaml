# JupyterLab, with its home folder on a claim, so that its files outlive a stop.
# Kubeflow's web apps cannot list a namespace in which a Notebook lacks requests, volumeMounts or volumes.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: intro-home
  namespace: demo
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  name: intro
  namespace: demo
spec:
  template:
    spec:
      containers:
        - name: intro
          image: ghcr.io/kubeflow/kubeflow/notebook-servers/jupyter:v1.11.0
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: home, mountPath: /home/jovyan}
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: intro-home}
