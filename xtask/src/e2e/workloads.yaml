# What runs on the real node, in images that the testbed builds. The Notebook comes first: it is the first apply.
apiVersion: kubeflow.org/v1
kind: Notebook
metadata: {name: intro, namespace: demo}
spec:
  template:
    spec:
      containers:
        - name: intro
          image: localhost/jupyterlab:testbed
          volumeMounts: [{name: home, mountPath: /home/jovyan}]
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: home}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: home, namespace: demo}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: kubeflow.org/v1alpha1
kind: PVCViewer
metadata: {name: home, namespace: demo}
spec:
  pvc: home
  rwoScheduling: true
---
apiVersion: kubeflow.org/v1beta1
kind: Viewer
metadata: {name: training, namespace: demo}
spec:
  type: tensorboard
  tensorboardSpec:
    logDir: /tmp/logs
    tensorflowImage: localhost/tensorboard:testbed
---
apiVersion: crownlabs.polito.it/v1alpha1
kind: Workspace
metadata: {name: statistics}
spec:
  quota: {instances: 2, cpu: 4, memory: 8Gi}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Tenant
metadata: {name: student}
spec: {}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Template
metadata: {name: page, namespace: demo}
spec:
  prettyName: A web page
  description: One page below the path that berth gives it
  workspace.crownlabs.polito.it/WorkspaceRef: {name: statistics}
  environmentList:
    - name: web
      environmentType: Standalone
      image: localhost/standalone:testbed
      mountMyDriveVolume: false
      resources: {cpu: 1, reservedCPUPercentage: 10, memory: 128Mi}
---
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata: {name: lab, namespace: demo}
spec:
  template.crownlabs.polito.it/TemplateRef: {name: page, namespace: demo}
  tenant.crownlabs.polito.it/TenantRef: {name: student}
