# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: crownlabs.polito.it/v1alpha1
kind: Workspace
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: instances
  uid: e7ee8207-4050-4de8-bc00-a6ac7000ae0e
spec: {prettyName: School, quota: {cpu: 40, instances: 10, memory: "80Gi"}}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Tenant
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: instances
  uid: c87a2aec-1782-4bea-90b6-e8e7574fae3a
spec: {publicKeys: ["ssh-ed25519 student"]}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: SharedVolume
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: data
  namespace: instances
  uid: "83259449-7a80-4309-abfc-bfeaf2c8712c"
spec: {}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: course
  namespace: instances
  uid: c8205149-c49e-40d6-a220-e1b813afe24e
spec:
  allowPublicExposure: false
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: VirtualMachine
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: disk
      persistent: true
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
    - disableControls: false
      environmentType: VirtualMachine
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: vm
      persistent: false
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
    - disableControls: false
      environmentType: CloudVM
      guiEnabled: false
      image: "https://images.example/os.img"
      mountMyDriveVolume: true
      name: cloud
      persistent: true
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: ide
      persistent: true
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: true
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
    - containerStartupOptions:
        enforceWorkdir: false
        sourceArchiveURL: "https://files.example/start"
        startupArgs: ["--fast"]
      disableControls: false
      environmentType: Container
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: box
      persistent: false
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
  nodeSelector: {pool: labs}
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  name: desk
  namespace: instances
  uid: "5674ff6b-5ed1-4c50-9227-cfa7cbbd19b5"
