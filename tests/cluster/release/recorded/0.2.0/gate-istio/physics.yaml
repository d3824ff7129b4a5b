# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {berth.dev/max-run-time: "30000d", notebooks.kubeflow.org/last-activity: "2027-01-01T10:24:57Z"}
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: announced
  namespace: physics
  uid: c0435ca8-2ffb-496e-a325-fa55170e069e
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it will be stopped at 2109-02-20T10:24:57Z unless it is used; terminals do not count, since the server does not list them to berth; editing and saving do not count, since the server does not give berth api/status; CPU use does not count, since the cluster has no metrics API"
      reason: StopSoon
      status: "True"
      type: IdleStop
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "it will be stopped at 2109-02-20T10:24:57Z, even if it is busy, since it may run for 720000h. Save your work before then"
      reason: StopSoon
      status: "True"
      type: RunTimeStop
  containerState: {}
  idleStopTime: "2109-02-20T10:24:57Z"
  nextStopTime: "2109-02-20T10:24:57Z"
  observedGeneration: 1
  readyReplicas: 1
  url: "https://physics.nb.example.org/notebook/physics/announced/"
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations:
    berth.dev/keep-until: "2120-01-01T00:00:00Z"
    notebooks.kubeflow.org/last-activity: "2027-01-01T10:24:57Z"
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: kept
  namespace: physics
  uid: "4cc27846-43d9-4453-9e94-414ee96bebfe"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T10:25:02Z"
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
  annotations: {notebooks.kubeflow.org/last-activity: "2027-01-01T10:24:57Z"}
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: running
  namespace: physics
  uid: "8d90e4dd-bcf3-4b4e-b87b-fa4364efc049"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the gate refused berth's test request through the gateway"
      status: "True"
      type: Protected
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it will be stopped at 2109-02-20T10:24:57Z unless it is used; terminals do not count, since the server does not list them to berth; editing and saving do not count, since the server does not give berth api/status; CPU use does not count, since the cluster has no metrics API"
      reason: StopSoon
      status: "True"
      type: IdleStop
  containerState: {}
  idleStopTime: "2109-02-20T10:24:57Z"
  nextStopTime: "2109-02-20T10:24:57Z"
  observedGeneration: 1
  readyReplicas: 1
  url: "https://physics.nb.example.org/notebook/physics/running/"
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {berth.dev/stopped-by: idle, kubeflow-resource-stopped: "2026-01-01T00:00:00Z"}
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: stopped
  namespace: physics
  uid: a9a27ee3-2652-40e9-af7b-47fbd7c34244
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it was stopped because it was idle; remove the annotation kubeflow-resource-stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: files
  namespace: physics
  uid: eaa95ac5-d570-4eba-893a-56288e0a2690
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
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: stopped
  namespace: physics
  uid: ddc9477c-d76f-4507-8761-fd9b969d4ed9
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
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it was stopped by ada@example.org; remove the annotation berth.dev/stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: paused
  namespace: physics
  uid: a6e0c301-53bf-4420-b466-0472f21d8719
spec: {tensorboardSpec: {logDir: /logs}, type: tensorboard}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it was stopped by ada@example.org; remove the annotation berth.dev/stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: runs
  namespace: physics
  uid: "9a9ac46f-12f4-42fc-9c91-c1fec4fa7ab4"
spec: {tensorboardSpec: {logDir: /logs}, type: tensorboard}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T10:24:52Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T10:24:52Z"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: c0435ca8-2ffb-496e-a325-fa55170e069e
  uid: "6c10cde2-7a81-4c6b-a2a9-40ee72829ea4"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "4cc27846-43d9-4453-9e94-414ee96bebfe"
  uid: "64f02da5-55d2-46a0-ab39-f8ceadeab009"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "8d90e4dd-bcf3-4b4e-b87b-fa4364efc049"
  uid: "14a1a3ed-01c3-41f3-94c6-2b3cbfa2f13f"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 2
  name: stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: a9a27ee3-2652-40e9-af7b-47fbd7c34244
  uid: "75acb026-db27-4f4a-89ae-013cc91899d9"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 2
  name: paused-deployment
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: a6e0c301-53bf-4420-b466-0472f21d8719
  uid: "059b3fb5-e438-4826-a3db-6beda85684ff"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: eaa95ac5-d570-4eba-893a-56288e0a2690
  uid: "06baced7-5cd1-48d7-959c-596d221989c3"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: ddc9477c-d76f-4507-8761-fd9b969d4ed9
  uid: "8cc9bb57-2422-4988-b678-1a5d76f9af1d"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: runs-deployment
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: "9a9ac46f-12f4-42fc-9c91-c1fec4fa7ab4"
  uid: "3d9c916c-896b-4e6a-af53-be670e9dfc05"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: data
  namespace: physics
  uid: ef69ca09-30bc-4afa-a20d-bbc1fbea7049
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  name: announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: c0435ca8-2ffb-496e-a325-fa55170e069e
  uid: "5e678c6e-5736-4efa-afee-3ee64fab3dfa"
