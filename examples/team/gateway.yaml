# A Gateway for the login host and for the host of each namespace. It is in the namespace of Traefik's pods.
# It takes routes only from berth's namespace, so no tenant can claim one of these hosts.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: notebooks
  namespace: traefik
spec:
  gatewayClassName: traefik
  listeners:
    - name: login
      hostname: notebooks.example.org
      protocol: HTTPS
      # The port of Traefik's entry point, which need not be that of its Service.
      port: 8443
      tls:
        certificateRefs: [{name: notebooks-tls}]
      allowedRoutes:
        namespaces:
          from: Selector
          selector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
    - name: workspaces
      hostname: "*.notebooks.example.org"
      protocol: HTTPS
      port: 8443
      tls:
        certificateRefs: [{name: notebooks-tls}]
      allowedRoutes:
        namespaces:
          from: Selector
          selector: {matchLabels: {kubernetes.io/metadata.name: berth-system}}