spec:
  allowPublicExposure: false
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: Container
      guiEnabled: true
      image: "desk:1"
      mode: Standard
      mountMyDriveVolume: false
      name: desk
      persistent: false
      resources: {cpu: 1, memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  name: old
  namespace: instances
  uid: "3f317518-f710-4721-a0ee-de270f0a010d"
spec:
  allowPublicExposure: false
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: VirtualMachine
      guiEnabled: true
      image: "course:2"
      mountMyDriveVolume: false
      name: desktop
      persistent: true
      resources: {cpu: 1, disk: "5Gi", memory: "2Gi", reservedCPUPercentage: 25}
      rewriteURL: false
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "course:2"
      mountMyDriveVolume: false
      name: editor
      persistent: true
      resources: {cpu: 1, disk: "5Gi", memory: "2Gi", reservedCPUPercentage: 25}
      rewriteURL: false
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  name: small
  namespace: instances
  uid: "70cf5537-f82a-46b2-85ec-64436040f4f2"
spec:
  allowPublicExposure: false
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: VirtualMachine
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: disk
      persistent: true
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: true
      name: ide
      persistent: true
      resources: {cpu: 2, disk: "4Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
      sharedVolumeMounts: [{mountPath: /data, readOnly: true, sharedVolume: {name: data}}]
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: old
    crownlabs.polito.it/workspace: instances
  name: adopted
  namespace: instances
  uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
spec:
  prettyName: "Old Name"
  running: true
  template.crownlabs.polito.it/TemplateRef: {name: old, namespace: instances}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:40:55Z"
      message: "desktop: KubeVirt has not reported on the machine yet"
      reason: Starting
      status: "False"
      type: Ready
    - {lastTransitionTime: "2027-01-01T08:40:55Z", message: "", reason: Accepted, status: "True", type: Routed}
  environments:
    - {expositionAccepted: true, ip: "10.96.109.254", name: desktop}
    - {expositionAccepted: true, initialReadyTime: "1s", ip: "10.96.225.55", name: editor, phase: Ready}
  ip: "10.96.109.254"
  observedGeneration: 1
  phase: Running
  url: "https://crownlabs.polito.it/instance/20a95a09-0d46-4df6-86db-0673bb3e6201/"
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "false"
    crownlabs.polito.it/template: desk
    crownlabs.polito.it/workspace: instances
  name: outdated
  namespace: instances
  uid: "71749e85-b4af-48b0-9580-bf203d4c2175"
spec:
  customizationUrls: {contentOrigin: "https://files.example/2023"}
  prettyName: "Swift Lynx"
  running: true
  template.crownlabs.polito.it/TemplateRef: {name: desk}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T08:41:02Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T08:41:00Z", message: "", reason: Accepted, status: "True", type: Routed}
  environments: [{expositionAccepted: true, initialReadyTime: "2s", name: desk, phase: Ready}]
  initialReadyTime: "2s"
  observedGeneration: 1
  phase: Ready
  url: "https://crownlabs.polito.it/instance/71749e85-b4af-48b0-9580-bf203d4c2175/"
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  annotations: {berth.dev/refresh: "1"}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "true"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: running
  namespace: instances
  uid: dd4f6cdd-c775-4917-adef-ce39feffef50
spec:
  prettyName: "Witty Tapir"
  running: true
  template.crownlabs.polito.it/TemplateRef: {name: course}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:06Z"
      message: "disk: KubeVirt has not reported on the machine yet"
      reason: Starting
      status: "False"
      type: Ready
    - {lastTransitionTime: "2027-01-01T08:41:06Z", message: "", reason: Accepted, status: "True", type: Routed}
  environments:
    - {expositionAccepted: true, name: disk}
    - {expositionAccepted: true, name: vm}
    - {expositionAccepted: false, name: cloud}
    - {expositionAccepted: true, initialReadyTime: "3s", name: ide, phase: Ready}
    - {expositionAccepted: true, initialReadyTime: "3s", name: box, phase: Ready}
  observedGeneration: 1
  phase: Running
  url: "https://crownlabs.polito.it/instance/dd4f6cdd-c775-4917-adef-ce39feffef50/"
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  annotations: {crownlabs.polito.it/last-powered-off-timestamp: "2027-01-01T08:41:11Z"}
  creationTimestamp: "2027-01-01T08:41:05Z"
  generation: 2
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: small
    crownlabs.polito.it/workspace: instances
  name: stopped
  namespace: instances
  uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
spec:
  prettyName: "Nimble Walrus"
  running: false
  template.crownlabs.polito.it/TemplateRef: {name: small}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:06Z"
      message: "ide: it is stopped; set spec.running to start it"
      reason: Stopped
      status: "False"
      type: Ready
  environments:
    - {expositionAccepted: false, name: disk}
    - {expositionAccepted: false, initialReadyTime: "3s", name: ide, phase: "Off"}
  observedGeneration: 2
  url: "https://crownlabs.polito.it/instance/99ad2a07-3b64-4410-8035-95d8b7a383cb/"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: editor
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-editor
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "54a72cc3-2f91-4358-aed9-d035c8814ee5"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: editor
      crownlabs.polito.it/instance: adopted
      crownlabs.polito.it/template: old
      crownlabs.polito.it/tenant: instances
  strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: editor
        crownlabs.polito.it/instance: adopted
        crownlabs.polito.it/template: old
        crownlabs.polito.it/tenant: instances
    spec:
      containers:
        - image: "course:1"
          imagePullPolicy: IfNotPresent
          name: editor
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{name: persistent, persistentVolumeClaim: {claimName: adopted-editor}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: desk
    crownlabs.polito.it/instance: outdated
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: desk
    crownlabs.polito.it/tenant: instances
  name: outdated-desk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: outdated
      uid: "71749e85-b4af-48b0-9580-bf203d4c2175"
  uid: "665c9ca4-af8a-4be1-9eca-b6bcd6b67556"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: desk
      crownlabs.polito.it/instance: outdated
      crownlabs.polito.it/template: desk
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: desk
        crownlabs.polito.it/instance: outdated
        crownlabs.polito.it/template: desk
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - args:
            - "--http-addr=:6080"
            - "--base-path=/instance/71749e85-b4af-48b0-9580-bf203d4c2175/desk"
            - "--metrics-addr=:9090"
            - "--show-controls=true"
            - "--instmetrics-server-endpoint=instmetrics:9090"
            - "--pod-name=$(POD_NAME)"
            - "--cpu-limit=$(APP_CPU_LIMITS)"
            - "--memory-limit=$(APP_MEM_LIMITS)"
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - name: APP_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: desk, divisor: "1m", resource: limits.cpu}}
            - name: APP_MEM_LIMITS
              valueFrom: {resourceFieldRef: {containerName: desk, divisor: "0", resource: limits.memory}}
          image: "crownlabs/websockify:v1"
          imagePullPolicy: IfNotPresent
          name: websockify
          ports: [{containerPort: 6080, name: gui, protocol: TCP}, {containerPort: 9090, name: metrics, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /healthz, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "100m", memory: "100Mi"}, requests: {cpu: "10m", memory: "30Mi"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: "crownlabs/tigervnc:v1"
          imagePullPolicy: IfNotPresent
          name: xvnc
          ports: [{containerPort: 5900, name: xvnc, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            tcpSocket: {port: xvnc}
            timeoutSeconds: 1
          resources: {limits: {cpu: "250m", memory: "600Mi"}, requests: {cpu: "50m", memory: "200Mi"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: desk, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: desk, divisor: "0", resource: limits.cpu}}
          image: "desk:1"
          imagePullPolicy: IfNotPresent
          name: desk
          resources: {limits: {cpu: "1", memory: "2G"}, requests: {cpu: "250m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /media/data, name: persistent}]
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      initContainers:
        - args: [download]
          env:
            - {name: SOURCE_ARCHIVE, value: "https://files.example/2023"}
            - {name: DESTINATION_PATH, value: /media/data}
          image: "crownlabs/content-tools:v1"
          imagePullPolicy: IfNotPresent
          name: content-downloader
          resources: {limits: {cpu: "1", memory: "1Gi"}, requests: {cpu: "500m", memory: "256Mi"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /media/data, name: persistent}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 1010, runAsGroup: 1010, runAsNonRoot: true, runAsUser: 1010}
      terminationGracePeriodSeconds: 10
      volumes: [{emptyDir: {}, name: persistent}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: box
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-box
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: d7da9fb2-529c-482e-9c1e-40f31338138d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: box
      crownlabs.polito.it/instance: running
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: box
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - args: ["--fast"]
          env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: box, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: box, divisor: "0", resource: limits.cpu}}
            - {name: CROWNLABS_BASE_PATH, value: /instance/dd4f6cdd-c775-4917-adef-ce39feffef50/box}
            - {name: CROWNLABS_LISTEN_PORT, value: "6080"}
          image: "lab:1"
          imagePullPolicy: IfNotPresent
          name: box
          ports: [{containerPort: 6080, name: gui, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /instance/dd4f6cdd-c775-4917-adef-ce39feffef50/box, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "2", memory: "2G"}, requests: {cpu: "500m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
            - {mountPath: /media/data, name: persistent}
            - {mountPath: /media/mydrive, name: instances-drive-mirror}
            - {mountPath: /data, name: data-running-mirror, readOnly: true}
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      initContainers:
        - args: [download]
          env:
            - {name: SOURCE_ARCHIVE, value: "https://files.example/start"}
            - {name: DESTINATION_PATH, value: /media/data}
          image: "crownlabs/content-tools:latest"
          imagePullPolicy: Always
          name: content-downloader
          resources: {limits: {cpu: "1", memory: "1Gi"}, requests: {cpu: "500m", memory: "256Mi"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /media/data, name: persistent}]
      nodeSelector: {pool: labs}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 1010, runAsGroup: 1010, runAsNonRoot: true, runAsUser: 1010}
      terminationGracePeriodSeconds: 10
      volumes:
        - {emptyDir: {}, name: persistent}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror}}
        - {name: data-running-mirror, persistentVolumeClaim: {claimName: data-running-mirror, readOnly: true}}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: e409f7cf-83f7-44ad-b71e-613d092fab86
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: ide
      crownlabs.polito.it/instance: running
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: ide
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: ide, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: ide, divisor: "0", resource: limits.cpu}}
            - {name: CROWNLABS_BASE_PATH, value: /instance/dd4f6cdd-c775-4917-adef-ce39feffef50/ide}
            - {name: CROWNLABS_LISTEN_PORT, value: "6080"}
          image: "lab:1"
          imagePullPolicy: IfNotPresent
          name: ide
          ports: [{containerPort: 6080, name: gui, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "2", memory: "2G"}, requests: {cpu: "500m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
            - {mountPath: /media/data, name: persistent}
            - {mountPath: /media/mydrive, name: instances-drive-mirror}
            - {mountPath: /data, name: data-running-mirror, readOnly: true}
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      nodeSelector: {pool: labs}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 1010, runAsGroup: 1010, runAsNonRoot: true, runAsUser: 1010}
      terminationGracePeriodSeconds: 10
      volumes:
        - {name: persistent, persistentVolumeClaim: {claimName: running-ide}}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror}}
        - {name: data-running-mirror, persistentVolumeClaim: {claimName: data-running-mirror, readOnly: true}}
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 2
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: small
    crownlabs.polito.it/tenant: instances
  name: stopped-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: "7ffc5871-97d3-41c1-82d9-b6fe2fa098a9"
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: ide
      crownlabs.polito.it/instance: stopped
      crownlabs.polito.it/template: small
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: ide
        crownlabs.polito.it/instance: stopped
        crownlabs.polito.it/template: small
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: ide, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: ide, divisor: "0", resource: limits.cpu}}
            - {name: CROWNLABS_BASE_PATH, value: /instance/99ad2a07-3b64-4410-8035-95d8b7a383cb/ide}
            - {name: CROWNLABS_LISTEN_PORT, value: "6080"}
          image: "lab:1"
          imagePullPolicy: IfNotPresent
          name: ide
          ports: [{containerPort: 6080, name: gui, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /instance/99ad2a07-3b64-4410-8035-95d8b7a383cb/ide, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "2", memory: "2G"}, requests: {cpu: "500m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
            - {mountPath: /media/data, name: persistent}
            - {mountPath: /media/mydrive, name: instances-drive-mirror}
            - {mountPath: /data, name: data-stopped-mirror, readOnly: true}
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 1010, runAsGroup: 1010, runAsNonRoot: true, runAsUser: 1010}
      terminationGracePeriodSeconds: 10
      volumes:
        - {name: persistent, persistentVolumeClaim: {claimName: stopped-ide}}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror}}
        - {name: data-stopped-mirror, persistentVolumeClaim: {claimName: data-stopped-mirror, readOnly: true}}
