# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
commands:
  "--accelerator-idle-time VALUE": [check, manifests, plan, render, run]
  "--all-namespaces": [status]
  "--all-namespaces is also -A": [status]
  "--busy-cpu VALUE": [check, manifests, plan, render, run]
  "--busy-cpu defaults to 100m": [check, manifests, plan, render, run]
  "--busy-query VALUE": [check, manifests, plan, render, run]
  "--ca-overlap VALUE": [run]
  "--ca-overlap defaults to 10m": [run]
  "--ca-validity VALUE": [run]
  "--ca-validity defaults to 3650d": [run]
  "--cert-dir VALUE": [run]
  "--client-ca VALUE": [run]
  "--cluster-domain VALUE": [check, manifests, plan, render, run]
  "--cluster-domain defaults to cluster.local": [check, manifests, plan, render, run]
  "--concurrency VALUE": [run]
  "--concurrency defaults to 16": [run]
  "--container VALUE": [logs]
  "--container is also -c": [logs]
  "--context VALUE": [gate, keep, logs, open, ping, plan, run, start, status, stop]
  "--controllers VALUE": [check, crds, gate, keep, logs, manifests, open, ping, plan, render, run, start, status, stop]
  "--controllers defaults to instance":
    - check
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - render
    - run
    - start
    - status
    - stop
  "--controllers defaults to notebook":
    - check
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - render
    - run
    - start
    - status
    - stop
  "--controllers defaults to pvcviewer":
    - check
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - render
    - run
    - start
    - status
    - stop
  "--controllers defaults to submarine":
    - check
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - render
    - run
    - start
    - status
    - stop
  "--controllers defaults to viewer":
    - check
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - render
    - run
    - start
    - status
    - stop
  "--defaults": [plan]
  "--follow": [logs]
  "--follow is also -f": [logs]
  "--for VALUE": [keep]
  "--forward": [open]
  "--gate-addr VALUE": [gate]
  "--gate-addr defaults to [::]:4180": [gate]
  "--gate-domain VALUE": [check, gate, manifests, plan, render, run]
  "--gate-gateway-ca-file VALUE": [check, gate, manifests, plan, render, run]
  "--gate-gateway-url VALUE": [check, gate, manifests, plan, render, run]
  "--gate-key-rotation VALUE": [gate]
  "--gate-key-rotation defaults to 7d": [gate]
  "--gate-kinds VALUE": [check, gate, manifests, plan, render, run]
  "--gate-kinds defaults to notebook": [check, gate, manifests, plan, render, run]
  "--gate-kinds defaults to pvcviewer": [check, gate, manifests, plan, render, run]
  "--gate-kinds defaults to viewer": [check, gate, manifests, plan, render, run]
  "--gate-middleware[=VALUE]": [check, manifests, plan, render, run]
  "--gate-network-policy defaults to true": [check, manifests, plan, render, run]
  "--gate-network-policy[=VALUE]": [check, manifests, plan, render, run]
  "--gate-request-period VALUE": [check, gate, manifests, plan, render, run]
  "--gate-request-period defaults to 3m": [check, gate, manifests, plan, render, run]
  "--gate-session-time VALUE": [gate]
  "--gate-session-time defaults to 24h": [gate]
  "--gate-test-period VALUE": [check, manifests, plan, render, run]
  "--gate-test-period defaults to 30s": [check, manifests, plan, render, run]
  "--gate-trusted-namespaces VALUE": [check, manifests, plan, render, run]
  "--gate-url VALUE": [check, manifests, plan, render, run]
  "--gateway VALUE": [check, manifests, plan, render, run]
  "--gateway defaults to kubeflow/kubeflow-gateway": [check, manifests, plan, render, run]
  "--help":
    - berth
    - check
    - completions
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - reference
    - render
    - run
    - start
    - status
    - stop
  "--help is also -h":
    - berth
    - check
    - completions
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - reference
    - render
    - run
    - start
    - status
    - stop
  "--idle-time VALUE": [check, manifests, plan, render, run]
  "--idle-time defaults to 24h": [check, manifests, plan, render, run]
  "--instance-auth defaults to true": [check, manifests, plan, render, run]
  "--instance-auth-url VALUE": [check, manifests, plan, render, run]
  "--instance-auth[=VALUE]": [check, manifests, plan, render, run]
  "--instance-content-downloader-image VALUE": [check, manifests, plan, render, run]
  "--instance-content-tools-image VALUE": [check, manifests, plan, render, run]
  "--instance-content-tools-image defaults to crownlabs/content-tools": [check, manifests, plan, render, run]
  "--instance-direct-status-url defaults to false": [check, manifests, plan, render, run]
  "--instance-direct-status-url[=VALUE]": [check, manifests, plan, render, run]
  "--instance-gateway VALUE": [check, manifests, plan, render, run]
  "--instance-gateway-api defaults to false": [check, manifests, plan, render, run]
  "--instance-gateway-api[=VALUE]": [check, manifests, plan, render, run]
  "--instance-host VALUE": [check, manifests, plan, render, run]
  "--instance-host defaults to crownlabs.polito.it": [check, manifests, plan, render, run]
  "--instance-master-key VALUE": [check, manifests, plan, render, run]
  "--instance-metrics-endpoint VALUE": [check, manifests, plan, render, run]
  "--instance-metrics-endpoint defaults to instmetrics:9090": [check, manifests, plan, render, run]
  "--instance-mirror-storage-class VALUE": [check, manifests, plan, render, run]
  "--instance-mirror-storage-class defaults to pvc-mirror": [check, manifests, plan, render, run]
  "--instance-namespace-selector VALUE": [check, manifests, plan, render, run]
  "--instance-public-address-key VALUE": [check, manifests, plan, render, run]
  "--instance-public-address-key defaults to metallb.universe.tf/loadBalancerIPs": [check, manifests, plan, render, run]
  "--instance-public-annotations VALUE": [check, manifests, plan, render, run]
  "--instance-public-labels VALUE": [check, manifests, plan, render, run]
  "--instance-public-pool VALUE": [check, manifests, plan, render, run]
  "--instance-sidecars-tag VALUE": [check, manifests, plan, render, run]
  "--instance-sidecars-tag defaults to latest": [check, manifests, plan, render, run]
  "--instance-source-namespaces VALUE": [check, manifests, plan, render, run]
  "--instance-unauthenticated-modes defaults to false": [check, manifests, plan, render, run]
  "--instance-unauthenticated-modes[=VALUE]": [check, manifests, plan, render, run]
  "--instance-vnc-image VALUE": [check, manifests, plan, render, run]
  "--instance-vnc-image defaults to crownlabs/tigervnc": [check, manifests, plan, render, run]
  "--instance-websockify-image VALUE": [check, manifests, plan, render, run]
  "--instance-websockify-image defaults to crownlabs/websockify": [check, manifests, plan, render, run]
  "--kubeconfig VALUE": [gate, keep, logs, open, ping, plan, run, start, status, stop]
  "--lease-duration VALUE": [run]
  "--lease-duration defaults to 15s": [run]
  "--log-format VALUE": [gate, run]
  "--log-format defaults to auto": [gate, run]
  "--log-format may be auto": [gate, run]
  "--log-format may be json": [gate, run]
  "--log-format may be text": [gate, run]
  "--log-level VALUE": [gate, run]
  "--log-level defaults to info": [gate, run]
  "--max-keep VALUE": [check, manifests, plan, render, run]
  "--max-keep defaults to 7d": [check, manifests, plan, render, run]
  "--max-run-time VALUE": [check, manifests, plan, render, run]
  "--namespace VALUE": [check, keep, logs, open, ping, plan, render, start, status, stop]
  "--namespace defaults to default": [check, render]
  "--namespace is also -n": [check, keep, logs, open, ping, plan, render, start, status, stop]
  "--no-placeholders": [crds]
  "--notebook-culling defaults to false": [check, manifests, plan, render, run]
  "--notebook-culling[=VALUE]": [check, manifests, plan, render, run]
  "--notebook-enable-lab defaults to false": [check, manifests, plan, render, run]
  "--notebook-enable-lab[=VALUE]": [check, manifests, plan, render, run]
  "--notebook-fs-group defaults to true": [check, manifests, plan, render, run]
  "--notebook-fs-group[=VALUE]": [check, manifests, plan, render, run]
  "--notebook-host VALUE": [check, manifests, plan, render, run]
  "--notebook-host defaults to *": [check, manifests, plan, render, run]
  "--notebook-idle-time VALUE": [check, manifests, plan, render, run]
  "--notebook-probe-period VALUE": [check, manifests, plan, render, run]
  "--notebook-probe-url VALUE": [check, manifests, plan, render, run]
  "--notebook-route defaults to true": [check, manifests, plan, render, run]
  "--notebook-route[=VALUE]": [check, manifests, plan, render, run]
  "--oidc-ca-file VALUE": [gate]
  "--oidc-client-id VALUE": [gate]
  "--oidc-client-secret-file VALUE": [gate]
  "--oidc-groups-claim VALUE": [gate]
  "--oidc-groups-claim defaults to groups": [gate]
  "--oidc-groups-prefix VALUE": [gate]
  "--oidc-issuer-url VALUE": [gate]
  "--oidc-scopes VALUE": [gate]
  "--oidc-scopes defaults to email": [gate]
  "--oidc-scopes defaults to profile": [gate]
  "--oidc-username-claim VALUE": [gate]
  "--oidc-username-claim defaults to email": [gate]
  "--oidc-username-prefix VALUE": [gate]
  "--ops-addr VALUE": [gate, run]
  "--ops-addr defaults to [::]:8080": [gate, run]
  "--output VALUE": [check, plan, render, status]
  "--output defaults to text": [check, plan, status]
  "--output defaults to yaml": [render]
  "--output is also -o": [check, plan, render, status]
  "--output may be json": [check, plan, render, status]
  "--output may be text": [check, plan, status]
  "--output may be yaml": [render]
  "--port VALUE": [open]
  "--preflight defaults to true": [run]
  "--preflight-timeout VALUE": [run]
  "--preflight-timeout defaults to 3s": [run]
  "--preflight[=VALUE]": [run]
  "--previous": [logs]
  "--previous is also -p": [logs]
  "--probe-period VALUE": [check, manifests, plan, render, run]
  "--probe-period defaults to 1m": [check, manifests, plan, render, run]
  "--probe-url VALUE": [check, manifests, plan, render, run]
  "--probe-url defaults to http://{name}.{namespace}.svc.{domain}:{port}": [check, manifests, plan, render, run]
  "--prometheus-token-file VALUE": [check, manifests, plan, render, run]
  "--prometheus-url VALUE": [check, manifests, plan, render, run]
  "--pvcviewer-base-prefixes VALUE": [check, manifests, plan, render, run]
  "--pvcviewer-default-networking[=VALUE]": [check, manifests, plan, render, run]
  "--pvcviewer-image VALUE": [check, manifests, plan, render, run]
  "--pvcviewer-image defaults to filebrowser/filebrowser:latest": [check, manifests, plan, render, run]
  "--pvcviewer-pod-spec VALUE": [check, manifests, plan, render, run]
  "--readiness-probe defaults to true": [check, manifests, plan, render, run]
  "--readiness-probe[=VALUE]": [check, manifests, plan, render, run]
  "--register-webhooks": [manifests]
  "--route-filter VALUE": [check, manifests, plan, render, run]
  "--route-timeouts defaults to true": [check, manifests, plan, render, run]
  "--route-timeouts[=VALUE]": [check, manifests, plan, render, run]
  "--routing VALUE": [check, manifests, plan, render, run]
  "--routing defaults to istio": [check, manifests, plan, render, run]
  "--routing may be gateway-api": [check, manifests, plan, render, run]
  "--routing may be istio": [check, manifests, plan, render, run]
  "--routing may be none": [check, manifests, plan, render, run]
  "--shutdown-delay VALUE": [gate, run]
  "--shutdown-delay defaults to 0s": [gate, run]
  "--slow-pass VALUE": [run]
  "--slow-pass defaults to 2s": [run]
  "--stop-idle VALUE": [check, manifests, plan, render, run]
  "--stop-idle defaults to none": [check, manifests, plan, render, run]
  "--stop-warning VALUE": [check, manifests, plan, render, run]
  "--stop-warning defaults to 30m": [check, manifests, plan, render, run]
  "--strict": [check]
  "--submarine-allowed-gateways VALUE": [check, manifests, plan, render, run]
  "--submarine-anyuid defaults to true": [check, manifests, plan, render, run]
  "--submarine-anyuid[=VALUE]": [check, manifests, plan, render, run]
  "--submarine-busybox-image VALUE": [check, manifests, plan, render, run]
  "--submarine-busybox-image defaults to busybox:1.28": [check, manifests, plan, render, run]
  "--submarine-cluster-type VALUE": [check, manifests, plan, render, run]
  "--submarine-cluster-type defaults to kubernetes": [check, manifests, plan, render, run]
  "--submarine-cluster-type may be kubernetes": [check, manifests, plan, render, run]
  "--submarine-cluster-type may be openshift": [check, manifests, plan, render, run]
  "--submarine-gateway VALUE": [check, manifests, plan, render, run]
  "--submarine-mc-image VALUE": [check, manifests, plan, render, run]
  "--submarine-mc-image defaults to quay.io/minio/mc:RELEASE.2025-04-16T18-13-26Z":
    - check
    - manifests
    - plan
    - render
    - run
  "--submarine-minio-image VALUE": [check, manifests, plan, render, run]
  "--submarine-minio-image defaults to quay.io/minio/minio:RELEASE.2021-02-14T04-01-33Z":
    - check
    - manifests
    - plan
    - render
    - run
  "--submarine-repository VALUE": [check, manifests, plan, render, run]
  "--submarine-repository defaults to apache/submarine": [check, manifests, plan, render, run]
  "--submarine-route defaults to true": [check, manifests, plan, render, run]
  "--submarine-route[=VALUE]": [check, manifests, plan, render, run]
  "--submarine-seldon-gateway VALUE": [check, manifests, plan, render, run]
  "--submarine-seldon-istio defaults to true": [check, manifests, plan, render, run]
  "--submarine-seldon-istio[=VALUE]": [check, manifests, plan, render, run]
  "--submarine-tensorboard-image VALUE": [check, manifests, plan, render, run]
  "--submarine-tensorboard-image defaults to tensorflow/tensorflow:1.11.0": [check, manifests, plan, render, run]
  "--system-namespace VALUE": [check, gate, manifests, plan, render, run]
  "--system-namespace is also -n": [run]
  "--tail VALUE": [logs]
  "--timeout VALUE": [ping, start, stop]
  "--timeout defaults to 10m": [start, stop]
  "--timeout defaults to 2m": [ping]
  "--values VALUE": [plan]
  "--values is also -f": [plan]
  "--version": [berth]
  "--version is also -V": [berth]
  "--viewer-image VALUE": [check, manifests, plan, render, run]
  "--viewer-image defaults to tensorflow/tensorflow:1.13.2": [check, manifests, plan, render, run]
  "--viewer-max VALUE": [check, manifests, plan, render, run]
  "--viewer-max defaults to 50": [check, manifests, plan, render, run]
  "--viewer-namespace VALUE": [check, manifests, plan, render, run]
  "--viewer-namespace defaults to all": [check, manifests, plan, render, run]
  "--wait": [start, stop]
  "--watch": [status]
  "--watch is also -w": [status]
  "--webhook-addr VALUE": [run]
  "--webhook-addr defaults to [::]:9443": [run]
  "--webhook-service VALUE": [run]
  "--webhook-service defaults to berth-webhook": [run]
  "--webhook-url VALUE": [run]
  "argument VALUE": [completions, keep, logs, manifests, open, reference, start, stop]
  "argument VALUE...": [check, render]
  "argument may be bash": [completions]
  "argument may be elvish": [completions]
  "argument may be findings": [reference]
  "argument may be fish": [completions]
  "argument may be gate": [manifests]
  "argument may be powershell": [completions]
  "argument may be rbac": [manifests]
  "argument may be settings": [reference]
  "argument may be webhooks": [manifests]
  "argument may be zsh": [completions]
  berth:
    - check
    - completions
    - crds
    - gate
    - keep
    - logs
    - manifests
    - open
    - ping
    - plan
    - reference
    - render
    - run
    - start
    - status
    - stop
