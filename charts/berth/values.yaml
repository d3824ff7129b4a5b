image:
  # No image is published. Build one, push it to your registry and name it here.
  repository: localhost/berth
  # The chart's appVersion if empty.
  tag: ""
  # Takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A kind that is off gets no CRD, permission or webhook.
kinds:
  pvcviewer: true
  notebook: true
  viewer: true
  submarine: true
  instance: true

# Flags of `berth run`, without their dashes: {routing: gateway-api, stop-idle: notebook}.
settings: {}

gate:
  # Turns the gate on: notebooks.example.org. Users log in there, and workspaces move to NAMESPACE.DOMAIN.
  domain: ""
  # instance can be added. Hubs are always served when the gate is on.
  kinds: [notebook, pvcviewer, viewer]
  # Flags of `berth gate`, without their dashes: {oidc-issuer-url: https://login.example.org, oidc-client-id: berth}.
  settings: {}
  # A Secret whose key client-secret holds the gate's secret at the OpenID provider.
  clientSecret: ""
  # How DOMAIN and *.DOMAIN reach the gate: httproute or virtualservice on settings.gateway, ingress, or none to leave
  # that to you. If empty, it follows settings.routing.
  route: ""
  ingress:
    className: ""
    # A Secret with the certificate for both hosts.
    tlsSecret: ""
    annotations: {}
  # Install although the cluster enforces no NetworkPolicy. Any pod can then reach any workspace without a login.
  allowUnenforcedNetworkPolicies: false
  replicas: 2
  podLabels: {}
  podAnnotations: {}
  env: []
  volumes: []
  volumeMounts: []

crds:
  # They upgrade with the chart and survive its removal.
  install: true
  # Create Tenant, Workspace and SharedVolume where the cluster has none. An installed one is never replaced.
  placeholders: true

certManager:
  # Take the webhook's certificate from cert-manager. Otherwise berth runs its own CA.
  enabled: false
  caDuration: 87600h
  duration: 2160h

# A ConfigMap whose ca.crt signed the API server's client certificate. With it, nobody else can call the webhook.
clientCAConfigMap: ""

ping:
  # End each install and upgrade with a Job that waits until the API server gets answers from the webhooks.
  enabled: true
  timeout: 4m

# The ports of berth's pods: for admission, and for metrics and health. A private GKE cluster reaches 10250 as it is.
webhookPort: 9443
opsPort: 8080
# For an API server that cannot reach pods. Both ports must be free on the nodes, and each replica needs a node of its own.
hostNetwork: false
# Keep both ports out of Istio's sidecar, for callers that are not in the mesh.
bypassSidecar: false

# Seat the calls for berth's Lease with the cluster's other leader elections, so that a busy API server still takes them.
flowSchema: true

serviceAccount:
  # Turn it off to use an account that exists. Helm does so by itself for Kubeflow's notebook-controller-service-account.
  create: true
  name: berth
  annotations: {}

# ClusterRoles that add Notebooks, PVCViewers and Viewers to Kubeflow's admin, edit and view roles.
userRoles: true
# Have those ClusterRoles add them to Kubernetes' built-in admin, edit and view roles too.
builtInRoles: true

replicas: 2
podDisruptionBudget: true
# How long a replica goes on admitting after SIGTERM, while the API servers learn that it is leaving.
shutdownDelaySeconds: 10

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}

podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# Over nodes and zones if empty.
topologySpreadConstraints: []
env: []
# For the settings that name a file.
volumes: []
volumeMounts: []

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach each port. Empty means anyone: an API server is seldom a pod that can be selected.
  webhookFrom: []
  metricsFrom: []

monitoring:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    # What Grafana's sidecar looks for.
    labels:
      grafana_dashboard: "1"