status: {observedGeneration: 2}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: desktop
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-desktop
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "184a3345-a794-480f-9a6b-0d2e23a5f602"
spec:
  running: true
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: desktop
        crownlabs.polito.it/instance: adopted
        crownlabs.polito.it/template: old
        crownlabs.polito.it/tenant: instances
    spec:
      domain: {devices: {}}
      volumes:
        - {dataVolume: {name: adopted-desktop}, name: root}
        - {cloudInitNoCloud: {secretRef: {name: adopted}}, name: cloud-init}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: cloud
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-cloud
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "74ce2755-3095-4fd2-a892-f1209f1cf100"
spec:
  running: true
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: cloud
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      domain:
        cpu: {cores: 2}
        devices:
          disks: [{disk: {bus: virtio}, name: root}, {disk: {bus: virtio}, name: cloud-init}]
          filesystems: [{name: instances-drive-mirror, virtiofs: {}}, {name: data-running-mirror, virtiofs: {}}]
          interfaces: [{bridge: {}, name: default}]
        memory: {guest: "2G"}
        resources: {limits: {cpu: "2500m", memory: "2500M"}, requests: {cpu: "500m", memory: "2500M"}}
      networks: [{name: default, pod: {}}]
      nodeSelector: {pool: labs}
      readinessProbe:
        failureThreshold: 5
        initialDelaySeconds: 10
        periodSeconds: 2
        successThreshold: 2
        tcpSocket: {port: 22}
      terminationGracePeriodSeconds: 60
      volumes:
        - {dataVolume: {name: running-cloud}, name: root}
        - {cloudInitNoCloud: {secretRef: {name: running-cloud}}, name: cloud-init}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror, readOnly: false}}
        - {name: data-running-mirror, persistentVolumeClaim: {claimName: data-running-mirror, readOnly: true}}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "197aba38-76dd-4af4-9d26-ffbaedfdc4c7"
