# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 2
  name: platform
  namespace: submarine-pending
  uid: bac0962b-f3d1-42ed-abd3-de793276c584
spec:
  database: {storageSize: "1Gi"}
  minio: {enabled: true, storageSize: "10Gi"}
  mlflow: {enabled: true, storageSize: "10Gi"}
  server: {replicas: 2}
  tensorboard: {enabled: false, storageSize: "10Gi"}
  version: "0.8.0"
  virtualservice: {hosts: [pending.example]}
status:
  availableDatabaseReplicas: 1
  availableServerReplicas: 2
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: DatabaseReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: ServerReady}
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: MlflowReady}
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: MinioReady}
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: AgentReady}
    - lastTransitionTime: "2027-01-01T08:41:00Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: 'berth would change the pod template of StatefulSet "submarine-database" (spec.containers[0].image) and the pod template of Deployment "submarine-server" (spec.containers[0].image) and the pod template of Deployment "submarine-mlflow" (spec.containers[0].image) and the pod template of Deployment "submarine-agent" (spec.containers[0].image), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  observedGeneration: 2
  submarineState: {state: RUNNING}
  url: pending.example/
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3f126a1145f0675f","rendered":"e66ccf2e2621f0f0","labels":["app"],"annotations":["sidecar.istio.io/inject"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: submarine-database
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: e85a7d1e-2235-4198-a8ee-3170c701b114
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-database}}
  serviceName: submarine-database
  template:
    metadata: {annotations: {sidecar.istio.io/inject: "false"}, labels: {app: submarine-database}}
    spec:
      containers:
        - env:
            - name: MYSQL_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {key: MYSQL_ROOT_PASSWORD, name: submarine-database-secret}}
          image: "mirror.example/submarine:database-0.8.0"
          imagePullPolicy: IfNotPresent
          name: submarine-database
          ports: [{containerPort: 3306, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket: {port: 3306}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /var/lib/mysql, name: volume, subPath: submarine-database}]
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-database-pvc}}]
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"590584b74fdd47d2","rendered":"6a7f500698336a7a","labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: submarine-agent
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "826b3a3d-e4d5-4e26-8d36-072f09da7d32"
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
        - env:
            - name: JDBC_URL
              value: "jdbc:mysql://submarine-database:3306/submarine?useUnicode=true&characterEncoding=UTF-8&autoReconnect=true&allowMultiQueries=true&failOverReadOnly=false&zeroDateTimeBehavior=convertToNull&useSSL=false&serverTimezone=UTC&useTimezone=true&useLegacyDatetimeCode=true"
            - {name: SUBMARINE_UID, value: bac0962b-f3d1-42ed-abd3-de793276c584}
          image: "mirror.example/submarine:agent-0.8.0"
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet: {path: /health, port: 8080, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: submarine-server
          ports: [{containerPort: 8080, protocol: TCP}]
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-server
      serviceAccountName: submarine-server
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"604904f19f47bbc1","rendered":"e70f89d29ff529cd","labels":["app"],"annotations":["sidecar.istio.io/inject"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: submarine-minio
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: af6ed036-e7c3-42e0-9c99-49952239d6ee
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-minio}}
  strategy: {type: Recreate}
  template:
    metadata: {annotations: {sidecar.istio.io/inject: "false"}, labels: {app: submarine-minio}}
    spec:
      containers:
        - args: [server, /data]
          env:
            - {name: MINIO_ACCESS_KEY, valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}}
            - {name: MINIO_SECRET_KEY, valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}}
          image: "quay.io/minio/minio:RELEASE.2021-02-14T04-01-33Z"
          imagePullPolicy: IfNotPresent
          name: submarine-minio-container
          ports: [{containerPort: 9000, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket: {port: 9000}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /data, name: volume, subPath: submarine-minio}]
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-minio-pvc}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"cd7e9e389e32d4d5","rendered":"44cbbdb2c1b167b0","labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: submarine-mlflow
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "1761e07c-6190-4729-8fb6-fb14efa86bbe"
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
        - env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}
          image: "mirror.example/submarine:mlflow-0.8.0"
          imagePullPolicy: IfNotPresent
          name: submarine-mlflow-container
          ports: [{containerPort: 5000, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            initialDelaySeconds: 60
            periodSeconds: 10
            successThreshold: 1
            tcpSocket: {port: 5000}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /logs, name: volume, subPath: submarine-mlflow}]
      dnsPolicy: ClusterFirst
      initContainers:
        - command: [sh, "-c", "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done"]
          image: "busybox:1.28"
          imagePullPolicy: IfNotPresent
          name: check-database-connection
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - command:
            - /bin/bash
            - "-c"
            - "for _ in {1..80}; do\n  if mc --config-dir /tmp/.mc alias set minio http://submarine-minio-service:9000 \"$MINIO_ACCESS_KEY\" \"$MINIO_SECRET_KEY\"; then\n    exec mc --config-dir /tmp/.mc mb --ignore-existing \"minio/$1\"\n  fi\n  sleep 15\ndone\nexit 1\n"
            - create-bucket
            - mlflow
          env:
            - {name: MINIO_ACCESS_KEY, valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}}
            - {name: MINIO_SECRET_KEY, valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}}
          image: "quay.io/minio/mc:RELEASE.2025-04-16T18-13-26Z"
          imagePullPolicy: IfNotPresent
          name: submarine-mlflow-initcontainer
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /tmp/.mc, name: mc-config-vol}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes:
        - {name: volume, persistentVolumeClaim: {claimName: submarine-mlflow-pvc}}
        - {emptyDir: {}, name: mc-config-vol}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"82ed16eae59c3ce9","rendered":"23f7db0a41aabfdf","generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 2
  name: submarine-server
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "847fcd98-9911-491d-a0dd-670ff6b3d14b"
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: submarine-server}}
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata: {labels: {app: submarine-server}}
    spec:
      containers:
        - env:
            - {name: SUBMARINE_SERVER_PORT, value: "8080"}
            - {name: SUBMARINE_SERVER_PORT_8080_TCP, value: "8080"}
            - {name: K8S_APISERVER_URL, value: kubernetes.default.svc}
            - name: SUBMARINE_S3_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}
            - name: SUBMARINE_S3_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}
            - {name: SUBMARINE_SERVER_DNS_NAME, value: submarine-server.submarine-pending}
            - {name: ENV_NAMESPACE, value: submarine-pending}
            - {name: SUBMARINE_APIVERSION, value: submarine.apache.org/v1}
            - {name: SUBMARINE_KIND, value: Submarine}
            - {name: SUBMARINE_NAME, value: platform}
            - {name: SUBMARINE_UID, value: bac0962b-f3d1-42ed-abd3-de793276c584}
            - {name: SUBMARINE_ISTIO_SELDON_GATEWAY, value: berth-system/seldon-gateway}
            - {name: SUBMARINE_ISTIO_SUBMARINE_GATEWAY, value: berth-system/submarine-gateway}
            - name: SUBMARINE_AUTH_DEFAULT_SECRET
              valueFrom: {secretKeyRef: {key: SUBMARINE_AUTH_DEFAULT_SECRET, name: submarine-server-secret}}
          image: "mirror.example/submarine:server-0.8.0"
          imagePullPolicy: IfNotPresent
          name: submarine-server
          ports: [{containerPort: 8080, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket: {port: 8080}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      initContainers:
        - command: [sh, "-c", "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done"]
          image: "busybox:1.28"
          imagePullPolicy: IfNotPresent
          name: check-database-connection
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - command:
            - /bin/bash
            - "-c"
            - "for _ in {1..80}; do\n  if mc --config-dir /tmp/.mc alias set minio http://submarine-minio-service:9000 \"$MINIO_ACCESS_KEY\" \"$MINIO_SECRET_KEY\"; then\n    exec mc --config-dir /tmp/.mc mb --ignore-existing \"minio/$1\"\n  fi\n  sleep 15\ndone\nexit 1\n"
            - create-bucket
            - submarine
          env:
            - {name: MINIO_ACCESS_KEY, valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}}
            - {name: MINIO_SECRET_KEY, valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}}
          image: "quay.io/minio/mc:RELEASE.2025-04-16T18-13-26Z"
          imagePullPolicy: IfNotPresent
          name: submarine-server-initcontainer
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /tmp/.mc, name: mc-config-vol}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-server
      serviceAccountName: submarine-server
      terminationGracePeriodSeconds: 30
      volumes: [{emptyDir: {}, name: mc-config-vol}]
