# Written by `cargo xtask generate`. Do not edit.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
  namespace: berth-system
spec:
  template:
    spec:
      containers:
      - args:
        - run
        - --controllers=instance,notebook,pvcviewer,submarine,viewer
        - --shutdown-delay=10s
        - --cert-dir=/etc/berth/tls
        name: berth
        volumeMounts:
        - mountPath: /etc/berth/tls
          name: tls
          readOnly: true
      volumes:
      - name: tls
        secret:
          secretName: berth-webhook-tls