spec:
  running: true
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: disk
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      domain:
        cpu: {cores: 2}
        devices:
          disks: [{disk: {bus: virtio}, name: root}, {disk: {bus: virtio}, name: cloud-init}]
          filesystems: [{name: instances-drive-mirror, virtiofs: {}}, {name: data-running-mirror, virtiofs: {}}]
          interfaces: [{bridge: {}, name: default}]
        memory: {guest: "2G"}
        resources: {limits: {cpu: "2500m", memory: "2500M"}, requests: {cpu: "500m", memory: "2500M"}}
      networks: [{name: default, pod: {}}]
      nodeSelector: {pool: labs}
      readinessProbe:
        failureThreshold: 5
        initialDelaySeconds: 10
        periodSeconds: 2
        successThreshold: 2
        tcpSocket: {port: 6080}
      terminationGracePeriodSeconds: 60
      volumes:
        - {dataVolume: {name: running-disk}, name: root}
        - {cloudInitNoCloud: {secretRef: {name: running}}, name: cloud-init}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror, readOnly: false}}
        - {name: data-running-mirror, persistentVolumeClaim: {claimName: data-running-mirror, readOnly: true}}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 2
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: small
    crownlabs.polito.it/tenant: instances
  name: stopped-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: "6290f3af-5aa4-4ba2-8415-b83f6f0afa5d"
