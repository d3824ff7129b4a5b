# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: notebooks.kubeflow.org
  spec:
    conversion:
      strategy: None
    group: kubeflow.org
    names:
      categories:
      - berth
      kind: Notebook
      plural: notebooks
      singular: notebook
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
      name: v1
      schema:
        openAPIV3Schema:
          description: One interactive server, such as JupyterLab.
          properties:
            spec:
              properties:
                template:
                  description: The server's pod.
                  properties:
                    spec:
                      description: A pod spec, whose first container is the server.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
              type: object
            status:
              description: What berth has observed of a Notebook.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, the pod's other conditions, and berth's own."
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
                containerState:
                  description: The state of the server's container, as in a pod's status.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                readyReplicas:
                  description: 1 if the pod is ready, else 0.
                  format: int32
                  type: integer
                url:
                  description: Its route's path, after the host if the route has one. It is empty if Notebooks get no routes.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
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
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: One interactive server, such as JupyterLab.
          properties:
            spec:
              properties:
                template:
                  description: The server's pod.
                  properties:
                    spec:
                      description: A pod spec, whose first container is the server.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
              type: object
            status:
              description: What berth has observed of a Notebook.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, the pod's other conditions, and berth's own."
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
                containerState:
                  description: The state of the server's container, as in a pod's status.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                readyReplicas:
                  description: 1 if the pod is ready, else 0.
                  format: int32
                  type: integer
                url:
                  description: Its route's path, after the host if the route has one. It is empty if Notebooks get no routes.
                  type: string
              type: object
          type: object
      served: true
      storage: false
      subresources:
        status: {}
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
          description: One interactive server, such as JupyterLab.
          properties:
            spec:
              properties:
                template:
                  description: The server's pod.
                  properties:
                    spec:
                      description: A pod spec, whose first container is the server.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
              type: object
            status:
              description: What berth has observed of a Notebook.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, the pod's other conditions, and berth's own."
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
                containerState:
                  description: The state of the server's container, as in a pod's status.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                readyReplicas:
                  description: 1 if the pod is ready, else 0.
                  format: int32
                  type: integer
                url:
                  description: Its route's path, after the host if the route has one. It is empty if Notebooks get no routes.
                  type: string
              type: object
          type: object
      served: true
      storage: false
      subresources:
        status: {}
