# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {berth.dev/max-run-time: "30000d", notebooks.kubeflow.org/last-activity: "2027-01-01T08:42:02Z"}
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: announced
  namespace: physics
  uid: "38749d28-f732-451d-8bd2-477dbffb16cd"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it will be stopped at 2109-02-20T08:42:02Z unless it is used; terminals do not count, since the server does not list them to berth; editing and saving do not count, since the server does not give berth api/status; CPU use does not count, since the cluster has no metrics API"
      reason: StopSoon
      status: "True"
      type: IdleStop
    - lastTransitionTime: "2027-01-01T08:41:57Z"
      message: "it will be stopped at 2109-02-20T08:42:02Z, even if it is busy, since it may run for 720000h. Save your work before then"
      reason: StopSoon
      status: "True"
      type: RunTimeStop
  containerState: {}
  idleStopTime: "2109-02-20T08:42:02Z"
  nextStopTime: "2109-02-20T08:42:02Z"
  observedGeneration: 1
  readyReplicas: 1
  url: "https://physics.nb.example.org/notebook/physics/announced/"
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations:
    berth.dev/keep-until: "2120-01-01T00:00:00Z"
    notebooks.kubeflow.org/last-activity: "2027-01-01T08:42:02Z"
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: kept
  namespace: physics
  uid: "239856a3-503c-4efb-ad48-1c90a69da233"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it will be stopped at 2120-01-01T00:00:00Z, to which it is kept, unless it is used; terminals do not count, since the server does not list them to berth; editing and saving do not count, since the server does not give berth api/status; CPU use does not count, since the cluster has no metrics API"
      status: "True"
      type: IdleStop
  containerState: {}
  idleStopTime: "2120-01-01T00:00:00Z"
  nextStopTime: "2120-01-01T00:00:00Z"
  observedGeneration: 1
  readyReplicas: 1
  url: "https://physics.nb.example.org/notebook/physics/kept/"
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {notebooks.kubeflow.org/last-activity: "2027-01-01T08:42:02Z"}
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: running
  namespace: physics
  uid: c6d74a40-3a40-4294-a757-f904c4d2840c
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it will be stopped at 2109-02-20T08:42:02Z unless it is used; terminals do not count, since the server does not list them to berth; editing and saving do not count, since the server does not give berth api/status; CPU use does not count, since the cluster has no metrics API"
      reason: StopSoon
      status: "True"
      type: IdleStop
  containerState: {}
  idleStopTime: "2109-02-20T08:42:02Z"
  nextStopTime: "2109-02-20T08:42:02Z"
  observedGeneration: 1
  readyReplicas: 1
  url: "https://physics.nb.example.org/notebook/physics/running/"
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {berth.dev/stopped-by: idle, kubeflow-resource-stopped: "2026-01-01T00:00:00Z"}
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: stopped
  namespace: physics
  uid: c564a6da-4ec9-42aa-9ffb-5b282bc4ddeb
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it was stopped because it was idle; remove the annotation kubeflow-resource-stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
  containerState: {}
  observedGeneration: 1
  readyReplicas: 0
  url: "https://physics.nb.example.org/notebook/physics/stopped/"
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: files
  namespace: physics
  uid: "26ef46d4-fa13-4b73-b27d-4414fa9ec787"
spec:
  networking: {basePrefix: /pvcviewers, targetPort: 8080}
  podSpec:
    containers:
      - env:
          - {name: FB_ADDRESS, value: "0.0.0.0"}
          - {name: FB_PORT, value: "8080"}
          - {name: FB_DATABASE, value: /tmp/filebrowser.db}
          - {name: FB_NOAUTH, value: "true"}
          - {name: FB_BASEURL, value: /pvcviewers/physics/files/}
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
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      reason: Tested
      status: "True"
      type: Protected
  observedGeneration: 1
  ready: true
  url: "https://physics.nb.example.org/pvcviewers/physics/files/"
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  annotations: {berth.dev/stopped: "2026-01-01T00:00:00Z", berth.dev/stopped-by: "ada@example.org"}
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: stopped
  namespace: physics
  uid: "878f6d29-3f68-4c99-9760-2aa844a93712"
