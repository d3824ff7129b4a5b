# Written by `cargo xtask generate`. Do not edit.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: instances.crownlabs.polito.it
  spec:
    conversion:
      strategy: None
    group: crownlabs.polito.it
    names:
      categories:
      - berth
      kind: Instance
      plural: instances
      shortNames:
      - inst
      singular: instance
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .status.phase
        name: Phase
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
      - jsonPath: .spec.prettyName
        name: Pretty Name
        priority: 1
        type: string
      - jsonPath: .spec.running
        name: Running
        priority: 1
        type: string
      - jsonPath: .status.environments[0].expositionAccepted
        name: Exposition Accepted
        priority: 1
        type: string
      - jsonPath: .status.environments[0].ip
        name: IP Address
        priority: 1
        type: string
      - jsonPath: .status.environments[0].initialReadyTime
        name: Ready In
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
      name: v1alpha2
      schema:
        openAPIV3Schema:
          description: One user's running copy of a Template.
          properties:
            spec:
              properties:
                contentUrls:
                  additionalProperties:
                    description: An environment's content.
                    properties:
                      destination:
                        description: Where another component submits the result.
                        type: string
                      origin:
                        description: An archive to unpack before the environment starts.
                        type: string
                    type: object
                  description: By environment, where its content comes from and goes to.
                  type: object
                customizationUrls:
                  description: The 2023 form of `contentUrls` and `statusCheckUrl`.
                  properties:
                    contentDestination:
                      description: Where another component submits the result.
                      type: string
                    contentOrigin:
                      description: The first environment's origin.
                      type: string
                    statusCheck:
                      description: Counts if `statusCheckUrl` is empty.
                      type: string
                  type: object
                nodeSelector:
                  additionalProperties:
                    type: string
                  description: Counts only if the Template's is empty but present.
                  type: object
                prettyName:
                  description: The name that people see. Filled in if empty.
                  type: string
                publicExposure:
                  description: Ports to open on a load balancer's address, if the Template allows that.
                  properties:
                    ports:
                      description: The ports.
                      items:
                        description: One published port.
                        properties:
                          name:
                            description: Its name.
                            type: string
                          port:
                            default: 0
                            description: The public number, or 0 for any.
                            format: int32
                            type: integer
                          protocol:
                            default: TCP
                            description: "`TCP`, `UDP` or `SCTP`."
                            type: string
                          targetPort:
                            description: The number in the environment.
                            format: int32
                            type: integer
                        type: object
                      type: array
                  type: object
                running:
                  default: true
                  description: False stops a persistent environment, and only hides one that is not.
                  nullable: true
                  type: boolean
                statusCheckUrl:
                  description: Where another component asks whether to end the Instance.
                  type: string
                template.crownlabs.polito.it/TemplateRef:
                  description: The Template, by default in the Instance's namespace. It cannot be changed.
                  properties:
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      type: string
                  type: object
                tenant.crownlabs.polito.it/TenantRef:
                  description: The Tenant whom it belongs to. It cannot be changed.
                  properties:
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      type: string
                  type: object
              type: object
            status:
              description: What berth has observed of an Instance, and what other components keep there.
              nullable: true
              properties:
                automation:
                  description: Another component's, and left as it is.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                conditions:
                  description: "`Ready`, with the cause if it is not."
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
                environments:
                  description: In the Template's order.
                  items:
                    description: What berth has observed of one environment.
                    properties:
                      automation:
                        description: Another component's, and left as it is.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      expositionAccepted:
                        default: false
                        description: Whether its route exists and has been accepted.
                        type: boolean
                      initialReadyTime:
                        description: The Instance's age when this was first ready.
                        type: string
                      ip:
                        description: Its address within the cluster.
                        type: string
                      name:
                        description: As in the Template.
                        type: string
                      phase:
                        description: "`Importing`, `Starting`, `ResourceQuotaExceeded`, `Running`, `Ready`, `Stopping`, `Off`, `Failed` or `CreationLoopBackoff`."
                        type: string
                    required:
                    - name
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                  - name
                  x-kubernetes-list-type: map
                initialReadyTime:
                  description: How long the first environment took to become ready.
                  type: string
                ip:
                  description: The first environment's address.
                  type: string
                nextStopTime:
                  description: When berth will stop it, if nothing changes.
                  type: string
                nodeName:
                  description: The node that it runs on.
                  type: string
                nodeSelector:
                  additionalProperties:
                    type: string
                  description: The node selector that it runs with.
                  type: object
                observedGeneration:
                  description: The generation that this status is about.
                  format: int64
                  type: integer
                phase:
                  description: The phase of all environments together.
                  type: string
                publicExposure:
                  description: "The public ports: `phase`, `message`, `externalIP` and `ports`."
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                url:
                  description: Where its user finds it.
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
    name: templates.crownlabs.polito.it
  spec:
    conversion:
      strategy: None
    group: crownlabs.polito.it
    names:
      categories:
      - berth
      kind: Template
      plural: templates
      shortNames:
      - tmpl
      singular: template
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .spec.prettyName
        name: Pretty Name
        type: string
      - jsonPath: .metadata.creationTimestamp
        name: Age
        type: date
      - jsonPath: .spec.environmentList[0].image
        name: Image
        priority: 1
        type: string
      - jsonPath: .spec.environmentList[0].environmentType
        name: Type
        priority: 1
        type: string
      - jsonPath: .spec.environmentList[0].guiEnabled
        name: GUI
        priority: 1
        type: string
      - jsonPath: .spec.environmentList[0].persistent
        name: Persistent
        priority: 1
        type: string
      name: v1alpha2
      schema:
        openAPIV3Schema:
          description: The environments that each Instance of it gets. Editing it changes no existing Instance's workloads.
          properties:
            spec:
              properties:
                allowPublicExposure:
                  default: false
                  description: Whether its Instances may open ports on a load balancer's address. It takes exactly one environment.
                  type: boolean
                cleanup:
                  default: {}
                  description: When its Instances are stopped and deleted. berth does the stopping, and only CrownLabs' own automation deletes.
                  properties:
                    deleteAfterCreation:
                      default: never
                      description: After creation.
                      type: string
                    deleteAfterInactivity:
                      default: never
                      description: After the last use.
                      type: string
                    stopAfterInactivity:
                      default: never
                      description: After the last use.
                      type: string
                  type: object
                deleteAfter:
                  description: The 2023 form of `cleanup`. Its presence gives a `Container` a desktop.
                  type: string
                description:
                  description: What it is for.
                  type: string
                environmentList:
                  description: At most ten.
                  items:
                    description: One virtual machine or container.
                    properties:
                      containerStartupOptions:
                        description: For a `Container` or `Standalone`.
                        properties:
                          contentPath:
                            description: Where its disk is mounted. By default, `/media/data`.
                            type: string
                          enforceWorkdir:
                            default: false
                            description: Whether to start in `contentPath`.
                            type: boolean
                          sourceArchiveURL:
                            description: An archive to unpack first, unless the Instance names one.
                            type: string
                          startupArgs:
                            description: The container's arguments.
                            items:
                              type: string
                            type: array
                        type: object
                      disableControls:
                        default: false
                        description: Hides the desktop's control bar.
                        type: boolean
                      environmentType:
                        description: "`VirtualMachine`, `CloudVM`, `LocalVM`, `Container` or `Standalone`."
                        type: string
                      guiEnabled:
                        default: true
                        description: Whether it has a web interface, and so a route.
                        nullable: true
                        type: boolean
                      image:
                        description: A registry reference; an HTTP URL for `CloudVM`; `namespace/claim` for `LocalVM`.
                        type: string
                      mode:
                        description: "`Standard`, `Exam` or `Exercise`. Its presence gives a `Container` a desktop."
                        type: string
                      mountMyDriveVolume:
                        default: true
                        description: Whether the Tenant's own drive is mounted.
                        nullable: true
                        type: boolean
                      name:
                        description: Part of its children's names and of its URL.
                        type: string
                      persistent:
                        default: false
                        description: Whether it has a disk that survives a stop.
                        type: boolean
                      resources:
                        description: What it may use.
                        properties:
                          cpu:
                            description: Whole cores.
                            x-kubernetes-preserve-unknown-fields: true
                          disk:
                            description: A quantity, needed if the environment is persistent.
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            description: A quantity.
                            x-kubernetes-preserve-unknown-fields: true
                          otherResources:
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                            description: Extended resources, such as `nvidia.com/gpu`.
                            type: object
                          reservedCPUPercentage:
                            description: How much of those is requested, from 1 to 100.
                            format: int32
                            type: integer
                        type: object
                      rewriteURL:
                        default: false
                        description: Whether the application sees paths without the Instance's prefix.
                        type: boolean
                      sharedVolumeMounts:
                        description: SharedVolumes to mount.
                        items:
                          description: A SharedVolume in an environment.
                          properties:
                            mountPath:
                              description: An absolute path.
                              type: string
                            readOnly:
                              description: Does not bind the Workspace's managers.
                              type: boolean
                            sharedVolume:
                              description: The SharedVolume, by default in the Template's namespace.
                              properties:
                                name:
                                  description: Its name.
                                  type: string
                                namespace:
                                  description: Its namespace.
                                  type: string
                              type: object
                          type: object
                        type: array
                      storageClassName:
                        description: Of its disk. By default, the cluster's.
                        type: string
                    required:
                    - name
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                  - name
                  x-kubernetes-list-type: map
                nodeSelector:
                  additionalProperties:
                    type: string
                  description: Where its Instances run. If empty but present, each Instance chooses.
                  nullable: true
                  type: object
                prettyName:
                  description: The name that people see.
                  type: string
                workspace.crownlabs.polito.it/WorkspaceRef:
                  description: The Workspace whose quota its Instances count against.
                  properties:
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      type: string
                  type: object
              type: object
            status:
              description: A Template has nothing to report.
              nullable: true
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