spec:
  running: false
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: disk
        crownlabs.polito.it/instance: stopped
        crownlabs.polito.it/template: small
        crownlabs.polito.it/tenant: instances
    spec:
      domain:
        cpu: {cores: 2}
        devices:
          disks: [{disk: {bus: virtio}, name: root}, {disk: {bus: virtio}, name: cloud-init}]
          filesystems: [{name: instances-drive-mirror, virtiofs: {}}, {name: data-stopped-mirror, virtiofs: {}}]
          interfaces: [{bridge: {}, name: default}]
        memory: {guest: "2G"}
        resources: {limits: {cpu: "2500m", memory: "2500M"}, requests: {cpu: "500m", memory: "2500M"}}
      networks: [{name: default, pod: {}}]
      readinessProbe:
        failureThreshold: 5
        initialDelaySeconds: 10
        periodSeconds: 2
        successThreshold: 2
        tcpSocket: {port: 6080}
      terminationGracePeriodSeconds: 60
      volumes:
        - {dataVolume: {name: stopped-disk}, name: root}
        - {cloudInitNoCloud: {secretRef: {name: stopped}}, name: cloud-init}
        - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror, readOnly: false}}
        - {name: data-stopped-mirror, persistentVolumeClaim: {claimName: data-stopped-mirror, readOnly: true}}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: vm
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-vm
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "930fd0c5-eef8-4641-940f-4a94dd97b0bf"
spec:
  domain:
    cpu: {cores: 2}
    devices:
      disks: [{disk: {bus: virtio}, name: root}, {disk: {bus: virtio}, name: cloud-init}]
      filesystems: [{name: instances-drive-mirror, virtiofs: {}}, {name: data-running-mirror, virtiofs: {}}]
      interfaces: [{bridge: {}, name: default}]
    memory: {guest: "2G"}
    resources: {limits: {cpu: "2500m", memory: "2500M"}, requests: {cpu: "500m", memory: "2500M"}}
  networks: [{name: default, pod: {}}]
  nodeSelector: {pool: labs}
  readinessProbe:
    failureThreshold: 5
    initialDelaySeconds: 10
    periodSeconds: 2
    successThreshold: 2
    tcpSocket: {port: 6080}
  terminationGracePeriodSeconds: 60
  volumes:
    - containerDisk: {image: "lab:1", imagePullPolicy: IfNotPresent, imagePullSecret: registry-credentials}
      name: root
    - {cloudInitNoCloud: {secretRef: {name: running-vm}}, name: cloud-init}
    - {name: instances-drive-mirror, persistentVolumeClaim: {claimName: instances-drive-mirror, readOnly: false}}
    - {name: data-running-mirror, persistentVolumeClaim: {claimName: data-running-mirror, readOnly: true}}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: desktop
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-desktop
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "8d976782-fbe5-4571-b29a-5b1792b34f13"
spec:
  pvc: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "5Gi"}}}
  source: {registry: {url: "docker://course:1"}}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: cloud
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-cloud
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "3785f3ca-4f35-40a0-804b-eaaebd6d66d6"
spec:
  pvc: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "4Gi"}}, volumeMode: Block}
  source: {http: {url: "https://images.example/os.img"}}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: f78dda7c-e45d-4bca-8954-70239b3e17e0
spec:
  pvc: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "4Gi"}}, volumeMode: Filesystem}
  source: {registry: {secretRef: registry-credentials-cdi, url: "docker://lab:1"}}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: small
    crownlabs.polito.it/tenant: instances
  name: stopped-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: d327bf60-a4af-490e-a6e4-2d1151f5bf40