spec:
  networking: {basePrefix: /pvcviewers, targetPort: 8080}
  podSpec:
    containers:
      - env:
          - {name: FB_ADDRESS, value: "0.0.0.0"}
          - {name: FB_PORT, value: "8080"}
          - {name: FB_DATABASE, value: /tmp/filebrowser.db}
          - {name: FB_NOAUTH, value: "true"}
          - {name: FB_BASEURL, value: /pvcviewers/physics/stopped/}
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
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it was stopped by ada@example.org; remove the annotation berth.dev/stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      reason: Tested
      status: "True"
      type: Protected
  observedGeneration: 1
  ready: false
  url: "https://physics.nb.example.org/pvcviewers/physics/stopped/"
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  annotations: {berth.dev/stopped: "2026-01-01T00:00:00Z", berth.dev/stopped-by: "ada@example.org"}
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: paused
  namespace: physics
  uid: "6c7f2604-c8d9-4223-b1b3-774c367e4e76"
spec: {tensorboardSpec: {logDir: /logs}, type: tensorboard}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it was stopped by ada@example.org; remove the annotation berth.dev/stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      reason: Tested
      status: "True"
      type: Protected
  observedGeneration: 1
  url: "https://physics.nb.example.org/tensorboard/paused/"
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: runs
  namespace: physics
  uid: ebc74146-3c97-4c9c-911c-f7007144d7d6
