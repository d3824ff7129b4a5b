# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: crownlabs.polito.it/v1alpha2
kind: Tenant
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: instances
  uid: "01d6d91c-5bf9-4307-9215-9a3eaafeda05"
spec: {publicKeys: ["ssh-ed25519 student"]}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  name: course
  namespace: instances
  uid: "352f4b93-3295-4416-8f81-dcb930d1e803"
spec:
  allowPublicExposure: false
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: VirtualMachine
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: false
      name: vm
      persistent: false
      resources: {cpu: 1, memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: false
      name: web
      persistent: false
      resources: {cpu: 1, memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: true
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "lab:1"
      mode: Exam
      mountMyDriveVolume: false
      name: exam
      persistent: false
      resources: {cpu: 1, memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: false
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "false"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: running
  namespace: instances
  uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
spec:
  prettyName: "Witty Tapir"
  running: true
  template.crownlabs.polito.it/TemplateRef: {name: course}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "vm: KubeVirt has not reported on the machine yet"
      reason: Starting
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-01T08:41:32Z"
      message: "running-exam: no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
  environments:
    - {expositionAccepted: false, name: vm}
    - {expositionAccepted: false, initialReadyTime: "2s", name: web, phase: Ready}
    - {expositionAccepted: false, initialReadyTime: "2s", name: exam, phase: Ready}
  observedGeneration: 1
  phase: Running
  url: "https://crownlabs.polito.it/instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: exam
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-exam
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "239abec3-20cd-4026-a26c-98351df0099f"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: exam
      crownlabs.polito.it/instance: running
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: exam
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: exam, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: exam, divisor: "0", resource: limits.cpu}}
            - {name: CROWNLABS_BASE_PATH, value: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/exam}
            - {name: CROWNLABS_LISTEN_PORT, value: "6080"}
          image: "lab:1"
          imagePullPolicy: IfNotPresent
          name: exam
          ports: [{containerPort: 6080, name: gui, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/exam, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "1", memory: "2G"}, requests: {cpu: "250m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /media/data, name: persistent}]
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostname: exam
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
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "0e3d06a3-b06a-4a72-99b4-697eaf6e56fe"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: web
      crownlabs.polito.it/instance: running
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: web
        crownlabs.polito.it/instance: running
        crownlabs.polito.it/template: course
        crownlabs.polito.it/tenant: instances
    spec:
      automountServiceAccountToken: false
      containers:
        - env:
            - name: CROWNLABS_CPU_REQUESTS
              valueFrom: {resourceFieldRef: {containerName: web, divisor: "0", resource: requests.cpu}}
            - name: CROWNLABS_CPU_LIMITS
              valueFrom: {resourceFieldRef: {containerName: web, divisor: "0", resource: limits.cpu}}
            - {name: CROWNLABS_BASE_PATH, value: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/web}
            - {name: CROWNLABS_LISTEN_PORT, value: "6080"}
          image: "lab:1"
          imagePullPolicy: IfNotPresent
          name: web
          ports: [{containerPort: 6080, name: gui, protocol: TCP}]
          readinessProbe:
            failureThreshold: 5
            httpGet: {path: /, port: gui, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 2
            successThreshold: 2
            timeoutSeconds: 1
          resources: {limits: {cpu: "1", memory: "2G"}, requests: {cpu: "250m", memory: "2G"}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, privileged: false}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts: [{mountPath: /media/data, name: persistent}]
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {fsGroup: 1010, runAsGroup: 1010, runAsNonRoot: true, runAsUser: 1010}
      terminationGracePeriodSeconds: 10
      volumes: [{emptyDir: {}, name: persistent}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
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
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "34f017ce-5fff-4fb3-aaf9-0ebf2b9e30dc"
spec:
  domain:
    cpu: {cores: 1}
    devices:
      disks: [{disk: {bus: virtio}, name: root}, {disk: {bus: virtio}, name: cloud-init}]
      interfaces: [{bridge: {}, name: default}]
    memory: {guest: "2G"}
    resources: {limits: {cpu: "1500m", memory: "2500M"}, requests: {cpu: "250m", memory: "2500M"}}
  networks: [{name: default, pod: {}}]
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
    - {cloudInitNoCloud: {secretRef: {name: running}}, name: cloud-init}
---
apiVersion: v1
data:
  userdata: "I2Nsb3VkLWNvbmZpZwptb3VudHM6IFtdCm5ldHdvcms6CiAgaWQwOgogICAgZGhjcDQ6IHRydWUKICB2ZXJzaW9uOiAyCnNzaF9hdXRob3JpemVkX2tleXM6Ci0gc3NoLWVkMjU1MTkgc3R1ZGVudAp1c2VyczoKLSBsb2NrX3Bhc3N3ZDogZmFsc2UKICBuYW1lOiBjcm93bmxhYnMKICBwYXNzd2Q6ICQ2JHJvdW5kcz00MDk2JHRCUzFzTkJwbnc2ZmVlaEIkbFM5YjdWS0g2V01BRk9CMFNySENnakQyQktzOUNlZ0RlNTFFaU1SV2J4UWVDVm5vR0w0dTBqTmFSc1lodlZvQkZhUmxYWmtOc3hmRmhYdkNCYU5lUS4KICBzaGVsbDogL2Jpbi9iYXNoCiAgc3NoX2F1dGhvcml6ZWRfa2V5czoKICAtIHNzaC1lZDI1NTE5IHN0dWRlbnQKICBzdWRvOiBBTEw9KEFMTCkgTk9QQVNTV0Q6QUxMCg=="
  x-shellscript: IyEvYmluL2Jhc2gKaW5zdGFsbCAtZCAtbyAxMDAwIC1nIDEwMDAgL21lZGlhL215ZHJpdmUK
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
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
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: a46726f1-e7f8-4897-84eb-43c11aa16a93
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels:
    crownlabs.polito.it/environment: exam
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-exam
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "58fb5669-b94e-4e7e-87ae-be37b004d444"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: exam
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
  creationTimestamp: "2027-01-01T08:41:32Z"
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
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "25aed24f-5caf-48e8-8292-d8c2df3e078c"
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
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "9b55ad7c-7eab-4c62-9b21-0028bc9c027b"
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: ClusterIP
status: {loadBalancer: {}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: exam
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-exam
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "4bb674d0-b0eb-4d74-b0c2-702c90846b66"
spec:
  hostnames: [exam.crownlabs.polito.it]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: main, namespace: edge}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: running-exam, port: 6080, weight: 1}]
      matches: [{path: {type: PathPrefix, value: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/exam}}]
      timeouts: {backendRequest: "3600s", request: "3600s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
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
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: "1dbd2853-7cc4-41bb-97bf-e13a9c18192c"
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: main, namespace: edge}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: running-vm, port: 6080, weight: 1}]
      filters:
        - {extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: "", type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/vm}}]
      timeouts: {backendRequest: "3600s", request: "3600s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:32Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: running
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: running-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: running
      uid: fde0f162-658b-4d00-af2c-997e55b6ce8d
  uid: ecc9341b-460d-4db7-a8c5-7151cac286d3
spec:
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: main, namespace: edge}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: running-web, port: 6080, weight: 1}]
      filters:
        - {extensionRef: {group: example.com, kind: Login, name: sso}, type: ExtensionRef}
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: "", type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /instance/fde0f162-658b-4d00-af2c-997e55b6ce8d/web}}]
      timeouts: {backendRequest: "3600s", request: "3600s"}
