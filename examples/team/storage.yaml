# What holds the team's files: its namespace and a disk. It is a file of its own, so that deleting team.yaml leaves them.
apiVersion: v1
kind: Namespace
metadata:
  name: physics
  labels:
    pod-security.kubernetes.io/enforce: baseline
    # This has an effect once allowed-images.yaml is applied.
    example.org/allowed-images: "true"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: lab-home
  namespace: physics
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
