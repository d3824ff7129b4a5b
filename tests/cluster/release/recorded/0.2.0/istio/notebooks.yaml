# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels: {late: "yes"}
  name: adopted
  namespace: notebooks
  uid: d44be061-da11-4de2-9c8b-94e99fab16ef
spec:
  template:
    spec: {containers: [{image: "jupyter:1", name: server, resources: {limits: {cpu: "0.5", memory: "1.2Gi"}}}]}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: 'berth would change the pod template of StatefulSet "adopted" (metadata.labels.late, spec.containers[0].readinessProbe), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/adopted/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: adopted-alike
  namespace: notebooks
  uid: "228f1b4a-731a-4a94-9686-dcda8cd9fe01"
spec:
  template:
    spec: {containers: [{image: "jupyter:1", name: server, resources: {limits: {cpu: "0.5", memory: "1.2Gi"}}}]}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: 'berth would change the pod template of StatefulSet "adopted-alike" (spec.containers[0].readinessProbe), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/adopted-alike/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {kubeflow-resource-stopped: "2026-01-01T00:00:00Z"}
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: adopted-stopped
  namespace: notebooks
  uid: "8f4ddba9-2986-42a6-8a25-57f60a364ef7"
spec:
  template:
    spec: {containers: [{image: "jupyter:1", name: server, resources: {limits: {cpu: "0.5", memory: "1.2Gi"}}}]}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:11Z"
      message: "it is stopped; remove the annotation kubeflow-resource-stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:11Z"
      message: 'berth would change the pod template of StatefulSet "adopted-stopped" (spec.containers[0].env, spec.containers[0].ports, spec.containers[0].readinessProbe, spec.containers[0].resources and 2 more), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  containerState: {}
  observedGeneration: 1
  readyReplicas: 0
  url: /notebook/notebooks/adopted-stopped/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: defaulted
  namespace: notebooks
  uid: "57753b83-00e1-47cd-af51-8b3f45e24a22"
spec:
  template:
    spec:
      containers: [{image: "jupyter:1", name: server}]
      securityContext: {}
      volumes: [{iscsi: {iqn: "iqn.2001-04.com.example:disk", lun: 0, targetPortal: "san.example:3260"}, name: san}]
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:14Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/defaulted/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations: {berth.dev/refresh: "1"}
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: pending
  namespace: notebooks
  uid: "12ce9071-c9ee-416f-b61d-f6893a7bcd51"
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:14Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:00Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: 'berth would change the pod template of StatefulSet "pending" (spec.containers[0].env), and waits so that nothing restarts. The change applies with the next edit or start, or when the annotation berth.dev/refresh gets a new value'
      status: "True"
      type: UpdatePending
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/pending/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  annotations:
    berth.dev/refresh: "2"
    example.com/note: "copied to the pod"
    notebooks.kubeflow.org/http-headers-request-set: '{"X-Root-Path": "/notebook/notebooks/running/"}'
    notebooks.kubeflow.org/http-rewrite-uri: /
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  labels: {team: research}
  name: running
  namespace: notebooks
  uid: "1f88881f-cd64-446e-a29f-0b030165a36f"
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {}, namespaceSelector: {}, topologyKey: zone}
      containers:
        - env:
            - {name: EMPTY, value: ""}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          image: "jupyter:1"
          name: server
          ports: [{containerPort: 8787, hostPort: 0}]
          readinessProbe: {httpGet: {port: 8787}, initialDelaySeconds: 0}
          resources: {limits: {cpu: 2, memory: "2048Mi"}, requests: {cpu: 0.5, memory: "1.2Gi"}}
          stdin: false
          stdinOnce: false
          tty: false
          volumeMounts: [{mountPath: /dev/shm, name: shm, readOnly: false}]
      hostIPC: false
      hostNetwork: false
      hostPID: false
      initContainers:
        - {image: sidecar, name: sidecar, restartPolicy: Always}
        - {image: "setup:latest", name: newest}
        - {image: "setup@sha256:0000000000000000000000000000000000000000000000000000000000000000", name: pinned}
      nodeSelector: {pool: ""}
      serviceAccount: editor
      tolerations: []
      volumes:
        - {emptyDir: {medium: Memory, sizeLimit: "0.5Gi"}, name: shm}
        - {name: bare}
        - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}
        - ephemeral:
            volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}}}
          name: scratch
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:14Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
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
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: stopped
  namespace: notebooks
  uid: ec41dfed-8701-46be-b254-e524aaa9b9d7
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:11Z"
      message: "it is stopped; remove the annotation kubeflow-resource-stopped to start it"
      reason: Stopped
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
  containerState: {}
  observedGeneration: 1
  readyReplicas: 0
  url: /notebook/notebooks/stopped/