findings:
  codes:
    - api-not-installed
    - duplicate
    - ignored-field
    - immutable
    - instance-foreign-tenant
    - instance-over-quota
    - instance-quota-unknown
    - instance-template-unusable
    - invalid-image
    - invalid-name
    - invalid-quantity
    - invalid-value
    - limit-range
    - missing-field
    - missing-reference
    - name-taken
    - no-login
    - not-checked
    - not-served
    - notebook-files-not-kept
    - notebook-headers
    - pod-questioned
    - pod-refused
    - pod-security
    - pvcviewer-base-prefix
    - pvcviewer-claim-unused
    - pvcviewer-defaults-unreadable
    - pvcviewer-not-published
    - pvcviewer-published
    - quota-exhausted
    - quota-needs-resources
    - request-over-limit
    - restart-policy
    - rewrite-without-slash
    - submarine-custom-keys
    - submarine-default-keys
    - submarine-foreign-gateway
    - submarine-minio-key
    - submarine-needs-minio
    - submarine-no-migration
    - submarine-reserved-variable
    - submarine-second
    - submarine-shared-host
    - submarine-storage-grows
    - submarine-storage-shrinks
    - submarine-takes-over-volumes
    - template-environment-in-use
    - template-environment-removed
    - template-foreign-source
    - template-no-disk
    - template-unauthenticated
    - tiny-memory
    - too-complex
    - unknown-annotation
    - unknown-field
    - unknown-version
    - unknown-volume
    - viewer-evicts
    - wrong-type
