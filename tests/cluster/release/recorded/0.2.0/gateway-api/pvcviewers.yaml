# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: running
  namespace: pvcviewers
  uid: f2d2708e-bb80-4971-9a2c-ec4709923746
spec:
  networking: {basePrefix: /pvcviewers, rewrite: /, targetPort: 8080, timeout: "30s"}
  podSpec:
    containers:
      - env:
          - {name: FB_ADDRESS, value: "0.0.0.0"}
          - {name: FB_PORT, value: "8080"}
          - {name: FB_DATABASE, value: /tmp/filebrowser.db}
          - {name: FB_NOAUTH, value: "true"}
          - {name: FB_BASEURL, value: /pvcviewers/pvcviewers/running/}
        image: "filebrowser/filebrowser:latest"
        name: pvcviewer
        ports: [{containerPort: 8080, protocol: TCP}]
        volumeMounts: [{mountPath: /data, name: viewer-volume}]
        workingDir: /data
    volumes: [{name: viewer-volume, persistentVolumeClaim: {claimName: data}}]
  pvc: data
  rwoScheduling: false
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
  observedGeneration: 1
  ready: true
  url: /pvcviewers/pvcviewers/running/
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"32a340552ad4db02","rendered":"f090db2e12665268","labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-running
    app.kubernetes.io/name: running
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-running
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: running
      uid: f2d2708e-bb80-4971-9a2c-ec4709923746
  uid: "1e23493e-9011-4214-a8e4-2d1cb86f44ae"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-running
      app.kubernetes.io/name: running
      app.kubernetes.io/part-of: pvc-viewer
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pvcviewer-running
        app.kubernetes.io/name: running
        app.kubernetes.io/part-of: pvc-viewer
    spec:
      containers:
        - env:
            - {name: FB_ADDRESS, value: "0.0.0.0"}
            - {name: FB_PORT, value: "8080"}
            - {name: FB_DATABASE, value: /tmp/filebrowser.db}
            - {name: FB_NOAUTH, value: "true"}
            - {name: FB_BASEURL, value: /pvcviewers/pvcviewers/running/}
          image: "filebrowser/filebrowser:latest"
          imagePullPolicy: Always
          name: pvcviewer
          ports: [{containerPort: 8080, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8080}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /data, name: viewer-volume}]
          workingDir: /data
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: viewer-volume, persistentVolumeClaim: {claimName: data}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: data
  namespace: pvcviewers
  uid: "1615e564-d9a8-4e17-a058-1c9219446224"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels:
    app.kubernetes.io/instance: pvcviewer-running
    app.kubernetes.io/name: running
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-running
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: running
      uid: f2d2708e-bb80-4971-9a2c-ec4709923746
  uid: ccae2234-23b9-40e9-8ced-305893c5de8a
spec:
  clusterIP: "10.96.37.73"
  clusterIPs: ["10.96.37.73"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  selector:
    app.kubernetes.io/instance: pvcviewer-running
    app.kubernetes.io/name: running
    app.kubernetes.io/part-of: pvc-viewer
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-running
    app.kubernetes.io/name: running
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-running
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: running
      uid: f2d2708e-bb80-4971-9a2c-ec4709923746
  uid: "05a2ae4c-f922-4bf7-9efb-23c773fdf8d6"
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: pvcviewer-running, port: 80, weight: 1}]
      filters:
        - {extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: /, type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /pvcviewers/pvcviewers/running/}}]
      timeouts: {request: "30s"}
