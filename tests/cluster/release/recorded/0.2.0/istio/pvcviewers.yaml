# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: adopted
  namespace: pvcviewers
  uid: "50c6d9aa-9eb8-4567-a130-a9d4a8041d0d"
spec:
  networking: {basePrefix: /pvcviewers, targetPort: 8080}
  podSpec:
    containers: [{image: "files:1", name: main}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  pvc: data
  rwoScheduling: true
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: 'berth would change the pod template of Deployment "pvcviewer-adopted" (spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution, spec.containers[0].readinessProbe), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  observedGeneration: 1
  ready: true
  url: /pvcviewers/pvcviewers/adopted/
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  annotations: {berth.dev/rwo-node: n1}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: custom
  namespace: pvcviewers
  uid: d2ad7288-600a-4bcf-aa68-54971fe636cc
spec:
  networking: {basePrefix: /files, rewrite: /, targetPort: web, timeout: "30s"}
  podSpec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {preference: {matchExpressions: [{key: pool, operator: Exists}]}, weight: 1}
          - {preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}, weight: 100}
    containers:
      - {image: "files:1", name: main, ports: [{containerPort: 8080, name: web}], resources: {limits: {cpu: 0.5}}}
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  pvc: data
  rwoScheduling: true
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:08Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
  observedGeneration: 1
  ready: true
  url: /files/pvcviewers/custom/
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  annotations: {berth.dev/refresh: "2", berth.dev/rwo-node: n1}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: running
  namespace: pvcviewers
  uid: "022047dd-209c-4563-8592-831e2e063c11"
spec:
  networking: {basePrefix: /pvcviewers, targetPort: 8080}
  podSpec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}, weight: 100}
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
  rwoScheduling: true
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:13Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      reason: Created
      status: "True"
      type: Routed
  observedGeneration: 1
  ready: true
  url: /pvcviewers/pvcviewers/running/
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: stopped
  namespace: pvcviewers
  uid: f127b8c2-cf7c-4d3a-bbb6-24803bbcf013
spec:
  networking: {enabled: false}
  podSpec:
    containers:
      - env:
          - {name: FB_ADDRESS, value: "0.0.0.0"}
          - {name: FB_PORT, value: "8080"}
          - {name: FB_DATABASE, value: /tmp/filebrowser.db}
          - {name: FB_NOAUTH, value: "true"}
          - {name: FB_BASEURL, value: /pvcviewers/stopped/}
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
    - lastTransitionTime: "2027-01-01T08:41:11Z"
      message: "it is scaled to zero"
      reason: Stopped
      status: "False"
      type: Ready
  observedGeneration: 1
  ready: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"ad8cd1f4b960cf80","rendered":"f332d0d6c7295c11","stored":"5a9fdfe60386a70c","adopted":1,"generation":2,"labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  labels:
    app.kubernetes.io/instance: pvcviewer-adopted
    app.kubernetes.io/name: adopted
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-adopted
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: adopted
      uid: "50c6d9aa-9eb8-4567-a130-a9d4a8041d0d"
  uid: e4c20972-0d05-4e8b-bb44-af4f877d2411
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-adopted
      app.kubernetes.io/name: adopted
      app.kubernetes.io/part-of: pvc-viewer
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pvcviewer-adopted
        app.kubernetes.io/name: adopted
        app.kubernetes.io/part-of: pvc-viewer
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}, weight: 100}
      containers:
        - image: "files:1"
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"9c2ca3c33788fdc0","rendered":"bf07d21f033436d8","labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-custom
    app.kubernetes.io/name: custom
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-custom
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: custom
      uid: d2ad7288-600a-4bcf-aa68-54971fe636cc
  uid: "69f4ac6f-4d38-4531-ac01-4d6d077847d9"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: pvcviewer-custom
      app.kubernetes.io/name: custom
      app.kubernetes.io/part-of: pvc-viewer
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: pvcviewer-custom
        app.kubernetes.io/name: custom
        app.kubernetes.io/part-of: pvc-viewer
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {preference: {matchExpressions: [{key: pool, operator: Exists}]}, weight: 1}
            - {preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}, weight: 100}
      containers:
        - image: "files:1"
          imagePullPolicy: IfNotPresent
          name: main
          ports: [{containerPort: 8080, name: web, protocol: TCP}]
          readinessProbe:
            failureThreshold: 10
            periodSeconds: 1
            successThreshold: 1
            tcpSocket: {port: 8080}
            timeoutSeconds: 1
          resources: {limits: {cpu: "500m"}}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3e9dd11fe5aa4200","refresh":"cc11310c456c3690","rendered":"3f20baed6b4cd1af","generation":2,"labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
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
      uid: "022047dd-209c-4563-8592-831e2e063c11"
  uid: "0f830a47-0c9b-4132-b846-56b509e6af92"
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
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {preference: {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}, weight: 100}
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
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"d26e1692d480d4f9","rendered":"0d6b6a58dfaeb1e4","labels":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"],"own":["app.kubernetes.io/instance","app.kubernetes.io/name","app.kubernetes.io/part-of"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  labels:
    app.kubernetes.io/instance: pvcviewer-stopped
    app.kubernetes.io/name: stopped
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-stopped
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: stopped
      uid: f127b8c2-cf7c-4d3a-bbb6-24803bbcf013
  uid: "3d6f464e-47d3-4f63-8cc2-986e2ec68ef3"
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
            - {name: FB_BASEURL, value: /pvcviewers/stopped/}
          image: "filebrowser/filebrowser:latest"
          imagePullPolicy: Always
          name: pvcviewer
          ports: [{containerPort: 8080, protocol: TCP}]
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
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  name: data
  namespace: pvcviewers
  uid: "456559e7-ebd3-460b-a5b9-15b6fa2cdcf3"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels:
    app.kubernetes.io/instance: pvcviewer-adopted
    app.kubernetes.io/name: adopted
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-adopted
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: adopted
      uid: "50c6d9aa-9eb8-4567-a130-a9d4a8041d0d"
  uid: acd43740-7e90-459a-8304-17306d8d6682
