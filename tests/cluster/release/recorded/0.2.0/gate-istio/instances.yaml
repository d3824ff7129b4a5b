# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: crownlabs.polito.it/v1alpha2
kind: Tenant
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: instances
  uid: d9c8da8e-3e42-43c8-bb87-043f600ec628
spec: {}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  name: course
  namespace: instances
  uid: "11f940f0-eaf1-4862-b34d-f00fa6d2b707"
spec:
  allowPublicExposure: true
  cleanup: {deleteAfterCreation: never, deleteAfterInactivity: never, stopAfterInactivity: never}
  environmentList:
    - disableControls: false
      environmentType: Standalone
      guiEnabled: true
      image: "lab:1"
      mountMyDriveVolume: false
      name: web
      persistent: true
      resources: {cpu: 1, disk: "1Gi", memory: "2G", reservedCPUPercentage: 25}
      rewriteURL: true
  workspace.crownlabs.polito.it/WorkspaceRef: {name: instances}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: public
  namespace: instances
  uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
spec:
  prettyName: "Brave Walrus"
  publicExposure:
    ports:
      - {name: ssh, port: 2222, protocol: TCP, targetPort: 22}
      - {name: game, port: 0, protocol: UDP, targetPort: 7777}
  running: true
  template.crownlabs.polito.it/TemplateRef: {name: course}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - {lastTransitionTime: "2027-01-01T10:24:55Z", message: "", reason: Running, status: "True", type: Ready}
    - {lastTransitionTime: "2027-01-01T10:24:52Z", message: "", reason: Accepted, status: "True", type: Routed}
  environments: [{expositionAccepted: true, initialReadyTime: "3s", name: web, phase: Ready}]
  initialReadyTime: "3s"
  observedGeneration: 1
  phase: Ready
  publicExposure:
    message: "waiting for the load balancer to give the Service its address"
    phase: Provisioning
    ports:
      - {name: ssh, port: 2222, protocol: TCP, targetPort: 22}
      - {name: game, port: 49152, protocol: UDP, targetPort: 7777}
  url: "https://crownlabs.polito.it/instance/75e26c51-2dd4-42ec-9edb-b194f1f07db2/"
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  annotations:
    berth.dev/stopped-by: max-run-time
    crownlabs.polito.it/last-powered-off-timestamp: "2027-01-01T10:24:57Z"
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 2
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: stopped
  namespace: instances
  uid: e5fb163f-f50e-4929-a612-8d48b2dba5be
spec:
  prettyName: "Nimble Walrus"
  running: false
  template.crownlabs.polito.it/TemplateRef: {name: course}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T10:24:57Z"
      message: "it was stopped at its maximum run time; set spec.running to start it"
      reason: Stopped
      status: "False"
      type: Ready
  environments: [{expositionAccepted: false, initialReadyTime: "3s", name: web, phase: "Off"}]
  initialReadyTime: "3s"
  observedGeneration: 2
  phase: "Off"
  url: "https://crownlabs.polito.it/instance/e5fb163f-f50e-4929-a612-8d48b2dba5be/"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: public-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: "7c833892-0887-4684-ac4c-9f42ff7b8e0e"
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: web
      crownlabs.polito.it/instance: public
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: web
        crownlabs.polito.it/instance: public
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
            - {name: CROWNLABS_BASE_PATH, value: /instance/75e26c51-2dd4-42ec-9edb-b194f1f07db2/web}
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
      volumes: [{name: persistent, persistentVolumeClaim: {claimName: public-web}}]
status: {availableReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 2
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: stopped-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: e5fb163f-f50e-4929-a612-8d48b2dba5be
  uid: "31b09ef4-74f8-47d1-9062-e0a0eedf6ce7"
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      crownlabs.polito.it/environment: web
      crownlabs.polito.it/instance: stopped
      crownlabs.polito.it/template: course
      crownlabs.polito.it/tenant: instances
  strategy: {type: Recreate}
  template:
    metadata:
      labels:
        crownlabs.polito.it/environment: web
        crownlabs.polito.it/instance: stopped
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
            - {name: CROWNLABS_BASE_PATH, value: /instance/e5fb163f-f50e-4929-a612-8d48b2dba5be/web}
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
      volumes: [{name: persistent, persistentVolumeClaim: {claimName: stopped-web}}]
status: {observedGeneration: 2}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: public-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: c8a02acf-c421-4afb-afae-0b0c6af6fa1c
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  finalizers: [kubernetes.io/pvc-protection]
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: stopped
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: stopped-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: e5fb163f-f50e-4929-a612-8d48b2dba5be
  uid: "5a0f1dd7-10e3-4392-9437-abd0d9cb7945"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  annotations: {metallb.universe.tf/loadBalancerIPs: "192.0.2.10"}
  creationTimestamp: "2027-01-01T10:24:52Z"
  labels: {crownlabs.polito.it/component: pe}
  name: public-pe
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: e7dc2d7b-b204-4645-92fb-1983b7d1499c
spec:
  allocateLoadBalancerNodePorts: true
  clusterIP: "10.96.133.214"
  clusterIPs: ["10.96.133.214"]
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
    - {name: ssh, nodePort: 31206, port: 2222, protocol: TCP, targetPort: 22}
    - {name: game, nodePort: 30466, port: 49152, protocol: UDP, targetPort: 7777}
  selector:
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  sessionAffinity: None
  type: LoadBalancer
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: public-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: aada1223-2faf-42b3-87c3-c2fd122952be
spec:
  clusterIP: None
  clusterIPs: [None]
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: gui, port: 6080, protocol: TCP, targetPort: 6080}]
  selector:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: public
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
    nginx.ingress.kubernetes.io/rewrite-target: "/$2"
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  labels:
    crownlabs.polito.it/environment: web
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: public-web
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: "77bc3d1f-843c-4481-a002-e305dd05db3a"
spec:
  rules:
    - host: crownlabs.polito.it
      http:
        paths:
          - backend: {service: {name: public-web, port: {name: gui}}}
            path: "/instance/75e26c51-2dd4-42ec-9edb-b194f1f07db2/web(/|$)(.*)"
            pathType: ImplementationSpecific
  tls: [{hosts: [crownlabs.polito.it], secretName: crownlabs-ingress-secret}]
status: {loadBalancer: {}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T10:24:52Z"
  generation: 1
  labels:
    crownlabs.polito.it/instance: public
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/template: course
    crownlabs.polito.it/tenant: instances
  name: crownlabs-allow-publicexposure-ingress-traffic-public
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: "75e26c51-2dd4-42ec-9edb-b194f1f07db2"
  uid: "6b786300-0f9f-47fd-873e-0dcd58ad65bf"
spec:
  ingress: [{ports: [{port: 22, protocol: TCP}, {port: 7777, protocol: UDP}]}]
  podSelector: {matchLabels: {crownlabs.polito.it/instance: public}}
  policyTypes: [Ingress]
