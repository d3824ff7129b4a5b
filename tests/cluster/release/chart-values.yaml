# The values of every released chart. With `given` set, `each` of the changes makes the chart render something else.
# The CRDs are left out where they do not matter, since they take Helm the longest.
given: {}
each:
  - crds: {install: false}
---
given: {crds: {install: false}}
each:
  - image: {repository: registry.example/berth}
  - image: {tag: v7}
  - image: {digest: "sha256:0000000000000000000000000000000000000000000000000000000000000000"}
  - image: {pullPolicy: Always}
  - imagePullSecrets: [{name: registry}]
  - kinds: {pvcviewer: false}
  - kinds: {notebook: false}
  - kinds: {viewer: false}
  - kinds: {submarine: false}
  - kinds: {instance: false}
  - settings: {routing: none, stop-idle: notebook, viewer-max: 7}
  - certManager: {enabled: true}
  - clientCAConfigMap: client-ca
  - ping: {enabled: false}
  - ping: {timeout: 7m}
  - serviceAccount: {name: operator}
  - serviceAccount: {annotations: {a: b}}
  - userRoles: false
  - builtInRoles: false
  - replicas: 3
  - webhookPort: 10250
  - opsPort: 8081
  - hostNetwork: true
  - bypassSidecar: true
  - flowSchema: false
  - serviceAccount: {create: false}
  - gate: {domain: nb.example.org}
  - podDisruptionBudget: false
  - shutdownDelaySeconds: 7
  - resources: {limits: {memory: 7Gi}}
  - podLabels: {a: b}
  - podAnnotations: {a: b}
  - priorityClassName: high
  - nodeSelector: {a: b}
  - tolerations: [{operator: Exists}]
  - affinity: {nodeAffinity: {}}
  - topologySpreadConstraints: [{maxSkew: 7, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway}]
  - env: [{name: A, value: b}]
  - volumes: [{name: a, emptyDir: {}}]
  - volumeMounts: [{name: a, mountPath: /a}]
  - networkPolicy: {enabled: true}
  - monitoring: {serviceMonitor: {enabled: true}}
  - monitoring: {alerts: {enabled: true}}
  - monitoring: {dashboard: {enabled: true}}
---
given:
  crds: {install: false}
  certManager: {enabled: true}
  networkPolicy: {enabled: true}
  monitoring: {serviceMonitor: {enabled: true}, alerts: {enabled: true}, dashboard: {enabled: true}}
each:
  - certManager: {caDuration: 7000h}
  - certManager: {duration: 700h}
  - networkPolicy: {webhookFrom: [{podSelector: {}}]}
  - networkPolicy: {metricsFrom: [{podSelector: {}}]}
  - monitoring: {serviceMonitor: {interval: 7s}}
  - monitoring: {serviceMonitor: {labels: {a: b}}}
  - monitoring: {alerts: {labels: {a: b}}}
  - monitoring: {dashboard: {labels: {a: b}}}
---
given: {crds: {install: false}, gate: {domain: nb.example.org}}
each:
  - gate: {kinds: [notebook, pvcviewer]}
  - gate: {settings: {oidc-issuer-url: "https://login.example.org", oidc-client-id: berth}}
  - gate: {settings: {oidc-issuer-url: "https://login.example.org", oidc-client-id: berth}, clientSecret: oidc}
  - gate: {replicas: 3}
  - gate: {podLabels: {a: b}}
  - gate: {podAnnotations: {a: b}}
  - gate: {env: [{name: A, value: b}]}
  - gate: {volumes: [{name: a, emptyDir: {}}]}
  - gate: {volumeMounts: [{name: a, mountPath: /a}]}
