# The chart's values for a cluster without Kubeflow: Traefik, the gate, and idle stops.
kinds: {submarine: false, instance: false}

gate:
  domain: notebooks.example.org
  # A Secret in berth's namespace, with the key client-secret.
  clientSecret: berth-oidc
  settings:
    oidc-issuer-url: https://login.example.org
    oidc-client-id: berth
    # RoleBindings name the user oidc:ada@example.org and the group oidc:physics.
    oidc-username-claim: email
    oidc-username-prefix: "oidc:"
    oidc-groups-prefix: "oidc:"

settings:
  routing: gateway-api
  gateway: traefik/notebooks
  stop-idle: [notebook, pvcviewer, viewer]
  idle-time: 8h
