# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: platform
  namespace: submarine
  uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
spec:
  database: {storageSize: "1Gi"}
  minio: {enabled: true, storageSize: "10Gi"}
  mlflow: {enabled: false, storageSize: "10Gi"}
  server: {replicas: 1}
  tensorboard: {enabled: true, storageSize: "10Gi"}
  version: "0.8.0"
  virtualservice: {hosts: [submarine.example]}
status:
  availableDatabaseReplicas: 1
  availableServerReplicas: 1
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: DatabaseReady}
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: ServerReady}
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: TensorboardReady}
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: MinioReady}
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", reason: Running, status: "True", type: AgentReady}
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
  observedGeneration: 1
  submarineState: {state: RUNNING}
  url: submarine.example/
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3f126a1145f0675f","rendered":"2eab43d10a59462c","labels":["app"],"annotations":["sidecar.istio.io/inject"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-database
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: b9373f3d-9a6e-4105-92f1-a1de562505a9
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
          image: "apache/submarine:database-0.8.0"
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
    berth.dev/template: '{"v":1,"inputs":"590584b74fdd47d2","rendered":"139ed1da49827b8e","labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-agent
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: a11e2d9c-33a4-41e7-bee5-980737b9ce04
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
            - {name: SUBMARINE_UID, value: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"}
          image: "apache/submarine:agent-0.8.0"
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-minio
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "4c111b41-d44b-4540-ab20-cf1b9aab8962"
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
    berth.dev/template: '{"v":1,"inputs":"82ed16eae59c3ce9","rendered":"d949805acc9c74fb","labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-server
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: e11e1def-2470-46db-926e-585b437d23fe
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
        - env:
            - {name: SUBMARINE_SERVER_PORT, value: "8080"}
            - {name: SUBMARINE_SERVER_PORT_8080_TCP, value: "8080"}
            - {name: K8S_APISERVER_URL, value: kubernetes.default.svc}
            - name: SUBMARINE_S3_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}
            - name: SUBMARINE_S3_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}
            - {name: SUBMARINE_SERVER_DNS_NAME, value: submarine-server.submarine}
            - {name: ENV_NAMESPACE, value: submarine}
            - {name: SUBMARINE_APIVERSION, value: submarine.apache.org/v1}
            - {name: SUBMARINE_KIND, value: Submarine}
            - {name: SUBMARINE_NAME, value: platform}
            - {name: SUBMARINE_UID, value: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"}
            - {name: SUBMARINE_ISTIO_SELDON_GATEWAY, value: berth-system/seldon-gateway}
            - {name: SUBMARINE_ISTIO_SUBMARINE_GATEWAY, value: berth-system/submarine-gateway}
            - name: SUBMARINE_AUTH_DEFAULT_SECRET
              valueFrom: {secretKeyRef: {key: SUBMARINE_AUTH_DEFAULT_SECRET, name: submarine-server-secret}}
          image: "apache/submarine:server-0.8.0"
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
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"604904f19f47bbc1","rendered":"ff138a8e8b15fb6c","labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-tensorboard
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: e0406e27-a3ab-4122-8073-bef2dd718083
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
        - command: [tensorboard, "--logdir=/logs", "--path_prefix=/tensorboard"]
          image: "tensorflow/tensorflow:1.11.0"
          imagePullPolicy: IfNotPresent
          name: submarine-tensorboard-container
          ports: [{containerPort: 6006, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket: {port: 6006}
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /logs, name: volume, subPath: submarine-tensorboard}]
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-tensorboard-pvc}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no"}
  creationTimestamp: "2027-01-01T08:41:32Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-database-pvc
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "25b80e72-5607-494a-be0e-d9acff6d1833"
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-minio-pvc
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: d553e47a-2a89-474b-a4b6-594b473089d1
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-tensorboard-pvc
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "582f3f55-8fc2-48c9-a050-5d93d7a4e3d5"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
data: {MYSQL_ROOT_PASSWORD: "NUhMUGgzQXdRMmt1ZkZFUzdMTU96czIzaGtLdDdVOGw="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-database-secret
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "77ceb9d4-0273-46e7-9d09-f993db2d2d47"
type: Opaque
---
apiVersion: v1
data: {MINIO_ACCESS_KEY: c3VibWFyaW5lX21pbmlv, MINIO_SECRET_KEY: c3VibWFyaW5lX21pbmlv}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-minio-secret
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: ebd2c78e-bd1c-4ee8-99c1-066d8b8fcfcb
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-serve-secret
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "1598cad3-40a0-4162-90f0-259f28027386"
type: Opaque
---
apiVersion: v1
data: {SUBMARINE_AUTH_DEFAULT_SECRET: "VlNMQTd3eDZMcjJ0UjFQWjBLR3pNZTduODd3WDF0ZVE="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-server-secret
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "3e5250af-eba3-445a-8139-e8c386fa1df3"
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-database
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: a26afa2e-c9fc-478f-972e-3cba51bceed6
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-minio-service
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "2a7888be-df26-4095-baba-47bbe67ed371"
spec:
  clusterIP: "10.96.167.231"
  clusterIPs: ["10.96.167.231"]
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels: {app: submarine-server}
  name: submarine-server
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "45ae3027-8bac-4cc4-a272-ff225a025ebc"
spec:
  clusterIP: "10.96.184.160"
  clusterIPs: ["10.96.184.160"]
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-tensorboard-service
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: b52189aa-ceb8-44df-9ef3-f3f1a179b8b4
spec:
  clusterIP: "10.96.210.172"
  clusterIPs: ["10.96.210.172"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 8080, protocol: TCP, targetPort: 6006}]
  selector: {app: submarine-tensorboard}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: submarine-virtual-service
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "9b86b219-9851-46a3-9c1c-bbdeeddc9ce6"
spec:
  hostnames: [submarine.example]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: submarine-gateway, namespace: berth-system}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: submarine-tensorboard-service, port: 8080, weight: 1}]
      filters: [{extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /tensorboard}}]
      timeouts: {request: "0s"}
    - backendRefs: [{group: "", kind: Service, name: submarine-minio-service, port: 9000, weight: 1}]
      filters: [{extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /minio}}]
      timeouts: {request: "0s"}
    - backendRefs: [{group: "", kind: Service, name: submarine-server, port: 8080, weight: 1}]
      filters: [{extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /}}]
      timeouts: {request: "0s"}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-server
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "43faf1d0-55ca-4062-a08a-3455f655c2a2"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-storage
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: b5aa2ad2-2e91-45f0-a73d-ad82c4258b1a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-observer
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: "90a42c3d-5730-4f5c-a16c-a54f0727dc54"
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-server
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: dcf30ae7-06f0-414b-99cf-1833671e5ace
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-observer
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: d174d923-dc10-4d1f-8dc6-4c3bbf6d25fd
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-observer}
subjects: [{kind: ServiceAccount, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: submarine-server
  namespace: submarine
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "10f85e29-c890-488b-8f54-cc2d7ce6cb45"
  uid: fcdeda61-8a15-4e2f-8520-678b2740c241
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-server}
subjects: [{kind: ServiceAccount, name: submarine-server}]
