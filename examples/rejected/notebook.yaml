# Four slips, each of which would leave this Notebook hanging. berth refuses it and names them all.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  name: 2024.intro
  namespace: demo
spec:
  template:
    spec:
      containers:
        - name: lab
          image: ghcr.io/kubeflow/kubeflow/notebook-servers/jupyter:v1.11.0
          imagePulPolicy: Always
          resources:
            limits:
              memory: 2 GB
          volumeMounts:
            - name: dat
              mountPath: /home/jovyan
      volumes:
        - name: data
          emptyDir: {}
