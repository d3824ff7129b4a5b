# The pod never mounts the claim, the prefix is the Notebooks' own, and the timeout has no unit.
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  name: files
  namespace: demo
spec:
  pvc: workspace
  networking:
    basePrefix: /notebook
    targetPort: 8080
    timeout: "30"
  podSpec:
    containers:
      - name: browser
        image: filebrowser/filebrowser:v2.32.0