---
apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: untouched
  namespace: notebooks
  uid: aee87e03-11b4-4a83-91fd-7bc3d16fb29f
spec: {template: {spec: {containers: [{image: "jupyter:1", name: server}]}}}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:08Z", message: "", status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:05Z"
      message: "the VirtualService exists; Istio reports no acceptance"
      status: "True"
      type: Routed
  containerState: {}
  observedGeneration: 1
  readyReplicas: 1
  url: /notebook/notebooks/untouched/
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"574a2ea859df74c2","rendered":"a63c15813975dfc5","stored":"d74d9d2d6a166b0a","adopted":1,"labels":["notebook-name","statefulset"],"own":["late"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels: {late: "yes"}
  name: adopted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted
      uid: d44be061-da11-4de2-9c8b-94e99fab16ef
  uid: "81fbd73b-6f2e-488a-b43c-10d4b9a0d4ee"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: adopted}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: adopted, statefulset: adopted}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/adopted}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          resources: {limits: {cpu: "500m", memory: "1288490188800m"}}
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
    berth.dev/template: '{"v":1,"inputs":"574a2ea859df74c2","rendered":"1a805c9373e6ca2b","stored":"ee0dfe5311dd54f9","adopted":1,"labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: adopted-alike
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-alike
      uid: "228f1b4a-731a-4a94-9686-dcda8cd9fe01"
  uid: "0d600a16-f44c-4bcd-91f8-229b2a9f612f"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: adopted-alike}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: adopted-alike, statefulset: adopted-alike}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/adopted-alike}]
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8888, name: notebook-port, protocol: TCP}]
          resources: {limits: {cpu: "500m", memory: "1288490188800m"}}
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
    berth.dev/template: '{"v":1,"inputs":"574a2ea859df74c2","rendered":"36aef67f65f49454","stored":"50e0dda7994233c1","adopted":1,"labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 2
  name: adopted-stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-stopped
      uid: "8f4ddba9-2986-42a6-8a25-57f60a364ef7"
  uid: a6549704-e983-48cf-8764-f55d14f6d55c
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 0
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: adopted-stopped}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: adopted-stopped, statefulset: adopted-stopped}}
    spec:
      containers:
        - image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 0, observedGeneration: 2, replicas: 0}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"9083c6f9548bbff4","rendered":"38895b562477bf9a","stored":"e8e415a0e8ce720c","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: defaulted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: defaulted
      uid: "57753b83-00e1-47cd-af51-8b3f45e24a22"
  uid: "9fb17db4-af27-4ece-8e9e-a6d7eeea6d28"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: defaulted}}
  serviceName: ""
  template:
    metadata:
      annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-01T00:00:00Z"}
      labels: {notebook-name: defaulted, statefulset: defaulted}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/defaulted}]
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
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
        - iscsi:
            iqn: "iqn.2001-04.com.example:disk"
            iscsiInterface: default
            lun: 0
            targetPortal: "san.example:3260"
          name: san
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","refresh":"391552c099c101b1","rendered":"9c72386da2478f08","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 2
  name: pending
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: pending
      uid: "12ce9071-c9ee-416f-b61d-f6893a7bcd51"
  uid: d15b7ff7-755e-47a4-bf81-1dbf1a627e76
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: pending}}
  serviceName: ""
  template:
    metadata:
      annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-01T00:00:00Z"}
      labels: {notebook-name: pending, statefulset: pending}
    spec:
      containers:
        - env: [{name: JUPYTER_ENABLE_LAB, value: "TRUE"}, {name: NB_PREFIX, value: /notebook/notebooks/pending}]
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
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"67aaa5503eb7973d","refresh":"cc11310c456c3690","rendered":"550d22cc451fe8ef","generation":2,"labels":["notebook-name","statefulset","team"],"annotations":["example.com/note"],"own":["team"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  labels: {team: research}
  name: running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "1f88881f-cd64-446e-a29f-0b030165a36f"
  uid: "0de5a020-48d8-4e23-97d7-768c6cdaf68a"
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: running}}
  serviceName: ""
  template:
    metadata:
      annotations: {example.com/note: "copied to the pod", kubectl.kubernetes.io/restartedAt: "2026-01-01T00:00:00Z"}
      labels: {notebook-name: running, statefulset: running, team: research}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {}, namespaceSelector: {}, topologyKey: zone}
      containers:
        - env:
            - {name: EMPTY}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: CORES, valueFrom: {resourceFieldRef: {divisor: "0", resource: limits.cpu}}}
            - {name: NB_PREFIX, value: /notebook/notebooks/running}
          image: "jupyter:1"
          imagePullPolicy: IfNotPresent
          name: server
          ports: [{containerPort: 8787, protocol: TCP}]
          readinessProbe:
            failureThreshold: 3
            httpGet: {path: /, port: 8787, scheme: HTTP}
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources: {limits: {cpu: "2", memory: "2Gi"}, requests: {cpu: "500m", memory: "1288490188800m"}}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /dev/shm, name: shm}]
          workingDir: /home/jovyan
      dnsPolicy: ClusterFirst
      initContainers:
        - image: sidecar
          imagePullPolicy: Always
          name: sidecar
          resources: {}
          restartPolicy: Always
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: "setup:latest"
          imagePullPolicy: Always
          name: newest
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: "setup@sha256:0000000000000000000000000000000000000000000000000000000000000000"
          imagePullPolicy: IfNotPresent
          name: pinned
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      nodeSelector: {pool: ""}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 100}
      serviceAccount: editor
      serviceAccountName: editor
      terminationGracePeriodSeconds: 30
      volumes:
        - {emptyDir: {medium: Memory, sizeLimit: "512Mi"}, name: shm}
        - {emptyDir: {}, name: bare}
        - name: token
          projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3600, path: token}}]}
        - ephemeral:
            volumeClaimTemplate:
              metadata: {}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
          name: scratch
  updateStrategy: {rollingUpdate: {partition: 0}, type: RollingUpdate}