spec:
  clusterIP: "10.96.152.102"
  clusterIPs: ["10.96.152.102"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  name: kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "4cc27846-43d9-4453-9e94-414ee96bebfe"
  uid: cf900462-ae71-4408-9262-ad16429ce687
spec:
  clusterIP: "10.96.131.102"
  clusterIPs: ["10.96.131.102"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  labels: {app: viewer, viewer: paused}
  name: paused-service
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: paused
      uid: a6e0c301-53bf-4420-b466-0472f21d8719
  uid: b0d1fbb4-f232-40fe-8410-9ce3ff5d4d51
spec:
  clusterIP: "10.96.185.203"
  clusterIPs: ["10.96.185.203"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: eaa95ac5-d570-4eba-893a-56288e0a2690
  uid: "3f3e44cb-3764-4284-9870-949188bf5320"
spec:
  clusterIP: "10.96.90.9"
  clusterIPs: ["10.96.90.9"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: ddc9477c-d76f-4507-8761-fd9b969d4ed9
  uid: "226546e9-4fd2-454a-be59-b06d1e90d946"
spec:
  clusterIP: "10.96.124.205"
  clusterIPs: ["10.96.124.205"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  name: running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "8d90e4dd-bcf3-4b4e-b87b-fa4364efc049"
  uid: "1810fe35-642d-45ac-8a44-0347f12a23f5"
spec:
  clusterIP: "10.96.220.69"
  clusterIPs: ["10.96.220.69"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  labels: {app: viewer, viewer: runs}
  name: runs-service
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: runs
      uid: "9a9ac46f-12f4-42fc-9c91-c1fec4fa7ab4"
  uid: "18a3e88f-ef82-4e77-b285-b20309905d46"
spec:
  clusterIP: "10.96.162.110"
  clusterIPs: ["10.96.162.110"]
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  name: stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: a9a27ee3-2652-40e9-af7b-47fbd7c34244
  uid: ca44e163-49fe-402f-a639-6b3e86947aac
spec:
  clusterIP: "10.96.218.111"
  clusterIPs: ["10.96.218.111"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-stopped, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: stopped}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  labels: {berth.dev/gate: namespace}
  name: berth-gate
  namespace: physics
  uid: "56fe1655-455f-499c-8455-64cb787a71d6"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /.berth/canary}}]
      redirect: {authority: open.invalid, redirectCode: 302}
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: a6e0c301-53bf-4420-b466-0472f21d8719
  uid: "880ef063-f1a2-479c-b3ac-2669aaab7a0a"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /tensorboard/paused/}}]
      route: [{destination: {host: paused-service.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: "9a9ac46f-12f4-42fc-9c91-c1fec4fa7ab4"
  uid: "4878aab4-7da4-4d06-a802-f5cf3dde77e7"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /tensorboard/runs/}}]
      route: [{destination: {host: runs-service.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: notebook-physics-announced
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: announced
      uid: c0435ca8-2ffb-496e-a325-fa55170e069e
  uid: "8f3d4a8b-dde3-45ce-9e8d-9f3845c260f1"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - headers: {request: {set: {}}}
      match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /notebook/physics/announced/}}]
      rewrite: {uri: /notebook/physics/announced/}
      route: [{destination: {host: announced.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: notebook-physics-kept
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: kept
      uid: "4cc27846-43d9-4453-9e94-414ee96bebfe"
  uid: "85b07edb-d6ea-456a-babf-aca308dce460"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - headers: {request: {set: {}}}
      match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /notebook/physics/kept/}}]
      rewrite: {uri: /notebook/physics/kept/}
      route: [{destination: {host: kept.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: notebook-physics-running
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "8d90e4dd-bcf3-4b4e-b87b-fa4364efc049"
  uid: f3b811dd-255a-42f9-bace-118c47cd755c
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - headers: {request: {set: {}}}
      match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /notebook/physics/running/}}]
      rewrite: {uri: /notebook/physics/running/}
      route: [{destination: {host: running.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: notebook-physics-stopped
  namespace: physics
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: a9a27ee3-2652-40e9-af7b-47fbd7c34244
  uid: "11913311-01b6-44da-8e89-a4d69cff592c"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - headers: {request: {set: {}}}
      match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /notebook/physics/stopped/}}]
      rewrite: {uri: /notebook/physics/stopped/}
      route: [{destination: {host: stopped.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: eaa95ac5-d570-4eba-893a-56288e0a2690
  uid: "676bf046-5191-48d7-8fdb-ad2d999c7b33"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /pvcviewers/physics/files/}}]
      rewrite: {uri: /pvcviewers/physics/files/}
      route: [{destination: {host: pvcviewer-files.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: ddc9477c-d76f-4507-8761-fd9b969d4ed9
  uid: "93f36387-42d0-4a16-9743-86970ec10426"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: [physics.nb.example.org]
  http:
    - match: [{authority: {exact: physics.nb.example.org}, uri: {prefix: /pvcviewers/physics/stopped/}}]
      rewrite: {uri: /pvcviewers/physics/stopped/}
      route: [{destination: {host: pvcviewer-stopped.physics.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: c0435ca8-2ffb-496e-a325-fa55170e069e
  uid: "70f5c7d5-458d-43a7-8f35-159f5e7fb823"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: "4cc27846-43d9-4453-9e94-414ee96bebfe"
  uid: "11eb122b-7f6b-4deb-ba3c-cdd1d3d058f1"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: "8d90e4dd-bcf3-4b4e-b87b-fa4364efc049"
  uid: "555d3ec5-17ed-426c-ab1b-68f159e3c2d2"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: a9a27ee3-2652-40e9-af7b-47fbd7c34244
  uid: ed93b443-d6f8-4443-9cfb-fd991c6b4365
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: eaa95ac5-d570-4eba-893a-56288e0a2690
  uid: a7faab00-3068-4e68-815e-b3f61f60fa61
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: ddc9477c-d76f-4507-8761-fd9b969d4ed9
  uid: "17079b2e-0c84-46e3-bae4-7eceae384217"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: a6e0c301-53bf-4420-b466-0472f21d8719
  uid: "724a334b-823a-4614-bb37-9698b5f584de"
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
  creationTimestamp: "2027-01-01T10:24:52Z"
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
      uid: "9a9ac46f-12f4-42fc-9c91-c1fec4fa7ab4"
  uid: bc81516c-3156-49c9-aac6-541f78b7965c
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
  creationTimestamp: "2027-01-01T10:24:52Z"
  name: members
  namespace: physics
  uid: abe4ec61-eb23-43af-988f-8ac49ffa8501
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-notebooks-connect}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: "ada@example.org"}
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: "bo@example.org"}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-01T10:24:57Z"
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
      uid: "6c10cde2-7a81-4c6b-a2a9-40ee72829ea4"
  uid: "6a186b3b-69c0-4a46-b6fa-ec6bbb4f243f"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-8kq55, readOnly: true}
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
    - name: kube-api-access-8kq55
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
  creationTimestamp: "2027-01-01T10:24:57Z"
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
      uid: "64f02da5-55d2-46a0-ab39-f8ceadeab009"
  uid: "64331ada-6d4c-4a39-8bd9-8e8be69cb241"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-js9dn, readOnly: true}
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
    - name: kube-api-access-js9dn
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
  creationTimestamp: "2027-01-01T10:24:57Z"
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
      uid: "14a1a3ed-01c3-41f3-94c6-2b3cbfa2f13f"
  uid: "791d7c18-75db-4c98-8fdb-ea8df06725bb"
spec:
  containers:
    - image: "jupyter:1"
      imagePullPolicy: IfNotPresent
      name: server
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-c69vd, readOnly: true}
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
    - name: kube-api-access-c69vd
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
