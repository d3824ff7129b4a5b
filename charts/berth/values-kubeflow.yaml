# For a Kubeflow cluster. Install into the namespace `kubeflow`.

kinds:
  submarine: false
  instance: false

settings:
  routing: istio
  gateway: kubeflow/kubeflow-gateway
  # Upstream does not cull by default either. Write `notebook` here to stop idle Notebooks.
  stop-idle: ""

# The one mesh identity that Kubeflow's Profile controller lets ask a notebook for its kernels.
# If upstream's manifests have created it, it is used as it is. It is never deleted.
serviceAccount:
  name: notebook-controller-service-account

podLabels:
  sidecar.istio.io/inject: "true"
  # Only a sidecar with this label knows the Services of users' namespaces, and so calls them with its identity.
  # Do not add `kustomize.component`: with both labels, upstream's Service would select these pods.
  app: notebook-controller
podAnnotations:
  # Admission calls the API server, so the sidecar must be there first and leave last.
  proxy.istio.io/config: '{"holdApplicationUntilProxyStarts": true, "terminationDrainDuration": "25s"}'

# The API server and Prometheus are not in the mesh, which denies whatever no policy allows.
bypassSidecar: true

# The namespace admits only its own traffic, so this lets those two in.
networkPolicy:
  enabled: true
