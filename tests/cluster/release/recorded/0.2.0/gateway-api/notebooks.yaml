# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations:
    notebooks.kubeflow.org/http-headers-request-set: '{"X-Root-Path": "/notebook/notebooks/running/"}'
    notebooks.kubeflow.org/http-rewrite-uri: /
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: running
  namespace: notebooks
  uid: "9fda22bd-2cfd-4993-975b-0be89fb91df8"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:34Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/running/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {kubeflow-resource-stopped: "2026-01-01T00:00:00Z"}
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: stopped
  namespace: notebooks
  uid: d329b036-82c6-4c74-9e42-9ff0945a55c6
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "it is stopped; remove the annotation kubeflow-resource-stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "no gateway has reported on the route yet"
      status: Unknown
      type: Routed
  containerState: {}
  observedGeneration: 1
  readyReplicas: 0
  url: /notebook/notebooks/stopped/
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"bd859acdb3207539","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "9fda22bd-2cfd-4993-975b-0be89fb91df8"
  uid: ffda04ee-f151-41fc-b260-232040096aee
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
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/running}]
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
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"966454255fe5f3d5","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: d329b036-82c6-4c74-9e42-9ff0945a55c6
  uid: "0de84d35-71b7-40fd-a26c-a520d412fa0a"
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
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/stopped}]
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
status: {availableReplicas: 0, observedGeneration: 1, replicas: 0}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "9fda22bd-2cfd-4993-975b-0be89fb91df8"
  uid: ae79d4d1-8317-4eae-9e6c-7153a8d6a4d2
spec:
  clusterIP: "10.96.209.243"
  clusterIPs: ["10.96.209.243"]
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  name: stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: d329b036-82c6-4c74-9e42-9ff0945a55c6
  uid: d30c8ccd-bbbf-47e5-b3de-c71ae170a858
spec:
  clusterIP: "10.96.29.32"
  clusterIPs: ["10.96.29.32"]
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: notebook-notebooks-running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "9fda22bd-2cfd-4993-975b-0be89fb91df8"
  uid: c9538621-823e-4e49-b77c-76af731614d1
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: running, port: 80, weight: 1}]
      filters:
        - {extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}
        - requestHeaderModifier: {set: [{name: X-Root-Path, value: /notebook/notebooks/running/}]}
          type: RequestHeaderModifier
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: /, type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /notebook/notebooks/running/}}]
      timeouts: {request: "0s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: notebook-notebooks-stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: d329b036-82c6-4c74-9e42-9ff0945a55c6
  uid: "0e73a764-e6e7-45e3-af54-331ecd358312"
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: stopped, port: 80, weight: 1}]
      filters: [{extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}]
      matches: [{path: {type: PathPrefix, value: /notebook/notebooks/stopped/}}]
      timeouts: {request: "0s"}
