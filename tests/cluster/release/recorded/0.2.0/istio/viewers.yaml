# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: adopted
  namespace: viewers
  uid: "9c4b3b43-f576-4d9b-aa36-ec6a053f83d8"
spec: {tensorboardSpec: {logDir: /edited, tensorflowImage: "tensorflow:2.2.2"}, type: tensorboard}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: 'berth would change the pod template of Deployment "adopted-deployment" (spec.containers[0].args, spec.containers[0].readinessProbe), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  observedGeneration: 1
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: pending
  namespace: viewers
  uid: "70c4c7b4-06c4-4345-955c-599bb51f4f08"
spec: {tensorboardSpec: {logDir: /logs}, type: tensorboard}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: 'berth would change the pod template of Deployment "pending-deployment" (spec.containers[0].image), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  observedGeneration: 1
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  annotations: {berth.dev/refresh: "1"}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: running
  namespace: viewers
  uid: bccaec25-d253-4b9b-90ff-5381c8b708dd
spec:
  podTemplateSpec:
    metadata: {annotations: {example.com/note: kept}, labels: {team: research}}
    spec:
      containers: [{resources: {limits: {cpu: 0.5}}, volumeMounts: [{mountPath: /logs, name: logs}]}]
      volumes: [{emptyDir: {}, name: logs}]
  tensorboardSpec: {logDir: /logs/second, tensorflowImage: "tensorflow/tensorflow:2.2.2"}
  type: tensorboard
status:
  conditions: [{lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: Ready}]
  observedGeneration: 2
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: stopped
  namespace: viewers
  uid: a51899bb-d446-4c87-9bec-365c560b639d
spec: {tensorboardSpec: {logDir: "s3://logs/run"}, type: tensorboard}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:11Z"
      message: "it is scaled to zero"
      reason: Stopped
      status: "False"
      type: Ready
  observedGeneration: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"6190fee594b98869","rendered":"9128f4f277a583ab","stored":"0cb6166a4a02fde8","adopted":1,"generation":2,"labels":["app","deployment","viewer"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: adopted-deployment
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: adopted
      uid: "9c4b3b43-f576-4d9b-aa36-ec6a053f83d8"
  uid: "22337916-3a68-41cb-a4e8-c46bac76f68b"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: adopted-deployment, viewer: adopted}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: viewer, deployment: adopted-deployment, viewer: adopted}}
    spec:
      containers:
        - args: [tensorboard, "--logdir=/first", "--path_prefix=/tensorboard/adopted/", "--bind_all"]
          image: "tensorflow:2.2.2"
          imagePullPolicy: IfNotPresent
          name: adopted-pod
          ports: [{containerPort: 6006, protocol: TCP}]
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"219b6bb6dc870567","rendered":"93f122016bb7a599","labels":["app","deployment","viewer"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: pending-deployment
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: pending
      uid: "70c4c7b4-06c4-4345-955c-599bb51f4f08"
  uid: e0fb57cf-db96-4a18-ad3f-7f1c664118d9
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: pending-deployment, viewer: pending}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: viewer, deployment: pending-deployment, viewer: pending}}
    spec:
      containers:
        - args: [tensorboard, "--logdir=/logs", "--path_prefix=/tensorboard/pending/"]
          image: "tensorflow/tensorflow:1.11.0"
          imagePullPolicy: IfNotPresent
          name: pending-pod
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
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"49d520dfdcfc24cb","refresh":"391552c099c101b1","rendered":"10b4424c7b22859c","generation":2,"labels":["app","deployment","team","viewer"],"annotations":["example.com/note"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: running-deployment
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: running
      uid: bccaec25-d253-4b9b-90ff-5381c8b708dd
  uid: "0f31d16e-e83a-4f01-a612-a25a76af1c4b"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: running-deployment, viewer: running}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata:
      annotations: {example.com/note: kept}
      labels: {app: viewer, deployment: running-deployment, team: research, viewer: running}
    spec:
      containers:
        - args: [tensorboard, "--logdir=/logs/second", "--path_prefix=/tensorboard/running/", "--bind_all"]
          image: "tensorflow/tensorflow:2.2.2"
          imagePullPolicy: IfNotPresent
          name: running-pod
          ports: [{containerPort: 6006, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 6006}
            timeoutSeconds: 1
          resources: {limits: {cpu: "500m"}}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /logs, name: logs}]
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{emptyDir: {}, name: logs}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"bd2f587f00cc968d","rendered":"b2c0170dca78107b","labels":["app","deployment","viewer"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: stopped-deployment
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: stopped
      uid: a51899bb-d446-4c87-9bec-365c560b639d
  uid: c7d91993-a8b3-4a0d-ae8b-2dff961152d0
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: viewer, deployment: stopped-deployment, viewer: stopped}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: viewer, deployment: stopped-deployment, viewer: stopped}}
    spec:
      containers:
        - args: [tensorboard, "--logdir=s3://logs/run", "--path_prefix=/tensorboard/stopped/"]
          image: "tensorflow/tensorflow:1.13.2"
          imagePullPolicy: IfNotPresent
          name: stopped-pod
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
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-adopted\nprefix: /tensorboard/adopted/\nrewrite: /tensorboard/adopted/\nservice: adopted-service"
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels: {app: viewer, viewer: adopted}
  name: adopted-service
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: adopted
      uid: "9c4b3b43-f576-4d9b-aa36-ec6a053f83d8"
  uid: "90ba9043-ec6c-4268-ba04-d7e2e850db15"
spec:
  clusterIP: "10.96.214.143"
  clusterIPs: ["10.96.214.143"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: adopted-deployment, viewer: adopted}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-pending\nprefix: /tensorboard/pending/\nrewrite: /tensorboard/pending/\nservice: pending-service"
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {app: viewer, viewer: pending}
  name: pending-service
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: pending
      uid: "70c4c7b4-06c4-4345-955c-599bb51f4f08"
  uid: "1b80582e-fa4f-4f31-961c-f6500bd0939a"
spec:
  clusterIP: "10.96.207.137"
  clusterIPs: ["10.96.207.137"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: pending-deployment, viewer: pending}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-running\nprefix: /tensorboard/running/\nrewrite: /tensorboard/running/\nservice: running-service"
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {app: viewer, viewer: running}
  name: running-service
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: running
      uid: bccaec25-d253-4b9b-90ff-5381c8b708dd
  uid: "0026663c-5278-46a3-8a92-4c3c75c59db3"
spec:
  clusterIP: "10.96.25.87"
  clusterIPs: ["10.96.25.87"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: running-deployment, viewer: running}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    getambassador.io/config: "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-stopped\nprefix: /tensorboard/stopped/\nrewrite: /tensorboard/stopped/\nservice: stopped-service"
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {app: viewer, viewer: stopped}
  name: stopped-service
  namespace: viewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Viewer
      name: stopped
      uid: a51899bb-d446-4c87-9bec-365c560b639d
  uid: "355d41bf-a813-4220-b310-62902f59e63b"
spec:
  clusterIP: "10.96.86.69"
  clusterIPs: ["10.96.86.69"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 6006}]
  selector: {app: viewer, deployment: stopped-deployment, viewer: stopped}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
