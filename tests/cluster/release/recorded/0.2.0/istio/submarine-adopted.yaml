# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  annotations: {berth.dev/refresh: "1"}
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: platform
  namespace: submarine-adopted
  uid: c1695600-b113-4c7b-bc14-83b4a97a7113
spec:
  database: {storageSize: "20Gi"}
  minio: {enabled: true, image: "minio:2023", storageSize: "10Gi"}
  mlflow: {enabled: true, storageSize: "10Gi"}
  server: {env: [{name: OLD, value: "1"}], replicas: 1}
  tensorboard: {enabled: false, storageSize: "10Gi"}
  version: "0.8.0"
status:
  availableDatabaseReplicas: 1
  availableServerReplicas: 1
  conditions:
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: DatabaseReady}
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: ServerReady}
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: MlflowReady}
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: MinioReady}
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: AgentReady}
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "spec.database.storageSize is not in effect: the claim has 10Gi. berth acts on it when it next changes, or when the annotation berth.dev/refresh gets a new value; spec.tensorboard.enabled is not in effect: the component still runs. berth acts on it when it next changes, or when the annotation berth.dev/refresh gets a new value; spec.minio.image is not in effect: MinIO runs the image that it was created with. berth acts on it when it next changes, or when the annotation berth.dev/refresh gets a new value"
      reason: NotInEffect
      status: "True"
      type: SpecDiffers
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: 'berth would change the pod template of StatefulSet "submarine-database" (metadata.annotations, spec.containers[0].image, spec.containers[0].env, spec.containers[0].ports and 3 more) and the pod template of Deployment "submarine-server" (spec.containers[0].env, spec.containers[0].image, spec.containers[0].ports, spec.containers[0].readinessProbe and 3 more) and the pod template of Deployment "submarine-tensorboard" (spec.containers[0].image, spec.containers[0].name, spec.containers[0].command, spec.containers[0].ports and 3 more) and the pod template of Deployment "submarine-mlflow" (spec.containers[0].image, spec.containers[0].name, spec.containers[0].env, spec.containers[0].ports and 5 more) and the pod template of Deployment "submarine-minio" (metadata.annotations, spec.containers[0].name, spec.containers[0].args, spec.containers[0].env and 4 more) and the pod template of Deployment "submarine-agent" (spec.containers[0].image, spec.containers[0].name, spec.containers[0].env, spec.containers[0].livenessProbe and 2 more), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  observedGeneration: 1
  submarineState: {state: RUNNING}
  url: /
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3f126a1145f0675f","refresh":"391552c099c101b1","rendered":"2eab43d10a59462c","stored":"bc8c801eaffb0491","adopted":1,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: submarine-database
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "601fed11-5789-4b59-b895-a5a4db676ee2"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-database}}
  serviceName: submarine-database
  template:
    metadata: {labels: {app: submarine-database}}
    spec:
      containers:
        - image: "database:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-database
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-database-pvc}}]
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"590584b74fdd47d2","refresh":"391552c099c101b1","rendered":"456b2f39ac36c34b","stored":"38846514a826038e","adopted":1,"generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: submarine-agent
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "8cdab516-b076-407a-ac60-2e174b8ecf59"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-agent}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: submarine-agent}}
    spec:
      containers:
        - image: "agent:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-agent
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
    berth.dev/held: "701f18e1b0baeab9/391552c099c101b1"
    berth.dev/template: '{"v":1,"inputs":"a395f4cc4cfe5aca","refresh":"391552c099c101b1","rendered":"099c73a2a188bfd5","stored":"f6059ccb9b858417","adopted":1,"generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: submarine-minio
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: cb2c445a-d5fe-4026-9add-c8363824570d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-minio}}
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: submarine-minio}}
    spec:
      containers:
        - image: "minio:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-minio
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-minio-pvc}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "18d10c7d2b4b04aa/391552c099c101b1"
    berth.dev/template: '{"v":1,"inputs":"cd7e9e389e32d4d5","refresh":"391552c099c101b1","rendered":"d612fc85cb03d129","stored":"7db9249436d44a08","adopted":1,"generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: submarine-mlflow
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: cca98e5d-c260-4323-8c46-f4dba5aaa299
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-mlflow}}
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: submarine-mlflow}}
    spec:
      containers:
        - image: "mlflow:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-mlflow
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      initContainers:
        - command: [sh, "-c", "the old script"]
          image: minio/mc
          imagePullPolicy: Always
          name: bucket
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-mlflow-pvc}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"76394c6b06b23070","refresh":"391552c099c101b1","rendered":"a4344f1b0b72e557","stored":"726848871643b83f","adopted":1,"generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: submarine-server
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "28cd2b82-3ac1-4d2a-89d8-c8c1e675c09d"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-server}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: submarine-server}}
    spec:
      containers:
        - env: [{name: OLD, value: "1"}]
          image: "server:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-server
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      initContainers:
        - command: [sh, "-c", "the old script"]
          image: minio/mc
          imagePullPolicy: Always
          name: bucket
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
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
    berth.dev/held: "076de6e730df0b4c/391552c099c101b1"
    berth.dev/template: '{"v":1,"inputs":"604904f19f47bbc1","refresh":"391552c099c101b1","rendered":"ff138a8e8b15fb6c","stored":"4ef2be168b44e884","adopted":1,"generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: submarine-tensorboard
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "58c11c26-1ab7-47f6-9d2d-8c59aeb76dd1"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-tensorboard}}
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: submarine-tensorboard}}
    spec:
      containers:
        - image: "tensorboard:2021"
          imagePullPolicy: IfNotPresent
          name: submarine-tensorboard
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-tensorboard-pvc}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: f9f5257c51921876/391552c099c101b1}
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-database-pvc
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "76d7ade1-bee4-48a4-82bc-42cdc7ed3c9a"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "059acfb854883fc1/391552c099c101b1"}
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-minio-pvc
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "3eb8337f-9f54-407b-ae19-32ebf7c91d9f"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "059acfb854883fc1/391552c099c101b1"}
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-mlflow-pvc
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: ce7876b5-e804-496d-98ef-93b141c02c33
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "059acfb854883fc1/391552c099c101b1"}
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-tensorboard-pvc
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "94e02e7f-acb7-4870-b56c-9f592fb1db9f"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
data: {MYSQL_ROOT_PASSWORD: "cGFzc3dvcmQ="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-database-secret
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "99f606a3-7b2e-4b9d-9dcc-387e0922b266"
type: Opaque
---
apiVersion: v1
data: {MINIO_ACCESS_KEY: "cm90YXRlZC1hY2Nlc3M=", MINIO_SECRET_KEY: "cm90YXRlZC1zZWNyZXQ="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-minio-secret
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: fc657ec9-85b0-4295-b5bb-eda964193d07
type: Opaque
---
apiVersion: v1
data:
  RCLONE_CONFIG_S3_ACCESS_KEY_ID: "cm90YXRlZC1hY2Nlc3M="
  RCLONE_CONFIG_S3_ENDPOINT: "aHR0cDovL3N1Ym1hcmluZS1taW5pby1zZXJ2aWNlOjkwMDA="
  RCLONE_CONFIG_S3_ENV_AUTH: "ZmFsc2U="
  RCLONE_CONFIG_S3_PROVIDER: "bWluaW8="
  RCLONE_CONFIG_S3_SECRET_ACCESS_KEY: "cm90YXRlZC1zZWNyZXQ="
  RCLONE_CONFIG_S3_TYPE: "czM="
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-serve-secret
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "0f291724-8618-4c8e-b6a1-891b30e4fcea"
type: Opaque
---
apiVersion: v1
data: {SUBMARINE_AUTH_DEFAULT_SECRET: "dnBkR2o4RFZ3TkQ2bGZjUWU5Q3Q2Ymg1SDkwRGltM3I="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-server-secret
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: e910b0d5-a01e-41bd-81ef-6414ca77ec7d
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-database
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "17bf09b8-8b14-4c7a-b599-03200bfa03a6"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: submarine-database, port: 3306, protocol: TCP, targetPort: 3306}]
  selector: {app: submarine-database}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-minio-service
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "7433ff00-c61f-4c39-a9a2-f7cea978d647"
spec:
  clusterIP: "10.96.189.29"
  clusterIPs: ["10.96.189.29"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 9000, protocol: TCP, targetPort: 9000}]
  selector: {app: submarine-minio}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-mlflow-service
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "3a256334-0c55-4e65-a695-7cc1d77abf3f"
spec:
  clusterIP: "10.96.132.72"
  clusterIPs: ["10.96.132.72"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 5000, protocol: TCP, targetPort: 5000}]
  selector: {app: submarine-mlflow}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  labels: {app: submarine-server}
  name: submarine-server
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "2135e041-0bfe-415d-87a0-80f0382d00e6"
spec:
  clusterIP: "10.96.76.78"
  clusterIPs: ["10.96.76.78"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 8080, protocol: TCP, targetPort: 8080}]
  selector: {app: submarine-server}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-tensorboard-service
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "234dd61e-63ef-4df3-a5da-7c66336fa58b"
spec:
  clusterIP: "10.96.28.141"
  clusterIPs: ["10.96.28.141"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 8080, protocol: TCP, targetPort: 6006}]
  selector: {app: submarine-tensorboard}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  name: submarine-virtual-service
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: ea4c5c03-cc97-490c-8c25-5e8d2d847e2f
spec:
  gateways: [berth-system/submarine-gateway]
  hosts: ["*"]
  http:
    - match: [{uri: {prefix: /tensorboard}}]
      route: [{destination: {host: submarine-tensorboard-service, port: {number: 8080}}}]
    - match: [{uri: {prefix: /mlflow}}]
      route: [{destination: {host: submarine-mlflow-service, port: {number: 5000}}}]
    - {match: [{uri: {prefix: /minio}}], route: [{destination: {host: submarine-minio-service, port: {number: 9000}}}]}
    - {route: [{destination: {host: submarine-server, port: {number: 8080}}}]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  name: submarine-server
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "5ec49f91-3c76-43a6-bda8-22730e332630"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  name: submarine-storage
  namespace: submarine-adopted
  uid: "5ad016f9-0cb6-4ae6-a7c8-73e942d323cd"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-observer
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "8bc40132-a7e8-4a5a-8bfc-0df6642d9d8e"
rules:
  - apiGroups: [kubeflow.org]
    resources:
      - tfjobs
      - tfjobs/status
      - pytorchjobs
      - pytorchjobs/status
      - xgboostjobs
      - xgboostjobs/status
      - notebooks
      - notebooks/status
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods, pods/log, services, persistentvolumeclaims, events, configmaps]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-server
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: f9c3734f-609e-4b5f-a997-ed0a0c71e6bc
rules:
  - {apiGroups: [submarine.apache.org], resources: [submarines/finalizers], verbs: [update]}
  - apiGroups: [kubeflow.org]
    resources:
      - tfjobs
      - tfjobs/status
      - tfjobs/finalizers
      - pytorchjobs
      - pytorchjobs/status
      - pytorchjobs/finalizers
      - xgboostjobs
      - xgboostjobs/status
      - xgboostjobs/finalizers
      - notebooks
      - notebooks/status
      - notebooks/finalizers
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
  - apiGroups: [traefik.containo.us]
    resources: [ingressroutes, middlewares]
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
  - apiGroups: [machinelearning.seldon.io]
    resources: [seldondeployments]
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
  - apiGroups: [networking.istio.io]
    resources: [virtualservices]
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
  - apiGroups: [""]
    resources: [pods, pods/log, services, persistentvolumeclaims, events, configmaps]
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
  - apiGroups: [apps]
    resources: [deployments, deployments/status]
    verbs: [get, list, watch, create, delete, deletecollection, patch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-observer
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: "24b90909-1319-41b6-83cb-3f808e09f013"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-observer}
subjects: [{kind: ServiceAccount, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: submarine-server
  namespace: submarine-adopted
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: c1695600-b113-4c7b-bc14-83b4a97a7113
  uid: c9a54a0b-d56d-4d39-a9cd-19da4bf74945
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-server}
subjects: [{kind: ServiceAccount, name: submarine-server}]
