# The type has capitals, the image is a URL, and the volumes are one level too far in.
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  name: training
  namespace: demo
spec:
  type: TensorBoard
  tensorboardSpec:
    logDir: /logs
    tensorflowImage: https://registry.example.com/tensorflow:2.2.2
  podTemplateSpec:
    spec:
      containers:
        - volumes:
            - {name: logs, emptyDir: {}}
