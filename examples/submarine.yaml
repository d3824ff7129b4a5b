# Apache Submarine: server, database, TensorBoard, MinIO and agent. MLflow is left out.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  name: platform
  namespace: demo
spec:
  version: "0.8.0"
  server:
    replicas: 1
  database:
    storageSize: 1Gi
  tensorboard:
    enabled: true
    storageSize: 10Gi
  mlflow:
    enabled: false
    storageSize: 10Gi
  minio:
    enabled: true
    storageSize: 10Gi