spec:
  clusterIP: "10.96.61.26"
  clusterIPs: ["10.96.61.26"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  selector:
    app.kubernetes.io/instance: pvcviewer-adopted
    app.kubernetes.io/name: adopted
    app.kubernetes.io/part-of: pvc-viewer
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels:
    app.kubernetes.io/instance: pvcviewer-custom
    app.kubernetes.io/name: custom
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-custom
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: custom
      uid: d2ad7288-600a-4bcf-aa68-54971fe636cc
  uid: "1ba6d660-4b25-4c75-8927-ef1e9c0f99d0"
spec:
  clusterIP: "10.96.3.108"
  clusterIPs: ["10.96.3.108"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http, port: 80, protocol: TCP, targetPort: web}]
  selector:
    app.kubernetes.io/instance: pvcviewer-custom
    app.kubernetes.io/name: custom
    app.kubernetes.io/part-of: pvc-viewer
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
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
      uid: "022047dd-209c-4563-8592-831e2e063c11"
  uid: c7c804ff-8f39-4e18-891b-4d9ce16789a9
spec:
  clusterIP: "10.96.139.4"
  clusterIPs: ["10.96.139.4"]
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
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-adopted
    app.kubernetes.io/name: adopted
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-adopted
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: adopted
      uid: "50c6d9aa-9eb8-4567-a130-a9d4a8041d0d"
  uid: f03cb582-f804-4102-8dea-a0d4c0573e71
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - match: [{uri: {prefix: /pvcviewers/pvcviewers/adopted/}}]
      rewrite: {uri: /pvcviewers/pvcviewers/adopted/}
      route: [{destination: {host: pvcviewer-adopted.pvcviewers.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: pvcviewer-custom
    app.kubernetes.io/name: custom
    app.kubernetes.io/part-of: pvc-viewer
  name: pvcviewer-custom
  namespace: pvcviewers
  ownerReferences:
    - apiVersion: kubeflow.org/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: PVCViewer
      name: custom
      uid: d2ad7288-600a-4bcf-aa68-54971fe636cc
  uid: "6cdb57a3-4764-44aa-b5e4-bf06a41669ba"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - match: [{uri: {prefix: /files/pvcviewers/custom/}}]
      rewrite: {uri: /}
      route: [{destination: {host: pvcviewer-custom.pvcviewers.svc.cluster.local, port: {number: 80}}}]
      timeout: "30s"
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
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
      uid: "022047dd-209c-4563-8592-831e2e063c11"
  uid: a1ea44c5-c7b2-487b-a41c-8406cf64a431
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - match: [{uri: {prefix: /pvcviewers/pvcviewers/running/}}]
      rewrite: {uri: /pvcviewers/pvcviewers/running/}
      route: [{destination: {host: pvcviewer-running.pvcviewers.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: holder
  namespace: pvcviewers
  uid: "04bab474-87bb-4234-ac75-16c1c074b5f5"
spec:
  automountServiceAccountToken: false
  containers:
    - image: "holder:1"
      imagePullPolicy: IfNotPresent
      name: holder
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: n1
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
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {phase: Pending, qosClass: BestEffort}