resources:
  instances.crownlabs.polito.it: [Instance, berth, inst, v1alpha2]
  notebooks.kubeflow.org: [Notebook, berth, v1, v1alpha1, v1beta1]
  pvcviewers.kubeflow.org: [PVCViewer, berth, v1alpha1]
  sharedvolumes.crownlabs.polito.it: [SharedVolume, shvol, v1alpha2]
  submarines.submarine.apache.org: [Submarine, all, berth, sm, v1]
  templates.crownlabs.polito.it: [Template, berth, tmpl, v1alpha2]
  tenants.crownlabs.polito.it: [Tenant, v1alpha2]
  viewers.kubeflow.org: [Viewer, berth, v1beta1, vi]
  workspaces.crownlabs.polito.it: [Workspace, v1alpha1]
webhooks:
  advice.notebook.berth.dev:
    - "at berth-webhook:443/validate-kubeflow-org-v1-notebook"
    - "in ValidatingWebhookConfiguration berth"
  advice.validate.instance.crownlabs.polito.it:
    - "at berth-webhook:443/validator-v1alpha2-instance"
    - "in ValidatingWebhookConfiguration berth"
  advice.viewer.berth.dev:
    - "at berth-webhook:443/validate-kubeflow-org-v1beta1-viewer"
    - "in ValidatingWebhookConfiguration berth"
  advice.vpvcviewer.kb.io:
    - "at berth-webhook:443/validate-kubeflow-org-v1alpha1-pvcviewer"
    - "in ValidatingWebhookConfiguration berth"
  mpvcviewer.kb.io:
    - "at berth-webhook:443/mutate-kubeflow-org-v1alpha1-pvcviewer"
    - "in MutatingWebhookConfiguration berth"
  mutate.instance.berth.dev:
    - "at berth-webhook:443/mutate-crownlabs-polito-it-v1alpha2-instance"
    - "in MutatingWebhookConfiguration berth"
  notebook.berth.dev:
    - "at berth-webhook:443/validate-kubeflow-org-v1-notebook"
    - "in ValidatingWebhookConfiguration berth"
  submarine.berth.dev:
    - "at berth-webhook:443/validate-submarine-apache-org-v1-submarine"
    - "in ValidatingWebhookConfiguration berth"
  template.berth.dev:
    - "at berth-webhook:443/validate-crownlabs-polito-it-v1alpha2-template"
    - "in ValidatingWebhookConfiguration berth"
  validate.instance.crownlabs.polito.it:
    - "at berth-webhook:443/validator-v1alpha2-instance"
    - "in ValidatingWebhookConfiguration berth"
  viewer.berth.dev:
    - "at berth-webhook:443/validate-kubeflow-org-v1beta1-viewer"
    - "in ValidatingWebhookConfiguration berth"
  vpvcviewer.kb.io:
    - "at berth-webhook:443/validate-kubeflow-org-v1alpha1-pvcviewer"
    - "in ValidatingWebhookConfiguration berth"
