# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: submarines.submarine.apache.org
  spec:
    conversion:
      strategy: None
    group: submarine.apache.org
    names:
      categories:
      - all
      - berth
      kind: Submarine
      plural: submarines
      shortNames:
      - sm
      singular: submarine
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .status.submarineState.state
        name: State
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
      - jsonPath: .spec.version
        name: Version
        priority: 1
        type: string
      - jsonPath: .status.conditions[?(@.type=="Ready")].message
        name: Why
        priority: 1
        type: string
      name: v1
      schema:
        openAPIV3Schema:
          description: One installation of Apache Submarine. A namespace holds at most one.
          properties:
            spec:
              properties:
                agent:
                  description: The process that records the state of jobs and notebooks.
                  properties:
                    image:
                      description: Replaces the default image.
                      type: string
                  type: object
                common:
                  description: What the components have in common.
                  properties:
                    image:
                      description: Images and how they are pulled.
                      properties:
                        busybox:
                          description: Replaces the image that waits for the database.
                          type: string
                        mc:
                          description: Replaces the image that creates the buckets.
                          type: string
                        pullSecrets:
                          description: Names of Secrets, in order.
                          items:
                            type: string
                          type: array
                      type: object
                  type: object
                database:
                  description: The MariaDB that all components share.
                  properties:
                    image:
                      description: Replaces the default image.
                      type: string
                    mysqlRootPasswordSecret:
                      description: A Secret with the key `MYSQL_ROOT_PASSWORD`. By default berth generates one.
                      type: string
                    storageSize:
                      description: The size of its claim, such as `1Gi`. It can grow and never shrinks.
                      type: string
                  type: object
                minio:
                  description: The object store.
                  properties:
                    accessKey:
                      description: At least 3 bytes. It cannot be changed later.
                      type: string
                    enabled:
                      description: "Must be true: the server cannot start without it."
                      nullable: true
                      type: boolean
                    image:
                      description: Replaces the default image.
                      type: string
                    secretKey:
                      description: At least 8 bytes. It cannot be changed later.
                      type: string
                    storageSize:
                      description: The size of its claim, such as `10Gi`. It can grow and never shrinks.
                      type: string
                  type: object
                mlflow:
                  description: The MLflow tracking server.
                  properties:
                    enabled:
                      description: Whether it runs. Its claim is kept either way.
                      nullable: true
                      type: boolean
                    image:
                      description: Replaces the default image.
                      type: string
                    storageSize:
                      description: The size of its claim, such as `10Gi`. It can grow and never shrinks.
                      type: string
                  type: object
                server:
                  description: The workbench and its API.
                  properties:
                    env:
                      description: Variables, as in a container. One replaces a built-in variable of its name.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    image:
                      description: Replaces the default image.
                      type: string
                    replicas:
                      description: At least 1.
                      format: int32
                      nullable: true
                      type: integer
                  type: object
                tensorboard:
                  description: The TensorBoard for experiments' logs.
                  properties:
                    enabled:
                      description: Whether it runs. Its claim is kept either way.
                      nullable: true
                      type: boolean
                    image:
                      description: Replaces the default image.
                      type: string
                    storageSize:
                      description: The size of its claim, such as `10Gi`. It can grow and never shrinks.
                      type: string
                  type: object
                version:
                  description: The release, as in the tags of the default images.
                  type: string
                virtualservice:
                  description: The route.
                  properties:
                    gateways:
                      description: Each as `namespace/name`. By default, the one in berth's settings.
                      items:
                        type: string
                      type: array
                    hosts:
                      description: By default, any host.
                      items:
                        type: string
                      type: array
                  type: object
              type: object
            status:
              description: What berth has observed of a Submarine.
              nullable: true
              properties:
                availableDatabaseReplicas:
                  description: The database's ready replicas.
                  format: int32
                  type: integer
                availableServerReplicas:
                  description: The server's available replicas.
                  format: int32
                  type: integer
                conditions:
                  description: "`Ready`, `Routed`, and one for each component."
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
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                submarineState:
                  description: The state of the whole.
                  properties:
                    errorMessage:
                      description: Why it has failed.
                      type: string
                    state:
                      description: "`CREATING`, `RUNNING` or `FAILED`."
                      type: string
                  type: object
                url:
                  description: Its route's path, after the first host if it names one. It is empty if Submarines get no routes.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
