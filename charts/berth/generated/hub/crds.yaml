# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: hubs.berth.dev
  spec:
    conversion:
      strategy: None
    group: berth.dev
    names:
      categories:
      - berth
      kind: Hub
      plural: hubs
      singular: hub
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
      - jsonPath: .status.conditions[?(@.type=="Ready")].message
        name: Why
        priority: 1
        type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: Gives each of its members a private server.
          properties:
            spec:
              properties:
                contact:
                  description: "Whom users should ask for help: an email address, a web address or a name."
                  type: string
                egress:
                  description: NetworkPolicy rules for what servers may reach besides DNS and public addresses.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                home:
                  description: Where new users' homes are made. A change moves no existing home.
                  properties:
                    claim:
                      description: An existing claim on which each user gets a folder.
                      type: string
                    size:
                      description: The size of each user's claim. The default is 10Gi.
                      x-kubernetes-preserve-unknown-fields: true
                    storageClass:
                      description: The storage class of each user's claim.
                      type: string
                  type: object
                idleTime:
                  description: How long a server may be idle before it is stopped, or `never`. The default is 1h.
                  type: string
                images:
                  description: What a server may run. The first is the default.
                  items:
                    description: One program that users can choose.
                    properties:
                      args:
                        description: Replaces berth's arguments.
                        items:
                          type: string
                        type: array
                      command:
                        description: Replaces the image's entry point, and berth's arguments.
                        items:
                          type: string
                        type: array
                      env:
                        description: Environment variables, as in a container.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                      groups:
                        description: If set, only these groups may choose it.
                        items:
                          type: string
                        type: array
                      homePath:
                        description: Where the home is mounted. The default is `/home/coder` for code-server, and else `/home/jovyan`.
                        type: string
                      image:
                        description: The container image.
                        type: string
                      name:
                        description: What a UserServer calls this choice.
                        type: string
                      port:
                        description: The server's port. The default is 8888 for Jupyter and 8080 for code-server.
                        format: int64
                        type: integer
                      server:
                        description: "`jupyter` (the default), `code-server` or `other`."
                        type: string
                      title:
                        description: The name that users see.
                        type: string
                    type: object
                  type: array
                maxRunTime:
                  description: How long a server may run, even if it is busy.
                  type: string
                members:
                  description: Each of these gets a server.
                  properties:
                    groups:
                      description: Their groups, with the gate's prefix. Everybody who can log in is in `system:authenticated`.
                      items:
                        type: string
                      type: array
                    users:
                      description: Their names, with the gate's prefix.
                      items:
                        type: string
                      type: array
                  type: object
                podSpec:
                  description: The base of each server's pod spec. Its first container, if it has one, is the base of the server's.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                prePull:
                  description: Keeps the images on the nodes that can run them.
                  type: boolean
                shared:
                  description: Folders that members may read and staff may write.
                  items:
                    description: A claim that every server mounts.
                    properties:
                      claim:
                        description: An existing claim.
                        type: string
                      path:
                        description: Where it is mounted. A relative path is within the home.
                        type: string
                      subPath:
                        description: The folder of the claim to mount. The default is all of it.
                        type: string
                    type: object
                  type: array
                sizes:
                  description: What a server may use. The first is the default. Without any, a server may use 2Gi of memory.
                  items:
                    description: One amount of resources that users can choose.
                    properties:
                      groups:
                        description: If set, only these groups may choose it.
                        items:
                          type: string
                        type: array
                      idleTime:
                        description: Replaces the Hub's idle time.
                        type: string
                      maxRunTime:
                        description: Replaces the Hub's maximum run time.
                        type: string
                      name:
                        description: What a UserServer calls this choice.
                        type: string
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: Is added to that of `podSpec`.
                        type: object
                      resources:
                        description: Requests and limits, as in a container.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      title:
                        description: The name that users see.
                        type: string
                      tolerations:
                        description: These are added to those of `podSpec`.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                    type: object
                  type: array
                spare:
                  description: How many placeholder pods of the default size hold room for servers that are yet to start.
                  format: int32
                  type: integer
                staff:
                  description: These are members too, and may open, start and stop every server of the Hub.
                  properties:
                    groups:
                      description: Their groups, with the gate's prefix. Everybody who can log in is in `system:authenticated`.
                      items:
                        type: string
                      type: array
                    users:
                      description: Their names, with the gate's prefix.
                      items:
                        type: string
                      type: array
                  type: object
                title:
                  description: The name that users see. The default is the Hub's own name.
                  type: string
              type: object
            status:
              description: What berth has observed of a Hub.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, and berth's other conditions."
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
                url:
                  description: The link that leads each member to their own server.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: userservers.berth.dev
  spec:
    conversion:
      strategy: None
    group: berth.dev
    names:
      categories:
      - berth
      kind: UserServer
      plural: userservers
      singular: userserver
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .spec.owner.name
        name: Owner
        type: string
      - jsonPath: .spec.image
        name: Image
        type: string
      - jsonPath: .spec.size
        name: Size
        type: string
      - jsonPath: .status.conditions[?(@.type=="Ready")].status
        name: Ready
        type: string
      - jsonPath: .status.conditions[?(@.type=="Ready")].reason
        name: Reason
        type: string
      - jsonPath: .metadata.creationTimestamp
        name: Age
        type: date
      - jsonPath: .status.url
        name: URL
        priority: 1
        type: string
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
          description: One user's server in one Hub.
          properties:
            spec:
              properties:
                home:
                  description: Where the owner's files are. berth fills it in, and it cannot be changed.
                  properties:
                    claim:
                      description: The claim, in the same namespace.
                      type: string
                    subPath:
                      description: The folder. It is empty if the whole claim is the home.
                      type: string
                  type: object
                hub:
                  description: The Hub, in the same namespace. It cannot be changed.
                  type: string
                image:
                  description: The name of one of the Hub's images.
                  type: string
                owner:
                  description: Whose server it is.
                  properties:
                    id:
                      description: The provider's issuer, `#`, and the user's `sub`. If it is empty, the first to log in with the name fills it in.
                      type: string
                    name:
                      description: The name at their last start.
                      type: string
                  type: object
                running:
                  default: false
                  description: Whether it should run.
                  type: boolean
                size:
                  description: The name of one of the Hub's sizes.
                  type: string
                staff:
                  description: Whether the owner was staff at their last start, and so may write the shared folders.
                  type: boolean
              type: object
            status:
              description: What berth has observed of a UserServer.
              nullable: true
              properties:
                conditions:
                  description: "`Ready`, and berth's other conditions."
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
                hasHome:
                  description: Whether it has ever been ready, so that its home is known to exist.
                  type: boolean
                lastUsed:
                  description: When its last run ended, or was last used before that.
                  type: string
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                run:
                  description: The present run. It is added to `usage` when it ends.
                  nullable: true
                  properties:
                    accelerators:
                      description: Its GPUs and other extended resources.
                      format: int64
                      type: integer
                    hasStarted:
                      description: Whether the pod has been ready.
                      type: boolean
                    mebibytes:
                      description: Its request for memory.
                      format: int64
                      type: integer
                    milliCpu:
                      description: Its request, in thousandths of a CPU.
                      format: int64
                      type: integer
                    pod:
                      description: The pod's uid.
                      type: string
                    since:
                      description: When the pod got its node.
                      type: string
                    size:
                      description: The name of its size.
                      type: string
                  type: object
                url:
                  description: The server's address.
                  type: string
                usage:
                  description: The runs that have ended, by month and size, for 13 months.
                  items:
                    description: The use of one size in one month.
                    properties:
                      acceleratorSeconds:
                        description: That time, multiplied by its accelerators.
                        format: int64
                        type: integer
                      mebibyteSeconds:
                        description: That time, multiplied by the memory that it requested.
                        format: int64
                        type: integer
                      milliCpuSeconds:
                        description: That time, multiplied by the CPU that it requested.
                        format: int64
                        type: integer
                      month:
                        description: The month in UTC, such as `2030-01`.
                        type: string
                      seconds:
                        description: How long the server ran.
                        format: int64
                        type: integer
                      size:
                        description: The name of the size.
                        type: string
                    type: object
                  type: array
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