status: {availableReplicas: 1, observedGeneration: 2, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"966454255fe5f3d5","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  name: stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: ec41dfed-8701-46be-b254-e524aaa9b9d7
  uid: ec518c6a-fc98-4f61-8262-23d9b49c9718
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
status: {availableReplicas: 0, observedGeneration: 2, replicas: 0}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    berth.dev/template: '{"v":1,"inputs":"3ce4092e0b11a625","rendered":"229eaeb7e1d29230","labels":["notebook-name","statefulset"]}'
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: untouched
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: untouched
      uid: aee87e03-11b4-4a83-91fd-7bc3d16fb29f
  uid: cc6a0119-ca4a-494d-84b9-f3ae1d52dd78
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector: {matchLabels: {statefulset: untouched}}
  serviceName: ""
  template:
    metadata: {labels: {notebook-name: untouched, statefulset: untouched}}
    spec:
      containers:
        - env: [{name: NB_PREFIX, value: /notebook/notebooks/untouched}]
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
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  name: adopted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted
      uid: d44be061-da11-4de2-9c8b-94e99fab16ef
  uid: "4dbafad2-7dac-4ee1-9f32-4f55f9544d0e"
spec:
  clusterIP: "10.96.170.201"
  clusterIPs: ["10.96.170.201"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-adopted, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: adopted}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: adopted-alike
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-alike
      uid: "228f1b4a-731a-4a94-9686-dcda8cd9fe01"
  uid: "57d07c46-8e56-4b54-be00-71e7bd4a0198"
spec:
  clusterIP: "10.96.83.119"
  clusterIPs: ["10.96.83.119"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-adopted-alike, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: adopted-alike}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  name: adopted-stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-stopped
      uid: "8f4ddba9-2986-42a6-8a25-57f60a364ef7"
  uid: "63c76357-b758-4184-8bad-3405cde12a36"
spec:
  clusterIP: "10.96.110.54"
  clusterIPs: ["10.96.110.54"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-adopted-stopped, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: adopted-stopped}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: defaulted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: defaulted
      uid: "57753b83-00e1-47cd-af51-8b3f45e24a22"
  uid: f48741dd-33be-4ffe-ada5-d860c81ffd84
spec:
  clusterIP: "10.96.37.177"
  clusterIPs: ["10.96.37.177"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-defaulted, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: defaulted}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  name: pending
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: pending
      uid: "12ce9071-c9ee-416f-b61d-f6893a7bcd51"
  uid: f6604ff2-abe2-41d7-a254-de327042876e
spec:
  clusterIP: "10.96.213.229"
  clusterIPs: ["10.96.213.229"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-pending, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: pending}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "1f88881f-cd64-446e-a29f-0b030165a36f"
  uid: b2b78bc3-88a4-46b0-b05b-129a245d6cb8
spec:
  clusterIP: "10.96.222.139"
  clusterIPs: ["10.96.222.139"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-running, port: 80, protocol: TCP, targetPort: 8787}]
  selector: {statefulset: running}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: ec41dfed-8701-46be-b254-e524aaa9b9d7
  uid: "5ae7a64b-3211-4466-8516-d71b18450bbf"
