# Written by "make generate" from pkg/apis/settings/v1. Do not edit.
#
# The schema keeps unknown fields so that the policy can refuse them by name. Otherwise the API server would
# drop a misspelt field in silence for any client that does not ask for strict validation.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: schedulersettings.kubescheduler.kubescheduleroperator.github.io
spec:
  group: kubescheduler.kubescheduleroperator.github.io
  names:
    kind: SchedulerSettings
    listKind: SchedulerSettingsList
    plural: schedulersettings
    singular: schedulersettings
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.revision
      name: Revision
      type: integer
    - jsonPath: .status.schedulerVersion
      name: Version
      type: string
    - jsonPath: .status.profiles
      name: Profiles
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.image
      name: Image
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Detail
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          SchedulerSettings configures the cluster's kube-scheduler. There is one, named cluster.
          A change is checked and rehearsed, reaches one node first, and is rolled back if it fails.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: The settings.
            properties:
              arguments:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  The scheduler's flags, by their names without dashes. A value is a string or a list of strings.
                  Flags for the configuration file, kubeconfigs, the port, leader election and profiling are refused.
                type: object
              command:
                description: |-
                  The program in that image, and any subcommand. Flags go under arguments.
                  The default is kube-scheduler, on the image's PATH.
                items:
                  maxLength: 256
                  minLength: 1
                  type: string
                maxItems: 8
                type: array
              configuration:
                description: A KubeSchedulerConfiguration, which is laid over the
                  preset.
                properties:
                  apiVersion:
                    description: The format's version, which SchedulerSettings may
                      leave out.
                    enum:
                    - kubescheduler.config.k8s.io/v1
                    type: string
                  clientConnection:
                    description: How the scheduler talks to the API server.
                    properties:
                      acceptContentTypes:
                        description: The Accept header of the scheduler's requests.
                        type: string
                      burst:
                        description: Requests that may be made at once, beyond qps.
                          The default is 100.
                        format: int32
                        minimum: 0
                        type: integer
                      contentType:
                        description: The encoding of what the scheduler sends.
                        type: string
                      kubeconfig:
                        description: The operator owns this, and overrides it with
                          a warning.
                        type: string
                      qps:
                        description: Requests a second, of which each binding takes
                          one. The default is 50.
                        type: number
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  delayCacheUntilActive:
                    description: The operator keeps this off, because a standby with
                      empty caches never gets ready.
                    type: boolean
                  enableContentionProfiling:
                    description: The operator keeps this off.
                    type: boolean
                  enableProfiling:
                    description: The operator keeps this off.
                    type: boolean
                  extenders:
                    description: Web services that take part in scheduling, for every
                      profile.
                    items:
                      description: Extender is a web service that takes part in scheduling.
                      properties:
                        bindVerb:
                          description: The path of the call that binds pods in the
                            scheduler's place. Only one extender may have it.
                          type: string
                        enableHTTPS:
                          description: With no CA in tlsConfig this would verify no
                            certificate, so it then needs tlsConfig.insecure.
                          type: boolean
                        filterVerb:
                          description: The path of the call that rules nodes out.
                          type: string
                        httpTimeout:
                          description: How long a call may take, such as 30s. The
                            default is 5s.
                          pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$
                          type: string
                        ignorable:
                          description: Lets scheduling go on when the extender fails.
                          type: boolean
                        managedResources:
                          description: Limits the calls to pods that ask for one of
                            these resources. Without it, every pod depends on the
                            extender.
                          items:
                            description: ManagedResource is an extended resource that
                              an Extender looks after.
                            properties:
                              ignoredByScheduler:
                                description: Leaves it to the extender to decide whether
                                  a node has enough.
                                type: boolean
                              name:
                                description: The resource's name, such as example.com/licence.
                                type: string
                            required:
                            - name
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        nodeCacheCapable:
                          description: Sends the names of nodes, not whole nodes.
                          type: boolean
                        preemptVerb:
                          description: The path of the call that has a say in preemption.
                          type: string
                        prioritizeVerb:
                          description: The path of the call that scores nodes.
                          type: string
                        tlsConfig:
                          description: Certificates for an https address.
                          properties:
                            caData:
                              description: The authorities to trust, as PEM in base64.
                              format: byte
                              type: string
                            caFile:
                              description: The path of the authorities to trust, as
                                filesSecret provides it.
                              type: string
                            certData:
                              description: The client certificate, as PEM in base64.
                              format: byte
                              type: string
                            certFile:
                              description: The path of the scheduler's client certificate,
                                as filesSecret provides it.
                              type: string
                            insecure:
                              description: Accepts any certificate from the extender.
                              type: boolean
                            keyData:
                              description: Refused, since a key here would be copied
                                into config maps. Use keyFile.
                              format: byte
                              type: string
                            keyFile:
                              description: The path of that certificate's key, as
                                filesSecret provides it.
                              type: string
                            serverName:
                              description: The name to expect in the extender's certificate,
                                in place of the address's.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        urlPrefix:
                          description: |-
                            The address that the verbs are appended to. The scheduler uses its node's network and DNS.
                            It must have no user, password or query.
                          pattern: ^(?i)https?://
                          type: string
                        weight:
                          description: What its scores are multiplied by. It must
                            be above 0 with a prioritizeVerb.
                          format: int64
                          minimum: 0
                          type: integer
                      required:
                      - urlPrefix
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  kind:
                    description: The format's name, which SchedulerSettings may leave
                      out.
                    enum:
                    - KubeSchedulerConfiguration
                    type: string
                  leaderElection:
                    description: The operator owns this, and overrides it with a warning.
                    properties:
                      leaderElect:
                        description: Whether there is an election.
                        type: boolean
                      leaseDuration:
                        description: How long standbys wait for a silent leader.
                        type: string
                      renewDeadline:
                        description: How long a leader tries to renew its lease.
                        type: string
                      resourceLock:
                        description: The kind of object that is the lock.
                        type: string
                      resourceName:
                        description: The lease's name.
                        type: string
                      resourceNamespace:
                        description: The lease's namespace.
                        type: string
                      retryPeriod:
                        description: The time between attempts to take or renew the
                          lease.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  parallelism:
                    description: How many nodes are examined at once for one pod.
                      The default is 16.
                    format: int32
                    minimum: 1
                    type: integer
                  percentageOfNodesToScore:
                    description: The share of nodes that must fit a pod before the
                      search stops. At 0 it shrinks as the cluster grows.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                  podInitialBackoffSeconds:
                    description: How long a pod waits after its first failure. The
                      default is 1.
                    format: int64
                    minimum: 1
                    type: integer
                  podMaxBackoffSeconds:
                    description: How long a pod waits at most between attempts. The
                      default is 10.
                    format: int64
                    minimum: 1
                    type: integer
                  profiles:
                    description: Each profile serves the pods that name it. The operator
                      adds default-scheduler if it is missing.
                    items:
                      description: Profile serves the pods that name it in spec.schedulerName.
                      properties:
                        percentageOfNodesToScore:
                          description: Replaces the configuration's own percentageOfNodesToScore
                            for this profile.
                          format: int32
                          maximum: 100
                          minimum: 0
                          type: integer
                        pluginConfig:
                          description: The plugins' arguments.
                          items:
                            description: PluginConfig holds one plugin's arguments.
                            properties:
                              args:
                                description: The fields depend on the plugin. Those
                                  of built-in plugins are checked at admission.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              name:
                                description: The plugin's name.
                                type: string
                            required:
                            - name
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        plugins:
                          additionalProperties:
                            description: PluginSet changes the plugins of one extension
                              point.
                            properties:
                              disabled:
                                description: Default plugins that do not run. The
                                  name "*" stands for all.
                                items:
                                  description: Plugin is an entry of a PluginSet.
                                  properties:
                                    name:
                                      description: The plugin's name, such as NodeResourcesFit.
                                      type: string
                                    weight:
                                      description: What the plugin's score is multiplied
                                        by. It counts under score and multiPoint.
                                      format: int32
                                      minimum: 0
                                      type: integer
                                  required:
                                  - name
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              enabled:
                                description: Plugins that run after the default ones,
                                  in this order.
                                items:
                                  description: Plugin is an entry of a PluginSet.
                                  properties:
                                    name:
                                      description: The plugin's name, such as NodeResourcesFit.
                                      type: string
                                    weight:
                                      description: What the plugin's score is multiplied
                                        by. It counts under score and multiPoint.
                                      format: int32
                                      minimum: 0
                                      type: integer
                                  required:
                                  - name
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          description: |-
                            Changes to the default plugins, by extension point: multiPoint for all that a plugin has, or preEnqueue,
                            queueSort, preFilter, filter, postFilter, preScore, score, reserve, permit, preBind, bind or postBind.
                          type: object
                        schedulerName:
                          description: What pods put in spec.schedulerName. A lone
                            profile without one is default-scheduler.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    maxItems: 64
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              filesSecret:
                description: |-
                  A Secret whose keys the scheduler finds as files in /etc/kubernetes/static-pod-resources/secrets/files.
                  A change to its content is rehearsed and rolled out like any other.
                properties:
                  name:
                    description: The Secret's name. On kubeadm, it is in the namespace
                      kube-scheduler-operator.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
                x-kubernetes-preserve-unknown-fields: true
              forceRedeploymentReason:
                description: Any new text leads to a rollout, and gives settings that
                  have failed another try.
                maxLength: 1024
                type: string
              image:
                description: |-
                  Another scheduler's image, such as that of scheduler-plugins, in place of the cluster's own.
                  It runs as root on every control-plane node.
                maxLength: 512
                pattern: ^\S+$
                type: string
              keepRoomAfterBindingError:
                description: |-
                  Lets a pod keep its room, and its nominated node, for 30 s of errors while it is being bound.
                  It needs kube-scheduler 1.30 or later, and no other extender or plugin that binds.
                type: boolean
              logLevel:
                description: 'How much the scheduler logs: -v=2, 4, 6 or 10. The default
                  is Normal.'
                enum:
                - Normal
                - Debug
                - Trace
                - TraceAll
                type: string
              preset:
                description: |-
                  The starting point for default-scheduler. LowNodeUtilization, the default, spreads pods,
                  HighNodeUtilization packs them, and NoScoring takes any node that fits.
                enum:
                - LowNodeUtilization
                - HighNodeUtilization
                - NoScoring
                type: string
              replaceNodeConfiguration:
                description: On kubeadm, lets these settings take the place of a --config
                  that the nodes' manifests already have.
                type: boolean
              suspend:
                description: |-
                  While this is true, the operator changes no scheduler's settings: it rolls nothing out or back, and repairs
                  nothing. It goes on checking the settings, reporting, and renewing certificates.
                type: boolean
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            description: What the operator has made of the settings. Until it has
              seen them, observedGeneration is -1.
            properties:
              conditions:
                description: |-
                  Ready: this generation runs on every node. Reconciling: it is on its way there.
                  Stalled: it was refused or rolled back, or something must be repaired first.
                  Available and Degraded are about the schedulers, whatever they run, as is FailureHandlingFixesCarried.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              nodes:
                description: Each control-plane node's scheduler.
                items:
                  description: Node is one node's scheduler.
                  properties:
                    leader:
                      description: Whether it is the one that binds pods.
                      type: boolean
                    name:
                      description: The node's name.
                      type: string
                    revision:
                      description: The revision that its scheduler has, or 0 if it
                        has none.
                      format: int32
                      type: integer
                    state:
                      description: |-
                        Ready, Waiting, Installing, Starting, Proving, Plain, Drifted, Repairing, Crashing, NotReady, Missing
                        or NodeNotReady.
                      type: string
                    waitingFor:
                      description: Why it does not get the latest revision, or a repair,
                        just now.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status is about.
                format: int64
                type: integer
              profiles:
                description: The names that pods can put in spec.schedulerName.
                items:
                  type: string
                type: array
              revision:
                description: The last revision that every node has run.
                format: int32
                type: integer
              schedulerVersion:
                description: The Kubernetes version of that revision's scheduler.
                type: string
              warnings:
                description: What was let through, but deserves a look.
                items:
                  type: string
                type: array
            type: object
        type: object
        x-kubernetes-preserve-unknown-fields: true
        x-kubernetes-validations:
        - message: the name must be cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: schedulersettings.kubescheduler.kubescheduleroperator.github.io