spec: {tensorboardSpec: {logDir: /logs}, type: tensorboard}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      reason: Tested
      status: "True"
      type: Protected
  observedGeneration: 1
  url: "https://physics.nb.example.org/tensorboard/runs/"
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"4505e606ab58e0b3","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: "38749d28-f732-451d-8bd2-477dbffb16cd"
  uid: "44a3fdd5-460b-494a-85c3-a46c166cdb8e"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: announced}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: announced, statefulset: announced}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/physics/announced}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8888}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          workingDir: /home/jovyan
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 100}
      terminationGracePeriodSeconds: 30
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"1e4f42cf0778bc4b","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "239856a3-503c-4efb-ad48-1c90a69da233"
  uid: "2094dda7-42fa-4d83-bffd-6ecd4df0f5d0"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: kept}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: kept, statefulset: kept}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/physics/kept}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8888}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          workingDir: /home/jovyan
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 100}
      terminationGracePeriodSeconds: 30
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"02d27f9bb51ab59b","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: c6d74a40-3a40-4294-a757-f904c4d2840c
  uid: a5a154e7-8bec-433e-8d27-891722273a5f
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: running}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: running, statefulset: running}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/physics/running}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8888}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          workingDir: /home/jovyan
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 100}
      terminationGracePeriodSeconds: 30
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"970075a484339026","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 2
  name: stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: c564a6da-4ec9-42aa-9ffb-5b282bc4ddeb
  uid: "1e56f591-def6-4383-a922-8155155b5749"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 0
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: stopped}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: stopped, statefulset: stopped}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/physics/stopped}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8888}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          workingDir: /home/jovyan
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 100}
      terminationGracePeriodSeconds: 30
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 0, observedGeneration: 2, replicas: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/stopped: "true"
    berth.dev/template: '{"v":1,"inputs":"219b6bb6dc870567","rendered":"9211403af524399c","labels":["app","deployment","viewer"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 2
  name: paused-deployment
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: "6c7f2604-c8d9-4223-b1b3-774c367e4e76"
  uid: "89c41364-8a3f-43e9-a29b-7ea078085bf9"
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: paused-deployment, viewer: paused}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: viewer, deployment: paused-deployment, viewer: paused}}
    spec:
      containers:
        - args: [tensorboard, "--logdir=/logs", "--path_prefix=/tensorboard/paused/"]
          image: "tensorflow/tensorflow:1.13.2"
          imagePullPolicy: IfNotPresent
          name: paused-pod
          ports: [{containerPort: 6006, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 6006}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {observedGeneration: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"5913131a8bf24b84","rendered":"c49b7805f87ff20b","labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-files
    app.kubernetes.io/name: files
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-files
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: files
      uid: "26ef46d4-fa13-4b73-b27d-4414fa9ec787"
  uid: b14df3bb-862e-471e-be60-344c90c15ee2
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-files
      app.kubernetes.io/name: files
      app.kubernetes.io/part-of: pvc-viewer
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pvcviewer-files
        app.kubernetes.io/name: files
        app.kubernetes.io/part-of: pvc-viewer
    spec:
      containers:
        - env:
            - {name: FB_ADDRESS, value: "0.0.0.0"}
            - {name: FB_PORT, value: "8080"}
            - {name: FB_DATABASE, value: /tmp/filebrowser.db}
            - {name: FB_NOAUTH, value: "true"}
            - {name: FB_BASEURL, value: /pvcviewers/physics/files/}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/stopped: "true"
    berth.dev/template: '{"v":1,"inputs":"834a838b3dd15c23","rendered":"b91ea6b0c89b2597","labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 2
  labels:
    app.kubernetes.io/instance: pvcviewer-stopped
    app.kubernetes.io/name: stopped
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: stopped
      uid: "878f6d29-3f68-4c99-9760-2aa844a93712"
  uid: "966be496-5e42-4615-8104-d88be67cc674"
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-stopped
      app.kubernetes.io/name: stopped
      app.kubernetes.io/part-of: pvc-viewer
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pvcviewer-stopped
        app.kubernetes.io/name: stopped
        app.kubernetes.io/part-of: pvc-viewer
    spec:
      containers:
        - env:
            - {name: FB_ADDRESS, value: "0.0.0.0"}
            - {name: FB_PORT, value: "8080"}
            - {name: FB_DATABASE, value: /tmp/filebrowser.db}
            - {name: FB_NOAUTH, value: "true"}
            - {name: FB_BASEURL, value: /pvcviewers/physics/stopped/}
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
status: {observedGeneration: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"219b6bb6dc870567","rendered":"3a09c71badc0c8cb","labels":["app","deployment","viewer"]}'
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: runs-deployment
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: ebc74146-3c97-4c9c-911c-f7007144d7d6
  uid: b0c97d74-cee8-4963-af14-de55b2676ef6
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: runs-deployment, viewer: runs}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: viewer, deployment: runs-deployment, viewer: runs}}
    spec:
      containers:
        - args: [tensorboard, "--logdir=/logs", "--path_prefix=/tensorboard/runs/"]
          image: "tensorflow/tensorflow:1.13.2"
          imagePullPolicy: IfNotPresent
          name: runs-pod
          ports: [{containerPort: 6006, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 6006}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: data
  namespace: physics
  uid: cbc8434a-031d-4672-9013-e2d72e85113f
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  name: announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: "38749d28-f732-451d-8bd2-477dbffb16cd"
  uid: "1e75f729-4631-4f22-8f97-f9fdc750a15a"
spec:
  clusterIP: "10.96.207.224"
  clusterIPs: ["10.96.207.224"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-announced, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: announced}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  name: kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "239856a3-503c-4efb-ad48-1c90a69da233"
  uid: "846cda43-dbc6-40b9-948a-75a91509c3f1"
spec:
  clusterIP: "10.96.72.204"
  clusterIPs: ["10.96.72.204"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-kept, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: kept}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-paused\nprefix: /tensorboard/paused/\nrewrite: /tensorboard/paused/\nservice: paused-service"
  creationTimestamp: "2027-01-01T08:41:57Z"
  labels: {app: viewer, viewer: paused}
  name: paused-service
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: "6c7f2604-c8d9-4223-b1b3-774c367e4e76"
  uid: "0d23009c-cc5b-40f8-838a-f72be756f5e1"
spec:
  clusterIP: "10.96.81.105"
  clusterIPs: ["10.96.81.105"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: paused-deployment, viewer: paused}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  labels:
    app.kubernetes.io/instance: pvcviewer-files
    app.kubernetes.io/name: files
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-files
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: files
      uid: "26ef46d4-fa13-4b73-b27d-4414fa9ec787"
  uid: "3f8d36f4-a0e5-43ba-9b38-6bf256482eb8"
spec:
  clusterIP: "10.96.161.119"
  clusterIPs: ["10.96.161.119"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  selector:
    app.kubernetes.io/instance: pvcviewer-files
    app.kubernetes.io/name: files
    app.kubernetes.io/part-of: pvc-viewer
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  labels:
    app.kubernetes.io/instance: pvcviewer-stopped
    app.kubernetes.io/name: stopped
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: stopped
      uid: "878f6d29-3f68-4c99-9760-2aa844a93712"
  uid: "0c9e0318-4e5b-4d0f-8593-7a994b36674d"
spec:
  clusterIP: "10.96.63.143"
  clusterIPs: ["10.96.63.143"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  selector:
    app.kubernetes.io/instance: pvcviewer-stopped
    app.kubernetes.io/name: stopped
    app.kubernetes.io/part-of: pvc-viewer
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  name: running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: c6d74a40-3a40-4294-a757-f904c4d2840c
  uid: "6089607a-cd52-4f60-8021-d419a3c1fa2f"
spec:
  clusterIP: "10.96.134.100"
  clusterIPs: ["10.96.134.100"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-running, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: running}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-runs\nprefix: /tensorboard/runs/\nrewrite: /tensorboard/runs/\nservice: runs-service"
  creationTimestamp: "2027-01-01T08:41:57Z"
  labels: {app: viewer, viewer: runs}
  name: runs-service
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: ebc74146-3c97-4c9c-911c-f7007144d7d6
  uid: f7d98734-7681-4994-b766-1e6804ba646d
spec:
  clusterIP: "10.96.8.210"
  clusterIPs: ["10.96.8.210"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: runs-deployment, viewer: runs}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  name: stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: c564a6da-4ec9-42aa-9ffb-5b282bc4ddeb
  uid: cf96e57f-c31a-428b-ad0c-be293ab1630d
spec:
  clusterIP: "10.96.149.4"
  clusterIPs: ["10.96.149.4"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-stopped, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: stopped}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: namespace}
  name: berth-gate
  namespace: physics
  uid: c5027a4d-99d0-4941-9815-20ae797ffc00
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - filters:
        - {extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}
        - {requestRedirect: {hostname: open.invalid, statusCode: 302}, type: RequestRedirect}
      matches: [{path: {type: PathPrefix, value: /.berth/canary}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-viewer-paused
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: "6c7f2604-c8d9-4223-b1b3-774c367e4e76"
  uid: "2e0a6148-feb9-4231-83b4-0c892224f484"
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: paused-service, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /tensorboard/paused/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-viewer-runs
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: ebc74146-3c97-4c9c-911c-f7007144d7d6
  uid: a6a711a9-ca8b-4e80-9cdc-79390593ce35
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: runs-service, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /tensorboard/runs/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  name: notebook-physics-announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: "38749d28-f732-451d-8bd2-477dbffb16cd"
  uid: a15cae75-649d-4210-8d9b-8f89992376f6
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: announced, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /notebook/physics/announced/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  name: notebook-physics-kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "239856a3-503c-4efb-ad48-1c90a69da233"
  uid: e8683f17-a6f9-445b-bfb4-e00f36439cdc
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: kept, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /notebook/physics/kept/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  name: notebook-physics-running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: c6d74a40-3a40-4294-a757-f904c4d2840c
  uid: "7f5d4376-6e36-4c94-a651-88d06cf26eda"
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: running, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /notebook/physics/running/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  name: notebook-physics-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: c564a6da-4ec9-42aa-9ffb-5b282bc4ddeb
  uid: "8a86a532-3599-45c4-a03e-9a1e631d7653"
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: stopped, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /notebook/physics/stopped/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-files
    app.kubernetes.io/name: files
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-files
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: files
      uid: "26ef46d4-fa13-4b73-b27d-4414fa9ec787"
  uid: "7bcd90cb-7511-4ab8-b1ff-04e3316293bd"
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: pvcviewer-files, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /pvcviewers/physics/files/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-stopped
    app.kubernetes.io/name: stopped
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: stopped
      uid: "878f6d29-3f68-4c99-9760-2aa844a93712"
  uid: fcdde861-6aea-4095-bc75-4d43eacf8778
spec:
  hostnames: [physics.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: pvcviewer-stopped, port: 80, weight: 1}]
      filters: [{extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /pvcviewers/physics/stopped/}}]
      timeouts: {request: "0s"}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: namespace}
  name: berth-gate
  namespace: physics
  uid: f906335d-9bdf-4869-87b3-30fc50e9f9ca
spec:
  forwardAuth:
    address: "http://berth-gate.berth-system.svc.cluster.local/check/forwarded"
    authResponseHeaders: [Cookie, Authorization]
    trustForwardHeader: false
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-notebook-announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: "38749d28-f732-451d-8bd2-477dbffb16cd"
  uid: "294dd8e4-1aaa-414a-9f2d-39f893f157b5"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {statefulset: announced}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-notebook-kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "239856a3-503c-4efb-ad48-1c90a69da233"
  uid: "60b63bbd-fbd1-4c51-b4cb-5da6467087b4"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {statefulset: kept}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-notebook-running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: c6d74a40-3a40-4294-a757-f904c4d2840c
  uid: c960aea9-086a-4fad-834a-59b33a263961
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {statefulset: running}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-notebook-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: c564a6da-4ec9-42aa-9ffb-5b282bc4ddeb
  uid: da2541e2-c31e-4d2d-be35-1c1f72bbaed6
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {statefulset: stopped}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-pvcviewer-files
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: files
      uid: "26ef46d4-fa13-4b73-b27d-4414fa9ec787"
  uid: "175ad690-d8c5-4678-ba02-e8691c87bcd5"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-files
      app.kubernetes.io/name: files
      app.kubernetes.io/part-of: pvc-viewer
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-pvcviewer-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: stopped
      uid: "878f6d29-3f68-4c99-9760-2aa844a93712"
  uid: "75aa0344-15ee-4755-9da9-0fe29990ae6d"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-stopped
      app.kubernetes.io/name: stopped
      app.kubernetes.io/part-of: pvc-viewer
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-viewer-paused
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: "6c7f2604-c8d9-4223-b1b3-774c367e4e76"
  uid: "83d38af1-3ae5-4b86-bd96-59b055c81ba5"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {app: viewer, deployment: paused-deployment, viewer: paused}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-viewer-runs
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: ebc74146-3c97-4c9c-911c-f7007144d7d6
  uid: "230912be-2519-45c5-bb87-d52345b95dc1"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {app: viewer, deployment: runs-deployment, viewer: runs}}
  policyTypes: [Ingress]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  name: members
  namespace: physics
  uid: "60c3e2eb-1f00-4ac8-acb9-8f69bb321f5a"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-notebooks-connect}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: "ada@example.org"}
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: "bo@example.org"}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-01T08:42:02Z"
  generation: 1
  labels: {notebook-name: announced, statefulset: announced}
  name: announced-0
  namespace: physics
  ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: announced
      uid: "44a3fdd5-460b-494a-85c3-a46c166cdb8e"
  uid: "82d28a8a-a13f-456b-b3b5-dd7e184cb3e5"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-t4slh, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
    - name: kube-api-access-t4slh
      projected:
        defaultMode: 420
        sources:
          - {serviceAccountToken: {expirationSeconds: 3607, path: token}}
          - {configMap: {items: [{key: ca.crt, path: ca.crt}], name: kube-root-ca.crt}}
          - {downwardAPI: {items: [{fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}, path: namespace}]}}