spec:
  clusterIP: "10.96.104.20"
  clusterIPs: ["10.96.104.20"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-stopped, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: stopped}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: untouched
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: untouched
      uid: aee87e03-11b4-4a83-91fd-7bc3d16fb29f
  uid: "1c767dd1-7fd4-43f7-ac93-55abb5e6a25e"
spec:
  clusterIP: "10.96.60.22"
  clusterIPs: ["10.96.60.22"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: http-untouched, port: 80, protocol: TCP, targetPort: 8888}]
  selector: {statefulset: untouched}
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  name: notebook-notebooks-adopted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted
      uid: d44be061-da11-4de2-9c8b-94e99fab16ef
  uid: "029d0a03-3951-42d7-9201-ede905f918af"
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/adopted/}}]
      rewrite: {uri: /notebook/notebooks/adopted/}
      route: [{destination: {host: adopted.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  name: notebook-notebooks-adopted-alike
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-alike
      uid: "228f1b4a-731a-4a94-9686-dcda8cd9fe01"
  uid: a5b5d40c-7111-468c-8633-df8a6da258ec
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/adopted-alike/}}]
      rewrite: {uri: /notebook/notebooks/adopted-alike/}
      route: [{destination: {host: adopted-alike.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  name: notebook-notebooks-adopted-stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: adopted-stopped
      uid: "8f4ddba9-2986-42a6-8a25-57f60a364ef7"
  uid: dc36afbc-a291-4112-aff9-05102cc1359b
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/adopted-stopped/}}]
      rewrite: {uri: /notebook/notebooks/adopted-stopped/}
      route: [{destination: {host: adopted-stopped.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: notebook-notebooks-defaulted
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: defaulted
      uid: "57753b83-00e1-47cd-af51-8b3f45e24a22"
  uid: d5975cdc-8056-44f3-aa0d-422d88fc14f0
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/defaulted/}}]
      rewrite: {uri: /notebook/notebooks/defaulted/}
      route: [{destination: {host: defaulted.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: notebook-notebooks-pending
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: pending
      uid: "12ce9071-c9ee-416f-b61d-f6893a7bcd51"
  uid: a8ecc63c-394c-476c-af1d-1e9aa5914280
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/pending/}}]
      rewrite: {uri: /notebook/notebooks/pending/}
      route: [{destination: {host: pending.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: notebook-notebooks-running
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: running
      uid: "1f88881f-cd64-446e-a29f-0b030165a36f"
  uid: a3a06a2a-fef8-479e-b66b-21e802335004
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {X-Root-Path: /notebook/notebooks/running/}}}
      match: [{uri: {prefix: /notebook/notebooks/running/}}]
      rewrite: {uri: /}
      route: [{destination: {host: running.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: notebook-notebooks-stopped
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: stopped
      uid: ec41dfed-8701-46be-b254-e524aaa9b9d7
  uid: b72b0558-3f30-4f6a-ad01-947995b02a64
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/stopped/}}]
      rewrite: {uri: /notebook/notebooks/stopped/}
      route: [{destination: {host: stopped.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: notebook-notebooks-untouched
  namespace: notebooks
  ownerReferences:
    - apiVersion: kubeflow.org/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Notebook
      name: untouched
      uid: aee87e03-11b4-4a83-91fd-7bc3d16fb29f
  uid: e8e7fef8-7b0f-44c5-8349-2652327c92e9
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
    - headers: {request: {set: {}}}
      match: [{uri: {prefix: /notebook/notebooks/untouched/}}]
      rewrite: {uri: /notebook/notebooks/untouched/}
      route: [{destination: {host: untouched.notebooks.svc.cluster.local, port: {number: 80}}}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  name: editor
  namespace: notebooks
  uid: ae102558-9f10-4073-af51-fae02ecafb7c
