# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    helm.sh/resource-policy: keep
  name: viewers.kubeflow.org
spec:
  conversion:
    strategy: None
  group: kubeflow.org
  names:
    categories:
    - berth
    kind: Viewer
    plural: viewers
    shortNames:
    - vi
    singular: viewer
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.tensorboardSpec.logDir
      name: Logs
      priority: 1
      type: string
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
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: One TensorBoard, as the Pipelines UI starts them.
        properties:
          spec:
            properties:
              podTemplateSpec:
                description: The base of the pod template. The first container's name, image, arguments and ports are replaced.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              tensorboardSpec:
                description: What to show, and with which image.
                properties:
                  logDir:
                    description: Passed to `--logdir` as it is.
                    type: string
                  tensorflowImage:
                    description: An image that has TensorBoard. By default, the one in berth's settings.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              type:
                description: Must be `tensorboard`.
                type: string
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: What berth has observed of a Viewer.
            nullable: true
            properties:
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
              nextStopTime:
                description: When berth will stop it, if nothing changes.
                type: string
              observedGeneration:
                description: The generation that this status is about.
                format: int64
                type: integer
              url:
                description: Where it is published, if it is behind the gate.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
