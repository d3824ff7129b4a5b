# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-database-pvc
  namespace: submarine-deleted
  uid: "00b5bb6c-7d0b-40e7-91d6-a0f4fbb387dd"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "1Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-minio-pvc
  namespace: submarine-deleted
  uid: "8f5eca60-0fe6-40b4-afa4-60a1e3697e3e"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-mlflow-pvc
  namespace: submarine-deleted
  uid: beb8fab3-b81e-4881-8977-e9caafe15a68
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-tensorboard-pvc
  namespace: submarine-deleted
  uid: "09beeb1f-7a94-410a-a1e3-1fb6db06cae9"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
data: {MYSQL_ROOT_PASSWORD: "NHRlYnlZNVIwYW00blBudVpsREJkVFJNTTRuemZDSE0="}
kind: Secret
metadata:
  annotations: {berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-database-secret
  namespace: submarine-deleted
  uid: "18bfab39-8689-4563-b68c-39656b2a5f9e"
type: Opaque
---
apiVersion: v1
data: {MINIO_ACCESS_KEY: "a2VwdC1hY2Nlc3M=", MINIO_SECRET_KEY: "a2VwdC1zZWNyZXQ="}
kind: Secret
metadata:
  annotations: {berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-minio-secret
  namespace: submarine-deleted
  uid: "0fb149d6-7a6e-4c1f-aaba-063b694be6c0"
type: Opaque