status:
  conditions: [{lastProbeTime: null, lastTransitionTime: null, status: "True", type: Ready}]
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-01T08:42:02Z"
  generation: 1
  labels: {notebook-name: kept, statefulset: kept}
  name: kept-0
  namespace: physics
  ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: kept
      uid: "2094dda7-42fa-4d83-bffd-6ecd4df0f5d0"
  uid: "158ab7ab-06c3-49db-a22f-bf657e01a6fc"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-5nc4x, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
    - name: kube-api-access-5nc4x
      projected:
        defaultMode: 420
        sources:
          - {serviceAccountToken: {expirationSeconds: 3607, path: token}}
          - {configMap: {items: [{key: ca.crt, path: ca.crt}], name: kube-root-ca.crt}}
          - {downwardAPI: {items: [{fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}, path: namespace}]}}
status:
  conditions: [{lastProbeTime: null, lastTransitionTime: null, status: "True", type: Ready}]
  phase: Running
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-01T08:42:02Z"
  generation: 1
  labels: {notebook-name: running, statefulset: running}
  name: running-0
  namespace: physics
  ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: running
      uid: a5a154e7-8bec-433e-8d27-891722273a5f
  uid: "3c9adf42-607f-4d82-ab15-c9a1d659c77a"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-2x9kw, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
    - name: kube-api-access-2x9kw
      projected:
        defaultMode: 420
        sources:
          - {serviceAccountToken: {expirationSeconds: 3607, path: token}}
          - {configMap: {items: [{key: ca.crt, path: ca.crt}], name: kube-root-ca.crt}}
          - {downwardAPI: {items: [{fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}, path: namespace}]}}
status:
  conditions: [{lastProbeTime: null, lastTransitionTime: null, status: "True", type: Ready}]
  phase: Running
  qosClass: BestEffort
