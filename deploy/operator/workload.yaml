# Written by `cargo xtask generate`. Do not edit.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth
  namespace: berth-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: operator
      app.kubernetes.io/name: berth
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-webhook
  namespace: berth-system
spec:
  ports:
  - name: https-webhook
    port: 443
    targetPort: webhook
  selector:
    app.kubernetes.io/component: operator
    app.kubernetes.io/name: berth
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-metrics
  namespace: berth-system
spec:
  ports:
  - name: http-metrics
    port: 8080
    targetPort: ops
  selector:
    app.kubernetes.io/component: operator
    app.kubernetes.io/name: berth
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth
  namespace: berth-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: operator
      app.kubernetes.io/name: berth
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/component: operator
        app.kubernetes.io/name: berth
    spec:
      containers:
      - args:
        - run
        - --controllers=instance,notebook,pvcviewer,submarine,viewer
        - --shutdown-delay=10s
        image: localhost/berth:0.3.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: ops
          timeoutSeconds: 5
        name: berth
        ports:
        - containerPort: 9443
          name: webhook
        - containerPort: 8080
          name: ops
        readinessProbe:
          httpGet:
            path: /readyz
            port: ops
          periodSeconds: 2
          timeoutSeconds: 5
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: berth
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: operator
            app.kubernetes.io/name: berth
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      - labelSelector:
          matchLabels:
            app.kubernetes.io/component: operator
            app.kubernetes.io/name: berth
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth
spec:
  distinguisherMethod:
    type: ByUser
  matchingPrecedence: 200
  priorityLevelConfiguration:
    name: leader-election
  rules:
  - resourceRules:
    - apiGroups:
      - coordination.k8s.io
      namespaces:
      - berth-system
      resources:
      - leases
      verbs:
      - create
      - get
      - patch
    subjects:
    - kind: ServiceAccount
      serviceAccount:
        name: berth
        namespace: berth-system
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-crd-guard
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apiextensions.k8s.io
      apiVersions:
      - "*"
      operations:
      - DELETE
      resourceNames:
      - instances.crownlabs.polito.it
      - templates.crownlabs.polito.it
      - notebooks.kubeflow.org
      - pvcviewers.kubeflow.org
      - submarines.submarine.apache.org
      - viewers.kubeflow.org
      resources:
      - customresourcedefinitions
  validations:
  - expression: oldObject.metadata.?annotations[?'berth.dev/allow-deletion'].orValue('') == 'true'
    messageExpression: "\"this would delete every user's \" + oldObject.spec.names.plural + \". If you mean that, first run: \" + \"kubectl annotate crd \" + oldObject.metadata.name + \" berth.dev/allow-deletion=true\""
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: berth
    app.kubernetes.io/version: "0.3.0"
  name: berth-crd-guard
spec:
  policyName: berth-crd-guard
  validationActions:
  - Deny
