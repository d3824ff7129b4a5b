# The server has no replica, a size is not a quantity, and the route would take every path of another team's gateway.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  name: platform
  namespace: demo
spec:
  version: "0.8.0"
  server:
    replicas: 0
  database:
    storageSize: 10GB
  tensorboard: {enabled: true, storageSize: 10Gi}
  mlflow: {enabled: false, storageSize: 10Gi}
  minio: {enabled: true, storageSize: 10Gi}
  virtualservice:
    gateways: [finance/gateway]
