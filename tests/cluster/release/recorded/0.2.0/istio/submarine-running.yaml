# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: submarine.apache.org/v1
kind: Submarine
metadata:
  annotations: {berth.dev/refresh: "1", berth.dev/retain-volumes: "true"}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: platform
  namespace: submarine-running
  uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
spec:
  agent: {image: "agent:1"}
  common: {image: {busybox: "busybox:1", mc: "mc:1", pullSecrets: [second, first, third]}}
  database: {image: "database:1", mysqlRootPasswordSecret: root, storageSize: "1Gi"}
  minio: {accessKey: own-access, enabled: true, image: "minio:1", secretKey: own-secret, storageSize: "10Gi"}
  mlflow: {enabled: true, image: "mlflow:1", storageSize: "10Gi"}
  server:
    env:
      - {name: K8S_APISERVER_URL, value: api.example}
      - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    image: "server:1"
    replicas: 2
  tensorboard: {enabled: true, image: "tensorboard:1", storageSize: "10Gi"}
  version: "0.8.0"
  virtualservice: {gateways: [own-gateway], hosts: [running.example]}
status:
  availableDatabaseReplicas: 1
  availableServerReplicas: 2
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:14Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T08:41:14Z", message: "", reason: Running, status: "True", type: DatabaseReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: ServerReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: TensorboardReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: MlflowReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: MinioReady}
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: AgentReady}
    - {lastTransitionTime: "2027-01-01T08:41:06Z", message: "", reason: Retained, status: "True", type: VolumesRetained}
    - lastTransitionTime: "2027-01-01T08:41:06Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
  observedGeneration: 2
  submarineState: {state: RUNNING}
  url: running.example/
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"37d5a0b9aae41b43","refresh":"391552c099c101b1","rendered":"f2c11aad61d29458","generation":2,"labels":["app"],"annotations":["sidecar.istio.io/inject"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: submarine-database
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: fe1eeb41-0413-4bb0-816f-5b9919e66924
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
        - env: [{name: MYSQL_ROOT_PASSWORD, valueFrom: {secretKeyRef: {key: MYSQL_ROOT_PASSWORD, name: root}}}]
          image: "database:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-database-pvc}}]
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"f8c484a988ec4094","refresh":"391552c099c101b1","rendered":"17bb7d60ecb021e0","generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 2
  name: submarine-agent
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: e4d37e0a-1d07-40eb-83c0-b6cfc92fb250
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
            - {name: SUBMARINE_UID, value: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"}
          image: "agent:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-server
      serviceAccountName: submarine-server
      terminationGracePeriodSeconds: 30
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"4c6b132054dbf045","refresh":"391552c099c101b1","rendered":"5e9ab3c396382dc0","generation":2,"labels":["app"],"annotations":["sidecar.istio.io/inject"]}'
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 2
  name: submarine-minio
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: b0aa3cfe-e1c5-4789-9597-84f6ab7d5135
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
          image: "minio:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-minio-pvc}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"d437c43f71c967c0","refresh":"391552c099c101b1","rendered":"6db04c3c8c116fa8","generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 2
  name: submarine-mlflow
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "71c32890-656d-4eeb-a96b-70798d44df0f"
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
          image: "mlflow:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      initContainers:
        - command: [sh, "-c", "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done"]
          image: "busybox:1"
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
          image: "mc:1"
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
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"ee581510be737db6","refresh":"391552c099c101b1","rendered":"513e6eddaab351b8","generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: submarine-server
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "73255bfe-e486-4184-8fdd-e29f3ba92229"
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
            - name: SUBMARINE_S3_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {key: MINIO_ACCESS_KEY, name: submarine-minio-secret}}
            - name: SUBMARINE_S3_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {key: MINIO_SECRET_KEY, name: submarine-minio-secret}}
            - {name: SUBMARINE_SERVER_DNS_NAME, value: submarine-server.submarine-running}
            - {name: ENV_NAMESPACE, value: submarine-running}
            - {name: SUBMARINE_APIVERSION, value: submarine.apache.org/v1}
            - {name: SUBMARINE_KIND, value: Submarine}
            - {name: SUBMARINE_NAME, value: platform}
            - {name: SUBMARINE_UID, value: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"}
            - {name: SUBMARINE_ISTIO_SELDON_GATEWAY, value: berth-system/seldon-gateway}
            - {name: SUBMARINE_ISTIO_SUBMARINE_GATEWAY, value: berth-system/submarine-gateway}
            - name: SUBMARINE_AUTH_DEFAULT_SECRET
              valueFrom: {secretKeyRef: {key: SUBMARINE_AUTH_DEFAULT_SECRET, name: submarine-server-secret}}
            - {name: K8S_APISERVER_URL, value: api.example}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
          image: "server:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      initContainers:
        - command: [sh, "-c", "until nc -z submarine-database 3306; do echo 'waiting for the database'; sleep 10; done"]
          image: "busybox:1"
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
          image: "mc:1"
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
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/held: "no"
    berth.dev/template: '{"v":1,"inputs":"c08dee4c922983ed","refresh":"391552c099c101b1","rendered":"acdf32c52dbc3928","generation":2,"labels":["app"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: submarine-tensorboard
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "979207be-6b99-4f8b-9eb3-74be0e1a5f11"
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
          image: "tensorboard:1"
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
      imagePullSecrets: [{name: second}, {name: first}, {name: third}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: submarine-storage
      serviceAccountName: submarine-storage
      terminationGracePeriodSeconds: 30
      volumes: [{name: volume, persistentVolumeClaim: {claimName: submarine-tensorboard-pvc}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-database-pvc
  namespace: submarine-running
  uid: ab32680c-2ab5-40b0-9fef-3184ac7bdc48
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
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-minio-pvc
  namespace: submarine-running
  uid: "5c53e77c-6677-4711-bf1f-f4d82caa15ba"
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
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-mlflow-pvc
  namespace: submarine-running
  uid: "292240a6-fb46-48a4-9a58-7a0883baa398"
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
  annotations: {berth.dev/held: "no", berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: submarine-tensorboard-pvc
  namespace: submarine-running
  uid: "1bd96073-2e8b-4d49-a1b7-99daf6248a90"
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  storageClassName: submarine-storageclass
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
data: {MYSQL_ROOT_PASSWORD: "dGhlLXVzZXJzLW93bg=="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: root
  namespace: submarine-running
  uid: "8fe180c1-5f5b-414b-8042-ab5516584359"
type: Opaque
---
apiVersion: v1
data: {MINIO_ACCESS_KEY: "b3duLWFjY2Vzcw==", MINIO_SECRET_KEY: "b3duLXNlY3JldA=="}
kind: Secret
metadata:
  annotations: {berth.dev/retained: Submarine}
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-minio-secret
  namespace: submarine-running
  uid: da718b6e-86af-4603-b69f-94bd7307ace4
type: Opaque
---
apiVersion: v1
data:
  RCLONE_CONFIG_S3_ACCESS_KEY_ID: "b3duLWFjY2Vzcw=="
  RCLONE_CONFIG_S3_ENDPOINT: "aHR0cDovL3N1Ym1hcmluZS1taW5pby1zZXJ2aWNlOjkwMDA="
  RCLONE_CONFIG_S3_ENV_AUTH: "ZmFsc2U="
  RCLONE_CONFIG_S3_PROVIDER: "bWluaW8="
  RCLONE_CONFIG_S3_SECRET_ACCESS_KEY: "b3duLXNlY3JldA=="
  RCLONE_CONFIG_S3_TYPE: "czM="
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-serve-secret
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "12850052-4d66-43dc-a278-9fcfe8bd1639"
type: Opaque
---
apiVersion: v1
data: {SUBMARINE_AUTH_DEFAULT_SECRET: "M0Y4RG5vMnczNUNyR1hITUVwcjJkVk44QkdmZFBFaTQ="}
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {berth.dev/managed: "true"}
  name: submarine-server-secret
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: da8ef5a4-2405-49d1-9966-d85688e406a9
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-database
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "23ee1beb-a62b-4c35-baa7-6a469d5c87eb"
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
  creationTimestamp: "2027-01-01T08:41:06Z"
  name: submarine-minio-service
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "7e8505f2-fb84-4c47-9eb8-b70eb2e1f57d"
spec:
  clusterIP: "10.96.51.36"
  clusterIPs: ["10.96.51.36"]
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
  creationTimestamp: "2027-01-01T08:41:06Z"
  name: submarine-mlflow-service
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "971a0a97-d80f-4e73-a478-d5eb99ffb887"
spec:
  clusterIP: "10.96.196.165"
  clusterIPs: ["10.96.196.165"]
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels: {app: submarine-server}
  name: submarine-server
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: c9961f56-b3e5-4316-af35-521d98ff347d
spec:
  clusterIP: "10.96.64.22"
  clusterIPs: ["10.96.64.22"]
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-tensorboard-service
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: b348d03d-a741-4b4d-87e0-4fc2488b00d1
spec:
  clusterIP: "10.96.208.101"
  clusterIPs: ["10.96.208.101"]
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
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  name: submarine-virtual-service
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "50dbc8ce-b771-425e-89f5-0c80e961e121"
spec:
  gateways: [own-gateway]
  hosts: [running.example]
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-server
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "289ed649-da5b-4fc1-a066-0c7e1252450f"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-storage
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "24123819-ef8b-4441-ac55-13085586da8c"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-observer
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: e06ff13a-6fb2-43a8-a4e5-556c7e05eb70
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-server
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: f3bca045-7a61-4e78-950c-889495ff8fb6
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-observer
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: ed501f3f-2454-49da-8da1-10f16c34c261
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-observer}
subjects: [{kind: ServiceAccount, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: submarine-server
  namespace: submarine-running
  ownerReferences:
    - apiVersion: submarine.apache.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Submarine
      name: platform
      uid: "7a665eb5-ddb9-4d48-b088-c2c9ef2ed5b6"
  uid: "417303d3-8796-405e-bdcc-e04c71a47237"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: submarine-server}
subjects: [{kind: ServiceAccount, name: submarine-server}]
