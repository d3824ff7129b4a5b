# TensorBoard on the logs of a training run.
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  name: training
  namespace: demo
spec:
  type: tensorboard
  tensorboardSpec:
    logDir: /logs
    tensorflowImage: tensorflow/tensorflow:2.2.2
  podTemplateSpec:
    spec:
      containers:
        - volumeMounts:
            - {name: logs, mountPath: /logs}
      volumes:
        - name: logs
          emptyDir: {}
