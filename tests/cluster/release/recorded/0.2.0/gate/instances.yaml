# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
apiVersion: crownlabs.polito.it/v1alpha2
kind: Tenant
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: instances
  uid: "0b47cc71-bef7-48e3-82d2-f0050ad82905"
spec: {}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata:
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  name: course
  namespace: instances
  uid: "503cc06b-35d6-409d-bfce-0765e3ea9f13"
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
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 1
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: public
  namespace: instances
  uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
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
    - {lastTransitionTime: "2027-01-01T08:42:00Z", message: "", reason: Running, status: "True", type: Ready}
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "no gateway has reported on the route yet"
      reason: Pending
      status: Unknown
      type: Routed
    - lastTransitionTime: "2027-01-01T08:41:58Z"
      message: "the gate refused berth's test request through the gateway"
      reason: Tested
      status: "True"
      type: Protected
  environments: [{expositionAccepted: false, initialReadyTime: "3s", name: web, phase: Ready}]
  initialReadyTime: "3s"
  observedGeneration: 1
  phase: Ready
  publicExposure:
    message: "waiting for the load balancer to give the Service its address"
    phase: Provisioning
    ports:
      - {name: ssh, port: 2222, protocol: TCP, targetPort: 22}
      - {name: game, port: 49152, protocol: UDP, targetPort: 7777}
  url: "https://instances.nb.example.org/instance/e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0/web/"
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  annotations:
    berth.dev/stopped-by: max-run-time
    crownlabs.polito.it/last-powered-off-timestamp: "2027-01-01T08:42:02Z"
  creationTimestamp: "2027-01-01T08:41:57Z"
  generation: 2
  labels:
    crownlabs.polito.it/has-node-selector: "false"
    crownlabs.polito.it/managed-by: instance
    crownlabs.polito.it/persistent: "true"
    crownlabs.polito.it/template: course
    crownlabs.polito.it/workspace: instances
  name: stopped
  namespace: instances
  uid: "05300d59-5e49-4324-9104-a16320c619ae"
spec:
  prettyName: "Nimble Walrus"
  running: false
  template.crownlabs.polito.it/TemplateRef: {name: course}
  tenant.crownlabs.polito.it/TenantRef: {name: instances}
status:
  conditions:
    - lastTransitionTime: "2027-01-01T08:42:02Z"
      message: "it was stopped at its maximum run time; set spec.running to start it"
      reason: Stopped
      status: "False"
      type: Ready
  environments: [{expositionAccepted: false, initialReadyTime: "3s", name: web, phase: "Off"}]
  initialReadyTime: "3s"
  observedGeneration: 2
  phase: "Off"
  url: "https://instances.nb.example.org/instance/05300d59-5e49-4324-9104-a16320c619ae/web/"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: b4cccb9a-170e-4ac0-971b-c2f3f2a5ccc2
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
            - {name: CROWNLABS_BASE_PATH, value: /instance/e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0/web}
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
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: "05300d59-5e49-4324-9104-a16320c619ae"
  uid: "72585bed-ed0e-4ac7-a302-61237ba760b9"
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
            - {name: CROWNLABS_BASE_PATH, value: /instance/05300d59-5e49-4324-9104-a16320c619ae/web}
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
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: f01548e0-ca34-4707-b3e2-78c25c83fded
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: "05300d59-5e49-4324-9104-a16320c619ae"
  uid: "898f4894-e3f1-4e62-8fa1-cd5b7d29e76b"
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
status: {phase: Pending}
---
apiVersion: v1
kind: Service
metadata:
  annotations: {metallb.universe.tf/allow-shared-ip: pe, metallb.universe.tf/loadBalancerIPs: "192.0.2.10"}
  creationTimestamp: "2027-01-01T08:41:58Z"
  labels: {crownlabs.polito.it/component: pe}
  name: public-pe
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: c05874cd-745b-468a-8d7f-2e8a653fef4b
spec:
  allocateLoadBalancerNodePorts: true
  clusterIP: "10.96.118.4"
  clusterIPs: ["10.96.118.4"]
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
    - {name: ssh, nodePort: 30700, port: 2222, protocol: TCP, targetPort: 22}
    - {name: game, nodePort: 31409, port: 49152, protocol: UDP, targetPort: 7777}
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
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: "6ea86bf0-951e-4f95-9771-31cc949fb8ac"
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: namespace}
  name: berth-gate
  namespace: instances
  uid: "61b375d9-8fd7-4793-8109-9046ea4b3ab1"
spec:
  hostnames: [instances.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - filters:
        - {extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}
        - {requestRedirect: {hostname: open.invalid, statusCode: 302}, type: RequestRedirect}
      matches: [{path: {type: PathPrefix, value: /.berth/canary}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels:
    berth.dev/gate: route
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
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: "75b84568-a339-407d-874d-a88170cea9b7"
spec:
  hostnames: [instances.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: public-web, port: 6080, weight: 1}]
      filters:
        - {extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: "", type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /instance/e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0/web}}]
      timeouts: {backendRequest: "3600s", request: "3600s"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels:
    berth.dev/gate: route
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
      uid: "05300d59-5e49-4324-9104-a16320c619ae"
  uid: "6cc928ee-f8da-4799-913c-9631cc76874f"
spec:
  hostnames: [instances.nb.example.org]
  parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: kubeflow-gateway, namespace: kubeflow}]
  rules:
    - backendRefs: [{group: "", kind: Service, name: stopped-web, port: 6080, weight: 1}]
      filters:
        - {extensionRef: {group: traefik.io, kind: Middleware, name: berth-gate}, type: ExtensionRef}
        - {type: URLRewrite, urlRewrite: {path: {replacePrefixMatch: "", type: ReplacePrefixMatch}}}
      matches: [{path: {type: PathPrefix, value: /instance/05300d59-5e49-4324-9104-a16320c619ae/web}}]
      timeouts: {backendRequest: "3600s", request: "3600s"}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: namespace}
  name: berth-gate
  namespace: instances
  uid: "9e4a34cf-1953-470d-aad6-f611bcd7e921"
spec:
  forwardAuth:
    address: "http://berth-gate.berth-system.svc.cluster.local/check/forwarded"
    authResponseHeaders: [Cookie, Authorization]
    trustForwardHeader: false
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-instance-public
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: public
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: "9209904a-0923-4a3c-8dad-0a4b4693db03"
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {crownlabs.polito.it/instance: public}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
  generation: 1
  labels: {berth.dev/gate: workspace}
  name: berth-instance-stopped
  namespace: instances
  ownerReferences:
    - apiVersion: crownlabs.polito.it/v1alpha2
      blockOwnerDeletion: true
      controller: true
      kind: Instance
      name: stopped
      uid: "05300d59-5e49-4324-9104-a16320c619ae"
  uid: a39fd542-f5ef-43a0-a961-058bcf940b5d
spec:
  ingress:
    - from:
        - {podSelector: {}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
          podSelector: {matchLabels: {app.kubernetes.io/component: operator, app.kubernetes.io/name: berth}}
        - {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubeflow}}}
  podSelector: {matchLabels: {crownlabs.polito.it/instance: stopped}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: "2027-01-01T08:41:58Z"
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
      uid: e9bcd69c-de6e-4577-ab9e-1f8b8f1feed0
  uid: af375626-7407-490e-b9bf-28b0e12686cf
spec:
  ingress: [{ports: [{port: 22, protocol: TCP}, {port: 7777, protocol: UDP}]}]
  podSelector: {matchLabels: {crownlabs.polito.it/instance: public}}
  policyTypes: [Ingress]