spec:
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec || dyn(object).exists(k,
      !(k in dyn(oldObject)))
    name: settings-change
  matchConstraints:
    resourceRules:
    - apiGroups:
      - kubescheduler.kubescheduleroperator.github.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - schedulersettings
  validations:
  - expression: variables.outsideSpec == ''
    messageExpression: string(variables.outsideSpec).trim()
  - expression: variables.unknownFields == ''
    messageExpression: string(variables.unknownFields).trim()
  - expression: variables.command == ''
    messageExpression: string(variables.command).trim()
  - expression: variables.flags == ''
    messageExpression: string(variables.flags).trim()
  - expression: variables.plugins == ''
    messageExpression: string(variables.plugins).trim()
  - expression: variables.pluginArguments == ''
    messageExpression: string(variables.pluginArguments).trim()
  - expression: variables.combinations == ''
    messageExpression: string(variables.combinations).trim()
  - expression: variables.credentials == ''
    messageExpression: string(variables.credentials).trim()
  variables:
  - expression: dyn(object).?spec.orValue({})
    name: spec
  - expression: variables.spec.?configuration.orValue({})
    name: config
  - expression: variables.config.?profiles.orValue([])
    name: profiles
  - expression: variables.config.?extenders.orValue([])
    name: extenders
  - expression: variables.spec.?arguments.orValue({})
    name: arguments
  - expression: |-
      dyn(object).filter(k, !(k in ["apiVersion", "kind", "metadata", "spec", "status"])).map(k,
        k + ": unknown field; the settings go under spec. ").join()
    name: outsideSpec
  - expression: |-
      variables.spec.filter(k, !(k in ["arguments", "command", "configuration", "filesSecret", "forceRedeploymentReason", "image", "keepRoomAfterBindingError", "logLevel", "preset", "replaceNodeConfiguration", "suspend"])).map(k,
        "spec." + k + ": unknown field; the fields here are arguments, command, configuration, filesSecret, forceRedeploymentReason, image, keepRoomAfterBindingError, logLevel, preset, replaceNodeConfiguration, suspend. ").join() +
      (has(variables.spec.configuration) && variables.spec.configuration != null ?
        variables.spec.configuration.filter(k, !(k in ["apiVersion", "clientConnection", "delayCacheUntilActive", "enableContentionProfiling", "enableProfiling", "extenders", "kind", "leaderElection", "parallelism", "percentageOfNodesToScore", "podInitialBackoffSeconds", "podMaxBackoffSeconds", "profiles"])).map(k,
          "spec.configuration." + k + ": unknown field; the fields here are apiVersion, clientConnection, delayCacheUntilActive, enableContentionProfiling, enableProfiling, extenders, kind, leaderElection, parallelism, percentageOfNodesToScore, podInitialBackoffSeconds, podMaxBackoffSeconds, profiles. ").join() +
        (has(variables.spec.configuration.clientConnection) && variables.spec.configuration.clientConnection != null ?
          variables.spec.configuration.clientConnection.filter(k, !(k in ["acceptContentTypes", "burst", "contentType", "kubeconfig", "qps"])).map(k,
            "spec.configuration.clientConnection." + k + ": unknown field; the fields here are acceptContentTypes, burst, contentType, kubeconfig, qps. ").join() : "") +
        (has(variables.spec.configuration.extenders) && variables.spec.configuration.extenders != null ?
          variables.spec.configuration.extenders.map(v2,
            v2.filter(k, !(k in ["bindVerb", "enableHTTPS", "filterVerb", "httpTimeout", "ignorable", "managedResources", "nodeCacheCapable", "preemptVerb", "prioritizeVerb", "tlsConfig", "urlPrefix", "weight"])).map(k,
              "spec.configuration.extenders[]." + k + ": unknown field; the fields here are bindVerb, enableHTTPS, filterVerb, httpTimeout, ignorable, managedResources, nodeCacheCapable, preemptVerb, prioritizeVerb, tlsConfig, urlPrefix, weight. ").join() +
            (has(v2.managedResources) && v2.managedResources != null ?
              v2.managedResources.map(v3,
                v3.filter(k, !(k in ["ignoredByScheduler", "name"])).map(k,
                  "spec.configuration.extenders[].managedResources[]." + k + ": unknown field; the fields here are ignoredByScheduler, name. ").join()).join() : "") +
            (has(v2.tlsConfig) && v2.tlsConfig != null ?
              v2.tlsConfig.filter(k, !(k in ["caData", "caFile", "certData", "certFile", "insecure", "keyData", "keyFile", "serverName"])).map(k,
                "spec.configuration.extenders[].tlsConfig." + k + ": unknown field; the fields here are caData, caFile, certData, certFile, insecure, keyData, keyFile, serverName. ").join() : "")).join() : "") +
        (has(variables.spec.configuration.leaderElection) && variables.spec.configuration.leaderElection != null ?
          variables.spec.configuration.leaderElection.filter(k, !(k in ["leaderElect", "leaseDuration", "renewDeadline", "resourceLock", "resourceName", "resourceNamespace", "retryPeriod"])).map(k,
            "spec.configuration.leaderElection." + k + ": unknown field; the fields here are leaderElect, leaseDuration, renewDeadline, resourceLock, resourceName, resourceNamespace, retryPeriod. ").join() : "") +
        (has(variables.spec.configuration.profiles) && variables.spec.configuration.profiles != null ?
          variables.spec.configuration.profiles.map(v2,
            v2.filter(k, !(k in ["percentageOfNodesToScore", "pluginConfig", "plugins", "schedulerName"])).map(k,
              "spec.configuration.profiles[]." + k + ": unknown field; the fields here are percentageOfNodesToScore, pluginConfig, plugins, schedulerName. ").join() +
            (has(v2.pluginConfig) && v2.pluginConfig != null ?
              v2.pluginConfig.map(v3,
                v3.filter(k, !(k in ["args", "name"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[]." + k + ": unknown field; the fields here are args, name. ").join()).join() : "") +
            (has(v2.plugins) && v2.plugins != null ?
              v2.plugins.map(v3,
                v2.plugins[v3].filter(k, !(k in ["disabled", "enabled"])).map(k,
                  "spec.configuration.profiles[].plugins.*." + k + ": unknown field; the fields here are disabled, enabled. ").join() +
                (has(v2.plugins[v3].disabled) && v2.plugins[v3].disabled != null ?
                  v2.plugins[v3].disabled.map(v5,
                    v5.filter(k, !(k in ["name", "weight"])).map(k,
                      "spec.configuration.profiles[].plugins.*.disabled[]." + k + ": unknown field; the fields here are name, weight. ").join()).join() : "") +
                (has(v2.plugins[v3].enabled) && v2.plugins[v3].enabled != null ?
                  v2.plugins[v3].enabled.map(v5,
                    v5.filter(k, !(k in ["name", "weight"])).map(k,
                      "spec.configuration.profiles[].plugins.*.enabled[]." + k + ": unknown field; the fields here are name, weight. ").join()).join() : "")).join() : "")).join() : "") : "") +
      (has(variables.spec.filesSecret) && variables.spec.filesSecret != null ?
        variables.spec.filesSecret.filter(k, !(k in ["name"])).map(k,
          "spec.filesSecret." + k + ": unknown field; the fields here are name. ").join() : "")
    name: unknownFields
  - expression: |-
      (has(variables.spec.command) && size(variables.spec.command) > 0 ?
        (!has(variables.spec.image) ?
          "spec.command needs spec.image beside it. " : "") +
        (variables.spec.command.exists(w, w.startsWith("-")) ?
          "spec.command holds a flag; put flags under spec.arguments. " : "") : "")
    name: command
  - expression: |-
      variables.arguments.map(k,
        (!k.matches("^[a-zA-Z0-9][a-zA-Z0-9._-]*$") ?
          "spec.arguments: " + k + " is not a flag's name; write it without leading dashes, spaces or =. " : "") +
        (!(type(variables.arguments[k]) == string || type(variables.arguments[k]) == list && size(variables.arguments[k]) > 0 && variables.arguments[k].all(v, type(v) == string)) ?
          "spec.arguments." + k + " must be a string or a list of strings; put numbers and booleans in quotes. " : "") +
        (k.replace("_", "-").matches("^(config)$") ?
          "spec.arguments: --" + k + " would change the configuration file, which the operator owns; remove it. " : "") +
        (k.replace("_", "-").matches("^(kubeconfig|master|authentication-kubeconfig|authorization-kubeconfig)$") ?
          "spec.arguments: --" + k + " would change the connection to the API server, which the operator owns; remove it. " : "") +
        (k.replace("_", "-").matches("^(port|secure-port|address|bind-address)$") ?
          "spec.arguments: --" + k + " would change the scheduler's port, which the operator owns; remove it. " : "") +
        (k.replace("_", "-").matches("^(profiling|contention-profiling)$") ?
          "spec.arguments: --" + k + " would change profiling, which the operator owns; remove it. " : "") +
        (k.replace("_", "-").matches("^(leader-elect.*|lock-object-.*)$") ?
          "spec.arguments: --" + k + " would change leader election, which the operator owns; remove it. " : "") +
        (k.replace("_", "-").matches("^(h|help|version|write-config-to)$") ?
          "spec.arguments: --" + k + " makes the scheduler exit; remove it. " : "") +
        (k.replace("_", "-").matches("^(policy-config-file|policy-configmap(-namespace)?|use-legacy-policy-config)$") ?
          "spec.arguments: --" + k + " is gone, since Kubernetes 1.23 removed Policies; remove it, and replace the Policy; `kubectl scheduler migrate -f FILE` converts it. " : "")).join()
    name: flags
  - expression: |-
      variables.profiles.map(profile,
        profile.?plugins.orValue({}).map(point,
          (!point.matches("^[a-z][a-zA-Z]*$") || [["preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score", "reserve", "permit", "preBind", "bind", "postBind", "multiPoint", "placementGenerate", "placementScore", "podGroupPostFilter"]].exists(known, !(point in known) && known.map(k, k.lowerAscii()).exists(k, size(point) - size(k) in [-1, 0, 1] && [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16].exists(i, i + 2 <= size(k) && point.lowerAscii().startsWith(k.substring(0, i)) && point.lowerAscii().endsWith(k.substring(i + 2))))) || !(point in ["preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score", "reserve", "permit", "preBind", "bind", "postBind", "multiPoint", "placementGenerate", "placementScore", "podGroupPostFilter"]) && point == point.lowerAscii() && ["preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score", "reserve", "permit", "preBind", "bind", "postBind", "multiPoint", "placementGenerate", "placementScore", "podGroupPostFilter"].exists(k, point.startsWith(k.substring(0, 4).lowerAscii())) ?
            "spec.configuration.profiles[].plugins." + point + ": unknown extension point; they are preEnqueue, queueSort, preFilter, filter, postFilter, preScore, score, reserve, permit, preBind, bind, postBind, multiPoint, placementGenerate, placementScore, podGroupPostFilter. " : "") +
          profile.plugins[point].?enabled.orValue([]).map(plugin,
            (!has(variables.spec.image) && [["DefaultBinder", "DefaultPreemption", "DeferredPodScheduling", "DynamicResources", "GangScheduling", "ImageLocality", "InterPodAffinity", "NodeAffinity", "NodeDeclaredFeatures", "NodeName", "NodePorts", "NodeResourcesBalancedAllocation", "NodeResourcesFit", "NodeUnschedulable", "NodeVolumeLimits", "PodGroupPodsCount", "PodTopologySpread", "PrioritySort", "SchedulingGates", "TaintToleration", "TopologyPlacementGenerator", "VolumeBinding", "VolumeRestrictions", "VolumeZone", "AzureDiskLimits", "CinderLimits", "EBSLimits", "GCEPDLimits", "NodeLabel", "NodePreferAvoidPods", "NodeResourcesLeastAllocated", "NodeResourcesMostAllocated", "RequestedToCapacityRatio", "SelectorSpread", "ServiceAffinity"]].exists(known, !(plugin.name in known) && known.map(k, k.lowerAscii()).exists(k, size(plugin.name) - size(k) in [-1, 0, 1] && [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29].exists(i, i + 2 <= size(k) && plugin.name.lowerAscii().startsWith(k.substring(0, i)) && plugin.name.lowerAscii().endsWith(k.substring(i + 2))))) ?
              "spec.configuration.profiles[].plugins." + point + ": " + plugin.name + " is not a built-in plugin; correct its name, or set spec.image to a scheduler that has it. " : "")).join()).join()).join()
    name: plugins
  - expression: |-
      variables.profiles.map(profile,
        profile.?pluginConfig.orValue([]).filter(entry, has(entry.args)).map(entry,
          (entry.name == "DefaultPreemption" ?
            entry.args.filter(k, !(k in ["apiVersion", "kind", "minCandidateNodesAbsolute", "minCandidateNodesPercentage"])).map(k,
              "spec.configuration.profiles[].pluginConfig[DefaultPreemption].args." + k + ": unknown field; the fields here are apiVersion, kind, minCandidateNodesAbsolute, minCandidateNodesPercentage. ").join() +
            (!(type(entry.args.?minCandidateNodesPercentage.orValue(0)) == int && entry.args.?minCandidateNodesPercentage.orValue(0) >= 0 && entry.args.?minCandidateNodesPercentage.orValue(0) <= 100) ?
              "spec.configuration.profiles[].pluginConfig[DefaultPreemption].args.minCandidateNodesPercentage must be a whole number from 0 to 100. " : "") : "") +
          (entry.name == "DynamicResources" ?
            entry.args.filter(k, !(k in ["apiVersion", "bindingTimeout", "filterTimeout", "kind"])).map(k,
              "spec.configuration.profiles[].pluginConfig[DynamicResources].args." + k + ": unknown field; the fields here are apiVersion, bindingTimeout, filterTimeout, kind. ").join() : "") +
          (entry.name == "InterPodAffinity" ?
            entry.args.filter(k, !(k in ["apiVersion", "hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods", "kind"])).map(k,
              "spec.configuration.profiles[].pluginConfig[InterPodAffinity].args." + k + ": unknown field; the fields here are apiVersion, hardPodAffinityWeight, ignorePreferredTermsOfExistingPods, kind. ").join() +
            (!(type(entry.args.?hardPodAffinityWeight.orValue(0)) == int && entry.args.?hardPodAffinityWeight.orValue(0) >= 0 && entry.args.?hardPodAffinityWeight.orValue(0) <= 100) ?
              "spec.configuration.profiles[].pluginConfig[InterPodAffinity].args.hardPodAffinityWeight must be a whole number from 0 to 100. " : "") : "") +
          (entry.name == "NodeAffinity" ?
            entry.args.filter(k, !(k in ["addedAffinity", "apiVersion", "kind"])).map(k,
              "spec.configuration.profiles[].pluginConfig[NodeAffinity].args." + k + ": unknown field; the fields here are addedAffinity, apiVersion, kind. ").join() +
            (has(entry.args.addedAffinity) && entry.args.addedAffinity != null ?
              entry.args.addedAffinity.filter(k, !(k in ["preferredDuringSchedulingIgnoredDuringExecution", "requiredDuringSchedulingIgnoredDuringExecution"])).map(k,
                "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity." + k + ": unknown field; the fields here are preferredDuringSchedulingIgnoredDuringExecution, requiredDuringSchedulingIgnoredDuringExecution. ").join() +
              (has(entry.args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution) && entry.args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution != null ?
                entry.args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution.map(v6,
                  v6.filter(k, !(k in ["preference", "weight"])).map(k,
                    "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[]." + k + ": unknown field; the fields here are preference, weight. ").join() +
                  (has(v6.preference) && v6.preference != null ?
                    v6.preference.filter(k, !(k in ["matchExpressions", "matchFields"])).map(k,
                      "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference." + k + ": unknown field; the fields here are matchExpressions, matchFields. ").join() +
                    (has(v6.preference.matchExpressions) && v6.preference.matchExpressions != null ?
                      v6.preference.matchExpressions.map(v8,
                        v8.filter(k, !(k in ["key", "operator", "values"])).map(k,
                          "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[]." + k + ": unknown field; the fields here are key, operator, values. ").join()).join() : "") +
                    (has(v6.preference.matchFields) && v6.preference.matchFields != null ?
                      v6.preference.matchFields.map(v8,
                        v8.filter(k, !(k in ["key", "operator", "values"])).map(k,
                          "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchFields[]." + k + ": unknown field; the fields here are key, operator, values. ").join()).join() : "") : "")).join() : "") +
              (has(entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution) && entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution != null ?
                entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.filter(k, !(k in ["nodeSelectorTerms"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution." + k + ": unknown field; the fields here are nodeSelectorTerms. ").join() +
                (has(entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms) && entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms != null ?
                  entry.args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.map(v7,
                    v7.filter(k, !(k in ["matchExpressions", "matchFields"])).map(k,
                      "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[]." + k + ": unknown field; the fields here are matchExpressions, matchFields. ").join() +
                    (has(v7.matchExpressions) && v7.matchExpressions != null ?
                      v7.matchExpressions.map(v8,
                        v8.filter(k, !(k in ["key", "operator", "values"])).map(k,
                          "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[]." + k + ": unknown field; the fields here are key, operator, values. ").join()).join() : "") +
                    (has(v7.matchFields) && v7.matchFields != null ?
                      v7.matchFields.map(v8,
                        v8.filter(k, !(k in ["key", "operator", "values"])).map(k,
                          "spec.configuration.profiles[].pluginConfig[NodeAffinity].args.addedAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchFields[]." + k + ": unknown field; the fields here are key, operator, values. ").join()).join() : "")).join() : "") : "") : "") : "") +
          (entry.name == "NodeResourcesBalancedAllocation" ?
            entry.args.filter(k, !(k in ["apiVersion", "kind", "resources"])).map(k,
              "spec.configuration.profiles[].pluginConfig[NodeResourcesBalancedAllocation].args." + k + ": unknown field; the fields here are apiVersion, kind, resources. ").join() +
            (has(entry.args.resources) && entry.args.resources != null ?
              entry.args.resources.map(v5,
                v5.filter(k, !(k in ["name", "weight"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[NodeResourcesBalancedAllocation].args.resources[]." + k + ": unknown field; the fields here are name, weight. ").join()).join() : "") : "") +
          (entry.name == "NodeResourcesFit" ?
            entry.args.filter(k, !(k in ["apiVersion", "ignoredResourceGroups", "ignoredResources", "kind", "scoringStrategy"])).map(k,
              "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args." + k + ": unknown field; the fields here are apiVersion, ignoredResourceGroups, ignoredResources, kind, scoringStrategy. ").join() +
            (has(entry.args.scoringStrategy) && entry.args.scoringStrategy != null ?
              entry.args.scoringStrategy.filter(k, !(k in ["requestedToCapacityRatio", "resources", "type"])).map(k,
                "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy." + k + ": unknown field; the fields here are requestedToCapacityRatio, resources, type. ").join() +
              (has(entry.args.scoringStrategy.requestedToCapacityRatio) && entry.args.scoringStrategy.requestedToCapacityRatio != null ?
                entry.args.scoringStrategy.requestedToCapacityRatio.filter(k, !(k in ["shape"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.requestedToCapacityRatio." + k + ": unknown field; the fields here are shape. ").join() +
                (has(entry.args.scoringStrategy.requestedToCapacityRatio.shape) && entry.args.scoringStrategy.requestedToCapacityRatio.shape != null ?
                  entry.args.scoringStrategy.requestedToCapacityRatio.shape.map(v7,
                    v7.filter(k, !(k in ["score", "utilization"])).map(k,
                      "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.requestedToCapacityRatio.shape[]." + k + ": unknown field; the fields here are score, utilization. ").join()).join() : "") : "") +
              (has(entry.args.scoringStrategy.resources) && entry.args.scoringStrategy.resources != null ?
                entry.args.scoringStrategy.resources.map(v6,
                  v6.filter(k, !(k in ["name", "weight"])).map(k,
                    "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.resources[]." + k + ": unknown field; the fields here are name, weight. ").join()).join() : "") : "") +
            (!(entry.args.?scoringStrategy.?type.orValue("LeastAllocated") in ["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"]) ?
              "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.type must be one of LeastAllocated, MostAllocated, RequestedToCapacityRatio. " : "") +
            entry.args.?scoringStrategy.?resources.orValue([]).map(r,
              (!(type(r.?weight.orValue(0)) == int && r.?weight.orValue(0) >= 0 && r.?weight.orValue(0) <= 100) ?
                "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.resources[].weight must be a whole number from 0 to 100. " : "")).join() +
            entry.args.?scoringStrategy.?requestedToCapacityRatio.?shape.orValue([]).map(p,
              (!(type(p.?utilization.orValue(0)) == int && p.?utilization.orValue(0) >= 0 && p.?utilization.orValue(0) <= 100) ?
                "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.requestedToCapacityRatio.shape[].utilization must be a whole number from 0 to 100. " : "") +
              (!(type(p.?score.orValue(0)) == int && p.?score.orValue(0) >= 0 && p.?score.orValue(0) <= 10) ?
                "spec.configuration.profiles[].pluginConfig[NodeResourcesFit].args.scoringStrategy.requestedToCapacityRatio.shape[].score must be a whole number from 0 to 10. " : "")).join() : "") +
          (entry.name == "PodTopologySpread" ?
            entry.args.filter(k, !(k in ["apiVersion", "defaultConstraints", "defaultingType", "kind"])).map(k,
              "spec.configuration.profiles[].pluginConfig[PodTopologySpread].args." + k + ": unknown field; the fields here are apiVersion, defaultConstraints, defaultingType, kind. ").join() +
            (has(entry.args.defaultConstraints) && entry.args.defaultConstraints != null ?
              entry.args.defaultConstraints.map(v5,
                v5.filter(k, !(k in ["labelSelector", "matchLabelKeys", "maxSkew", "minDomains", "nodeAffinityPolicy", "nodeTaintsPolicy", "topologyKey", "whenUnsatisfiable"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[PodTopologySpread].args.defaultConstraints[]." + k + ": unknown field; the fields here are labelSelector, matchLabelKeys, maxSkew, minDomains, nodeAffinityPolicy, nodeTaintsPolicy, topologyKey, whenUnsatisfiable. ").join() +
                (has(v5.labelSelector) && v5.labelSelector != null ?
                  v5.labelSelector.filter(k, !(k in ["matchExpressions", "matchLabels"])).map(k,
                    "spec.configuration.profiles[].pluginConfig[PodTopologySpread].args.defaultConstraints[].labelSelector." + k + ": unknown field; the fields here are matchExpressions, matchLabels. ").join() +
                  (has(v5.labelSelector.matchExpressions) && v5.labelSelector.matchExpressions != null ?
                    v5.labelSelector.matchExpressions.map(v7,
                      v7.filter(k, !(k in ["key", "operator", "values"])).map(k,
                        "spec.configuration.profiles[].pluginConfig[PodTopologySpread].args.defaultConstraints[].labelSelector.matchExpressions[]." + k + ": unknown field; the fields here are key, operator, values. ").join()).join() : "") : "")).join() : "") +
            (!(entry.args.?defaultingType.orValue("System") in ["System", "List"]) ?
              "spec.configuration.profiles[].pluginConfig[PodTopologySpread].args.defaultingType must be one of System, List. " : "") : "") +
          (entry.name == "VolumeBinding" ?
            entry.args.filter(k, !(k in ["apiVersion", "bindTimeoutSeconds", "kind", "shape"])).map(k,
              "spec.configuration.profiles[].pluginConfig[VolumeBinding].args." + k + ": unknown field; the fields here are apiVersion, bindTimeoutSeconds, kind, shape. ").join() +
            (has(entry.args.shape) && entry.args.shape != null ?
              entry.args.shape.map(v5,
                v5.filter(k, !(k in ["score", "utilization"])).map(k,
                  "spec.configuration.profiles[].pluginConfig[VolumeBinding].args.shape[]." + k + ": unknown field; the fields here are score, utilization. ").join()).join() : "") +
            entry.args.?shape.orValue([]).map(p,
              (!(type(p.?utilization.orValue(0)) == int && p.?utilization.orValue(0) >= 0 && p.?utilization.orValue(0) <= 100) ?
                "spec.configuration.profiles[].pluginConfig[VolumeBinding].args.shape[].utilization must be a whole number from 0 to 100. " : "") +
              (!(type(p.?score.orValue(0)) == int && p.?score.orValue(0) >= 0 && p.?score.orValue(0) <= 10) ?
                "spec.configuration.profiles[].pluginConfig[VolumeBinding].args.shape[].score must be a whole number from 0 to 10. " : "")).join() : "")).join()).join()
    name: pluginArguments
  - expression: |-
      (variables.config.?podMaxBackoffSeconds.orValue(10) < variables.config.?podInitialBackoffSeconds.orValue(1) ?
        "spec.configuration.podMaxBackoffSeconds must be at least podInitialBackoffSeconds. " : "") +
      (size(variables.profiles) > 1 && variables.profiles.exists(a, a.?schedulerName.orValue("") == "" || !variables.profiles.exists_one(b, a.?schedulerName.orValue("") == b.?schedulerName.orValue(""))) ?
        "spec.configuration.profiles[].schedulerName is missing or a duplicate; give each profile its own name. " : "") +
      (variables.extenders.exists(e, e.?prioritizeVerb.orValue("") != "" && e.?weight.orValue(0) == 0) ?
        "spec.configuration.extenders[].weight must be above 0 beside a prioritizeVerb. " : "") +
      (variables.spec.?keepRoomAfterBindingError.orValue(false) && variables.extenders.exists(e, e.?bindVerb.orValue("") != "") ?
        "spec.keepRoomAfterBindingError cannot be set beside an extender with a bindVerb, since the scheduler allows only one that binds; remove one of the two. " : "")
    name: combinations
  - expression: |-
      (variables.extenders.exists(e, e.?tlsConfig.?keyData.orValue("") != "") ?
        "spec.configuration.extenders[].tlsConfig.keyData: is a private key, which would be copied into config maps. `kubectl scheduler migrate -f FILE` writes a Secret for it, and the settings that use it. To do that by hand, decode it from base64 into tls.key, run `kubectl create secret generic extender-keys -n kube-scheduler-operator --from-file=tls.key`, set spec.filesSecret.name of SchedulerSettings to extender-keys, and replace keyData with keyFile: /etc/kubernetes/static-pod-resources/secrets/files/tls.key. " : "") +
      (variables.extenders.exists(e, e.?urlPrefix.orValue("").matches("^[^/]*//((?:[^/]*|[^/\\[]*:[^/]*[^/0-9][^/]*/.*)@)|(\\?.+)$")) ?
        "spec.configuration.extenders[].urlPrefix: has a user, a password or a query, which would be copied into config maps and logs; remove it. To authenticate with a client certificate instead, run `kubectl create secret generic extender-keys -n kube-scheduler-operator --from-file=tls.crt,tls.key`, set spec.filesSecret.name of SchedulerSettings to extender-keys, and set tlsConfig.certFile and keyFile to tls.crt and tls.key in /etc/kubernetes/static-pod-resources/secrets/files. " : "") +
      (variables.extenders.exists(e, e.?enableHTTPS.orValue(false) && e.?urlPrefix.orValue("").matches("^(?i)https:") && !(e.?tlsConfig.?caFile.orValue("") != "" || e.?tlsConfig.?caData.orValue("") != "" || e.?tlsConfig.?insecure.orValue(false))) ?
        "spec.configuration.extenders[].enableHTTPS: with no CA, this switches off the check of the extender's certificate; set tlsConfig.caFile or caData, or tlsConfig.insecure: true if that is meant. " : "")
    name: credentials
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: schedulersettings.kubescheduler.kubescheduleroperator.github.io
spec:
  policyName: schedulersettings.kubescheduler.kubescheduleroperator.github.io
  validationActions:
  - Deny
