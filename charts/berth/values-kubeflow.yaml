# For a Kubeflow cluster. Install into the namespace `kubeflow`.

kinds:
  submarine: false
  instance: false

settings:
  routing: istio
  gateway: kubeflow/kubeflow-gateway
  notebook-culling: false

# The one mesh identity that Kubeflow's Profile controller lets ask a notebook for its kernels.
serviceAccount:
  name: notebook-controller-service-account

podLabels:
  sidecar.istio.io/inject: "true"
podAnnotations:
  # The API server is not in the mesh.
  traffic.sidecar.istio.io/excludeInboundPorts: "9443"
  # Admission calls the API server, so the sidecar must be there first and leave last.
  proxy.istio.io/config: '{"holdApplicationUntilProxyStarts": true, "terminationDrainDuration": "25s"}'

# Where the namespace admits only its own traffic, this lets the API server in.
networkPolicy:
  enabled: true
