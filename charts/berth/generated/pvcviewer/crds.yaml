# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: pvcviewers.kubeflow.org
  spec:
    conversion:
      strategy: None
    group: kubeflow.org
    names:
      categories:
      - berth
      kind: PVCViewer
      plural: pvcviewers
      singular: pvcviewer
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .status.conditions[?(@.type=="Ready")].status
        name: Ready
        type: string
      - jsonPath: .status.conditions[?(@.type=="Ready")].reason
        name: Reason
        type: string
      - jsonPath: .status.url
        name: URL
        type: string
      - jsonPath: .metadata.creationTimestamp
        name: Age
        type: date
      - jsonPath: .status.nextStopTime
        name: Stops
        priority: 1
        type: string
      - jsonPath: .status.conditions[?(@.type=="Ready")].message
        name: Why
        priority: 1
        type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: One pod, by default a file browser, on a PersistentVolumeClaim.
          properties:
            spec:
              properties:
                networking:
                  description: The Service and the route.
                  nullable: true
                  properties:
                    basePrefix:
                      description: The first segment of the URL path, which goes on with the namespace and the name.
                      type: string
                    enabled:
                      description: Set to false for no Service and no route, whatever the other fields say.
                      nullable: true
                      type: boolean
                    rewrite:
                      description: What the pod sees in place of the prefix. By default, the prefix itself.
                      type: string
                    targetPort:
                      description: The pod's port behind the Service.
                      nullable: true
                      x-kubernetes-int-or-string: true
                    timeout:
                      description: How long a request may take, such as `30s`. By default there is no limit.
                      type: string
                  type: object
                podSpec:
                  description: The pod that shows it. If absent or empty, a file browser is filled in.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                pvc:
                  description: The claim to show, in the same namespace.
                  type: string
                rwoScheduling:
                  default: false
                  description: Whether to steer the pod to the node that has a ReadWriteOnce claim mounted.
                  type: boolean
              type: object
            status:
              description: What berth has observed of a viewer.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, `Routed`, and those of the Deployment."
                  items:
                    description: One aspect of an object's state.
                    properties:
                      details:
                        description: The facts behind the message, for programs.
                        nullable: true
                        properties:
                          lastLines:
                            description: The end of the output of a container that crashed.
                            type: string
                          limit:
                            description: "The limit that was or will be reached: an amount of memory, or a length of time."
                            type: string
                          pod:
                            description: The uid of the pod that was interrupted.
                            type: string
                          problem:
                            description: What is wrong, without the commands that the message advises.
                            type: string
                          shortage:
                            description: What there is too little of.
                            nullable: true
                            properties:
                              allowed:
                                description: How much the quota allows, or the largest node has.
                                type: string
                              requested:
                                description: How much the pod asks for.
                                type: string
                              resource:
                                description: The resource, such as `memory`.
                                type: string
                              tooLarge:
                                description: Whether the pod would not fit even by itself, so that waiting cannot help.
                                type: boolean
                            type: object
                          step:
                            description: "The present step of a start: `EarlierPod`, `Node`, `NewNode`, `Volumes`, `Image` or `Server`."
                            type: string
                        type: object
                      lastProbeTime:
                        description: Copied from a pod's condition.
                        nullable: true
                        type: string
                      lastTransitionTime:
                        description: When `status` last changed.
                        nullable: true
                        type: string
                      lastUpdateTime:
                        description: Copied from a Deployment's condition.
                        nullable: true
                        type: string
                      message:
                        description: The cause, for people.
                        nullable: true
                        type: string
                      reason:
                        description: The cause in one word, for programs.
                        nullable: true
                        type: string
                      status:
                        description: "`True`, `False` or `Unknown`."
                        type: string
                      stopTime:
                        description: When the workspace will be stopped, on the conditions that announce a stop.
                        nullable: true
                        type: string
                      type:
                        description: The aspect, such as `Ready`.
                        type: string
                    required:
                    - status
                    - type
                    type: object
                  type: array
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                ready:
                  default: false
                  description: Whether the pod is up to date and ready.
                  type: boolean
                url:
                  description: The URL path, or behind the gate the whole URL. It is empty if networking is off.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