status: {availableReplicas: 2, observedGeneration: 2, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no"}
  creationTimestamp: "2027-01-01T08:41:00Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-database-pvc
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: c6956d23-cb7b-44a4-9bf1-3188bafc6d83
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "1Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no"}
  creationTimestamp: "2027-01-01T08:41:00Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-minio-pvc
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "4e0b84ad-da6b-4ebc-bfdf-230cd55dd7e9"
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
  annotations: {berth.dev/held: "no"}
  creationTimestamp: "2027-01-01T08:41:00Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-mlflow-pvc
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "5708127e-3ada-4613-8d5f-26cc8a9559e4"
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
  annotations: {berth.dev/held: "no"}
  creationTimestamp: "2027-01-01T08:41:00Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-tensorboard-pvc
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: e6ef7d9f-6f95-49fe-883d-7259d9c67320
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
data: {MYSQL_ROOT_PASSWORD: "S0NTYk5oeU12eHJsN0NoM3BOMUhoSXhlZ3N1dlNkcFA="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-database-secret
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "056a1d4e-0437-49dc-a66e-4c966a735919"
type: Opaque
---
apiVersion: v1
data: {MINIO_ACCESS_KEY: c3VibWFyaW5lX21pbmlv, MINIO_SECRET_KEY: c3VibWFyaW5lX21pbmlv}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-minio-secret
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "9a9dcfb4-545f-4bee-b451-8689a5902241"
type: Opaque
---
apiVersion: v1
data:
  RCLONE_CONFIG_S3_ACCESS_KEY_ID: c3VibWFyaW5lX21pbmlv
  RCLONE_CONFIG_S3_ENDPOINT: "aHR0cDovL3N1Ym1hcmluZS1taW5pby1zZXJ2aWNlOjkwMDA="
  RCLONE_CONFIG_S3_ENV_AUTH: "ZmFsc2U="
  RCLONE_CONFIG_S3_PROVIDER: "bWluaW8="
  RCLONE_CONFIG_S3_SECRET_ACCESS_KEY: c3VibWFyaW5lX21pbmlv
  RCLONE_CONFIG_S3_TYPE: "czM="
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-serve-secret
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "23e00d4b-74c5-4dd1-a2fa-b7e462fd6f9d"
type: Opaque
---
apiVersion: v1
data: {SUBMARINE_AUTH_DEFAULT_SECRET: "YjZqeGJuVGc5cnFmUHNaWG5xaEhkOGxIU1ZYTkREWlQ="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-server-secret
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "06856048-d071-4d8f-9b41-9051e10573a0"
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-database
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "0591784a-68c2-4001-95c3-e49bfb36c849"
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
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-minio-service
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "7acf008d-9e31-4cb6-850d-17d9ad8d3720"
spec:
  clusterIP: "10.96.42.239"
  clusterIPs: ["10.96.42.239"]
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
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-mlflow-service
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: f225da2f-e585-42f5-a2e0-0e818e53f62d
spec:
  clusterIP: "10.96.157.61"
  clusterIPs: ["10.96.157.61"]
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
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels: {app: submarine-server}
  name: submarine-server
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "34475622-943d-44de-b2dd-faf0fc50a500"
spec:
  clusterIP: "10.96.193.55"
  clusterIPs: ["10.96.193.55"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 8080, protocol: TCP, targetPort: 8080}]
  selector: {app: submarine-server}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 2
  name: submarine-virtual-service
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "560d6b92-4e3a-4241-8e68-2b22b393f672"
spec:
  gateways: [berth-system/submarine-gateway]
  hosts: [pending.example]
  http:
    - match: [{uri: {prefix: /mlflow}}]
      route: [{destination: {host: submarine-mlflow-service, port: {number: 5000}}}]
    - {match: [{uri: {prefix: /minio}}], route: [{destination: {host: submarine-minio-service, port: {number: 9000}}}]}
    - {route: [{destination: {host: submarine-server, port: {number: 8080}}}]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-server
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "2d120ee0-87d7-466f-a1d3-3b337f445967"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-storage
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "2590a281-29c4-429b-bcb8-f725994682a8"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-observer
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "1c863196-11b5-464a-8b3e-92b348f7ea2b"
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
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-server
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: b7f74902-06c7-4a30-9b01-6864d6561bdf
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
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-observer
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "8e7e657b-098a-4f73-976b-1f16e84aac4d"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-observer}
subjects: [{kind: ServiceAccount, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: submarine-server
  namespace: submarine-pending
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: bac0962b-f3d1-42ed-abd3-de793276c584
  uid: "878ad41c-0035-4b6a-876c-cc6598c4a107"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-server}
subjects: [{kind: ServiceAccount, name: submarine-server}]