spec:
  pvc: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "4Gi"}}, volumeMode: Filesystem}
  source: {registry: {secretRef: registry-credentials-cdi, url: "docker://lab:1"}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels:
    crownlabs.polito.it/environment: editor
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-editor
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "10bed7ca-e70d-4642-97ec-384f229a4e7b"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "5Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels: {crownlabs.polito.it/managed-by: instance, crownlabs.polito.it/volume-type: mirror}
  name: data-running-mirror
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "497579e1-8aa8-41ea-9056-08966f2f9ed0"
spec:
  accessModes: [ReadWriteMany]
  dataSourceRef: {apiGroup: null, kind: PersistentVolumeClaim, name: shvol-data, namespace: instances}
  resources: {requests: {storage: "1"}}
  storageClassName: pvc-mirror
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels: {crownlabs.polito.it/managed-by: instance, crownlabs.polito.it/volume-type: mirror}
  name: data-stopped-mirror
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: "58c3d687-f144-44bd-bab4-5bbe13e7667c"
spec:
  accessModes: [ReadWriteMany]
  dataSourceRef: {apiGroup: null, kind: PersistentVolumeClaim, name: shvol-data, namespace: instances}
  resources: {requests: {storage: "1"}}
  storageClassName: pvc-mirror
  volumeMode: Filesystem
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: c0b6dd16-9ee9-4d11-9187-bea09aa28f70
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "4Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: small
    crownlabs.polito.it/tenant: instances
  name: stopped-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: "822c44c9-e437-4874-bda0-8471c2beb334"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "4Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwpuZXR3b3JrOiB7dmVyc2lvbjogMiwgaWQwOiB7ZGhjcDQ6IHRydWV9fQptb3VudHM6IFtdCnNzaF9hdXRob3JpemVkX2tleXM6IFtzc2gtZWQyNTUxOSBzdHVkZW50XQp1c2VyczoKLSBuYW1lOiBjcm93bmxhYnMKICBsb2NrX3Bhc3N3ZDogZmFsc2UKICBwYXNzd2Q6ICQ2JHJvdW5kcz00MDk2JHRCUzFzTkJwbnc2ZmVlaEIkbFM5YjdWS0g2V01BRk9CMFNySENnakQyQktzOUNlZ0RlNTFFaU1SV2J4UWVDVm5vR0w0dTBqTmFSc1lodlZvQkZhUmxYWmtOc3hmRmhYdkNCYU5lUS4KICBzdWRvOiBBTEw9KEFMTCkgTk9QQVNTV0Q6QUxMCiAgc3NoX2F1dGhvcml6ZWRfa2V5czogW3NzaC1lZDI1NTE5IHN0dWRlbnRdCiAgc2hlbGw6IC9iaW4vYmFzaAo="
  x-shellscript: "IyEvYmluL2Jhc2gKIyB0aGUgb2xkIHNjcmlwdA=="
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels:
    berth.dev/managed: "true"
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: db221e25-cdcd-49cb-b486-e04e9c44a02a
type: Opaque
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwptb3VudHM6Ci0gLSBpbnN0YW5jZXMtZHJpdmUtbWlycm9yCiAgLSAvbWVkaWEvbXlkcml2ZQogIC0gdmlydGlvZnMKICAtIHJ3LF9uZXRkZXYsdXNlcgogIC0gIjAiCiAgLSAiMCIKLSAtIGRhdGEtcnVubmluZy1taXJyb3IKICAtIC9kYXRhCiAgLSB2aXJ0aW9mcwogIC0gcm8sX25ldGRldix1c2VyCiAgLSAiMCIKICAtICIwIgpuZXR3b3JrOgogIGlkMDoKICAgIGRoY3A0OiB0cnVlCiAgdmVyc2lvbjogMgpzc2hfYXV0aG9yaXplZF9rZXlzOgotIHNzaC1lZDI1NTE5IHN0dWRlbnQKdXNlcnM6Ci0gbG9ja19wYXNzd2Q6IGZhbHNlCiAgbmFtZTogY3Jvd25sYWJzCiAgcGFzc3dkOiAkNiRyb3VuZHM9NDA5NiR0QlMxc05CcG53NmZlZWhCJGxTOWI3VktINldNQUZPQjBTckhDZ2pEMkJLczlDZWdEZTUxRWlNUldieFFlQ1Zub0dMNHUwak5hUnNZaHZWb0JGYVJsWFprTnN4ZkZoWHZDQmFOZVEuCiAgc2hlbGw6IC9iaW4vYmFzaAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBzdHVkZW50CiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAo="
  x-shellscript: IyEvYmluL2Jhc2gKaW5zdGFsbCAtZCAtbyAxMDAwIC1nIDEwMDAgL21lZGlhL215ZHJpdmUK
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    berth.dev/managed: "true"
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "867681f6-b064-4afc-bb4b-ec505c1bc4f6"
type: Opaque
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwptb3VudHM6Ci0gLSBpbnN0YW5jZXMtZHJpdmUtbWlycm9yCiAgLSAvbWVkaWEvbXlkcml2ZQogIC0gdmlydGlvZnMKICAtIHJ3LF9uZXRkZXYsdXNlcgogIC0gIjAiCiAgLSAiMCIKLSAtIGRhdGEtcnVubmluZy1taXJyb3IKICAtIC9kYXRhCiAgLSB2aXJ0aW9mcwogIC0gcm8sX25ldGRldix1c2VyCiAgLSAiMCIKICAtICIwIgpuZXR3b3JrOgogIGlkMDoKICAgIGRoY3A0OiB0cnVlCiAgdmVyc2lvbjogMgpzc2hfYXV0aG9yaXplZF9rZXlzOgotIHNzaC1lZDI1NTE5IHN0dWRlbnQKdXNlcnM6Ci0gbG9ja19wYXNzd2Q6IGZhbHNlCiAgbmFtZTogY3Jvd25sYWJzCiAgcGFzc3dkOiAkNiRyb3VuZHM9NDA5NiR0QlMxc05CcG53NmZlZWhCJGxTOWI3VktINldNQUZPQjBTckhDZ2pEMkJLczlDZWdEZTUxRWlNUldieFFlQ1Zub0dMNHUwak5hUnNZaHZWb0JGYVJsWFprTnN4ZkZoWHZDQmFOZVEuCiAgc2hlbGw6IC9iaW4vYmFzaAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBzdHVkZW50CiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAo="
  x-shellscript: IyEvYmluL2Jhc2gKaW5zdGFsbCAtZCAtbyAxMDAwIC1nIDEwMDAgL21lZGlhL215ZHJpdmUK
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    berth.dev/managed: "true"
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-cloud
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: b713979c-bfad-483f-b5d0-8ebf82d031d4
type: Opaque
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwptb3VudHM6Ci0gLSBpbnN0YW5jZXMtZHJpdmUtbWlycm9yCiAgLSAvbWVkaWEvbXlkcml2ZQogIC0gdmlydGlvZnMKICAtIHJ3LF9uZXRkZXYsdXNlcgogIC0gIjAiCiAgLSAiMCIKLSAtIGRhdGEtcnVubmluZy1taXJyb3IKICAtIC9kYXRhCiAgLSB2aXJ0aW9mcwogIC0gcm8sX25ldGRldix1c2VyCiAgLSAiMCIKICAtICIwIgpuZXR3b3JrOgogIGlkMDoKICAgIGRoY3A0OiB0cnVlCiAgdmVyc2lvbjogMgpzc2hfYXV0aG9yaXplZF9rZXlzOgotIHNzaC1lZDI1NTE5IHN0dWRlbnQKdXNlcnM6Ci0gbG9ja19wYXNzd2Q6IGZhbHNlCiAgbmFtZTogY3Jvd25sYWJzCiAgcGFzc3dkOiAkNiRyb3VuZHM9NDA5NiR0QlMxc05CcG53NmZlZWhCJGxTOWI3VktINldNQUZPQjBTckhDZ2pEMkJLczlDZWdEZTUxRWlNUldieFFlQ1Zub0dMNHUwak5hUnNZaHZWb0JGYVJsWFprTnN4ZkZoWHZDQmFOZVEuCiAgc2hlbGw6IC9iaW4vYmFzaAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBzdHVkZW50CiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAo="
  x-shellscript: IyEvYmluL2Jhc2gKaW5zdGFsbCAtZCAtbyAxMDAwIC1nIDEwMDAgL21lZGlhL215ZHJpdmUK
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    berth.dev/managed: "true"
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-vm
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "31841933-76ff-4783-b6ac-5f16100a9fb2"
type: Opaque
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwptb3VudHM6Ci0gLSBpbnN0YW5jZXMtZHJpdmUtbWlycm9yCiAgLSAvbWVkaWEvbXlkcml2ZQogIC0gdmlydGlvZnMKICAtIHJ3LF9uZXRkZXYsdXNlcgogIC0gIjAiCiAgLSAiMCIKLSAtIGRhdGEtc3RvcHBlZC1taXJyb3IKICAtIC9kYXRhCiAgLSB2aXJ0aW9mcwogIC0gcm8sX25ldGRldix1c2VyCiAgLSAiMCIKICAtICIwIgpuZXR3b3JrOgogIGlkMDoKICAgIGRoY3A0OiB0cnVlCiAgdmVyc2lvbjogMgpzc2hfYXV0aG9yaXplZF9rZXlzOgotIHNzaC1lZDI1NTE5IHN0dWRlbnQKdXNlcnM6Ci0gbG9ja19wYXNzd2Q6IGZhbHNlCiAgbmFtZTogY3Jvd25sYWJzCiAgcGFzc3dkOiAkNiRyb3VuZHM9NDA5NiR0QlMxc05CcG53NmZlZWhCJGxTOWI3VktINldNQUZPQjBTckhDZ2pEMkJLczlDZWdEZTUxRWlNUldieFFlQ1Zub0dMNHUwak5hUnNZaHZWb0JGYVJsWFprTnN4ZkZoWHZDQmFOZVEuCiAgc2hlbGw6IC9iaW4vYmFzaAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBzdHVkZW50CiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAo="
  x-shellscript: IyEvYmluL2Jhc2gKaW5zdGFsbCAtZCAtbyAxMDAwIC1nIDEwMDAgL21lZGlhL215ZHJpdmUK
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    berth.dev/managed: "true"
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: small
    crownlabs.polito.it/tenant: instances
  name: stopped
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "99ad2a07-3b64-4410-8035-95d8b7a383cb"
  uid: "7f7fa629-9763-4ea0-aea9-84e90f8455f5"
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels:
    crownlabs.polito.it/environment: desktop
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-desktop
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "124a3347-4d90-4783-982c-ea05e53336f3"
spec:
  clusterIP: "10.96.109.254"
  clusterIPs: ["10.96.109.254"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: desktop
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:40:54Z"
  labels:
    crownlabs.polito.it/environment: editor
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-editor
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: cf2d48dc-e2d0-419c-924a-32cf5dcea5d6
spec:
  clusterIP: "10.96.225.55"
  clusterIPs: ["10.96.225.55"]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: editor
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:00Z"
  labels:
    crownlabs.polito.it/environment: desk
    crownlabs.polito.it/instance: outdated
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/metrics-enabled: "true"
    crownlabs.polito.it/template: desk
    crownlabs.polito.it/tenant: instances
  name: outdated-desk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: outdated
      uid: "71749e85-b4af-48b0-9580-bf203d4c2175"
  uid: "6da42749-a7e3-41b0-9e92-7e02aa8d2eb3"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
    - {name: gui, port: 6080, protocol: TCP, targetPort: 6080}
    - {name: metrics, port: 9090, protocol: TCP, targetPort: 9090}
  selector:
    crownlabs.polito.it/environment: desk
    crownlabs.polito.it/instance: outdated
    crownlabs.polito.it/template: desk
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    crownlabs.polito.it/environment: box
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/metrics-enabled: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-box
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "4159af16-ec99-4852-8cc6-fa5fd7dc55c3"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: box
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    crownlabs.polito.it/environment: cloud
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-cloud
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "07dcc0a3-8620-42b6-a6a5-5a9a60078cc6"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: ssh, port: 22, protocol: TCP, targetPort: 22}]
  selector:
    crownlabs.polito.it/environment: cloud
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:05Z"
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "9d09e300-f8e4-42e0-bb9a-f28916a76293"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
    - {name: ssh, port: 22, protocol: TCP, targetPort: 22}
    - {name: gui, port: 6080, protocol: TCP, targetPort: 6080}
  selector:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: b52503ed-a103-4cae-886e-ebb4333dbc71
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:06Z"
  labels:
    crownlabs.polito.it/environment: vm
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-vm
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "7ce0f5ea-23f2-4caa-8c17-d8b76abfda40"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
    - {name: ssh, port: 22, protocol: TCP, targetPort: 22}
    - {name: gui, port: 6080, protocol: TCP, targetPort: 6080}
  selector:
    crownlabs.polito.it/environment: vm
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/rewrite-target: "/$1"
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: desktop
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-desktop
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "64be025a-3eff-4137-86bf-4ea5481e3812"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: adopted-desktop, port: {name: gui}}}
            path: "/instance/20a95a09-0d46-4df6-86db-0673bb3e6201/desktop/(.*)"
            pathType: ImplementationSpecific
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
  creationTimestamp: "2027-01-01T08:40:55Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: editor
    crownlabs.polito.it/instance: adopted
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: old
    crownlabs.polito.it/tenant: instances
  name: adopted-editor
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: adopted
      uid: "20a95a09-0d46-4df6-86db-0673bb3e6201"
  uid: "43982b75-0882-4175-983d-7b4c5998f024"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: adopted-editor, port: {name: gui}}}
            path: /instance/20a95a09-0d46-4df6-86db-0673bb3e6201/editor
            pathType: Prefix
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
  creationTimestamp: "2027-01-01T08:41:00Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: desk
    crownlabs.polito.it/instance: outdated
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: desk
    crownlabs.polito.it/tenant: instances
  name: outdated-desk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: outdated
      uid: "71749e85-b4af-48b0-9580-bf203d4c2175"
  uid: ff155b4f-039e-4b8f-ab52-800268e4f396
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: outdated-desk, port: {name: gui}}}
            path: /instance/71749e85-b4af-48b0-9580-bf203d4c2175/desk
            pathType: Prefix
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: box
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-box
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "3f9c3b6f-3bda-4339-9294-a654a726280d"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: running-box, port: {name: gui}}}
            path: /instance/dd4f6cdd-c775-4917-adef-ce39feffef50/box
            pathType: Prefix
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/rewrite-target: "/$1"
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: disk
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-disk
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: cbcc34ef-5aff-416b-a2bd-6c6bfd79c306
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: running-disk, port: {name: gui}}}
            path: "/instance/dd4f6cdd-c775-4917-adef-ce39feffef50/disk/(.*)"
            pathType: ImplementationSpecific
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/rewrite-target: "/$2"
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: ide
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-ide
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "253d108a-a2f0-400f-b7b7-bff562a400ee"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: running-ide, port: {name: gui}}}
            path: "/instance/dd4f6cdd-c775-4917-adef-ce39feffef50/ide(/|$)(.*)"
            pathType: ImplementationSpecific
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/auth-signin: "/start?rd=$escaped_request_uri"
    nginx.ingress.kubernetes.io/auth-url: /auth
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/rewrite-target: "/$1"
  creationTimestamp: "2027-01-01T08:41:06Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: vm
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-vm
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: dd4f6cdd-c775-4917-adef-ce39feffef50
  uid: "4152c5b6-60cd-4bf5-936d-59da61ef43bc"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: running-vm, port: {name: gui}}}
            path: "/instance/dd4f6cdd-c775-4917-adef-ce39feffef50/vm/(.*)"
            pathType: ImplementationSpecific
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
