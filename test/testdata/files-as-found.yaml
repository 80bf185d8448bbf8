# Files as people really have them, after public reports. Each is run as `kubectl-scheduler COMMAND -f -`, with no cluster.
# `exit` is the right status, `says` must appear in the output (any letter case), `never` must not be on standard output.
# The right results are model-labelled, from Kubernetes' source and documentation.

- name: vendor-map-valid
  source: https://github.com/Project-HAMi/HAMi/blob/0af92354e95f906e10c4e42cdce7c2601ed75b0d/charts/hami/templates/scheduler/configmap.yaml
  command: check
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: slicer-scheduler, namespace: slicer-system}
    data:
      config.yaml: |
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        leaderElection: {leaderElect: false}
        profiles:
        - schedulerName: default-scheduler
        extenders:
        - urlPrefix: http://127.0.0.1:18443
          filterVerb: filter
          nodeCacheCapable: true
          managedResources:
          - {name: slicer.example/share, ignoredByScheduler: true}
  exit: 0
  says: [leaderElection]
  right: The configuration inside is valid, so it passes with the leaderElection warning that it gets as a bare file; the map's name and namespace deserve a warning at most.

- name: install-bundle-wrong-field
  source: https://github.com/kubernetes/website/pull/36253
  command: check
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: packer, namespace: kube-system}
    data:
      packer.yaml: |
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        profiles:
        - schedulerName: default-scheduler
          pluginConfig:
          - name: NodeResourcesFit
            args:
              scoringStrategy:
                type: RequestedToCapacityRatio
                requestedToCapacityRatioParam:
                  shape: [{utilization: 0, score: 1}, {utilization: 90, score: 9}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: packer, namespace: kube-system}
    spec: {replicas: 1}
  exit: 1
  says: [requestedToCapacityRatioParam]
  right: The wrong field name, which Kubernetes' own documentation once showed and strict decoding refuses, is named.

- name: talos-patch-duplicate-profile
  source: https://github.com/onedr0p/cluster-template/issues/1647
  command: check
  input: |
    cluster:
      scheduler:
        config:
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
          - schedulerName: default-scheduler
            percentageOfNodesToScore: 60
          - schedulerName: default-scheduler
            percentageOfNodesToScore: 60
  exit: 1
  says: ["profiles[1].schedulerName", default-scheduler]
  right: The configuration nested in a Talos machine patch is found, and its repeated profile name, which the scheduler refuses, is named.

- name: policy-beside-its-loader-in-one-map
  source: https://github.com/dell/csi-baremetal/blob/0db109b7a319f57884956449618a5a050d02442f/charts/csi-baremetal-scheduler-extender/templates/patcher-configmap.yaml
  command: migrate
  input: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: disk-ranker}
    data:
      loader.yaml: |
        apiVersion: kubescheduler.config.k8s.io/v1alpha1
        kind: KubeSchedulerConfiguration
        algorithmSource:
          policy:
            file: {path: /srv/disk-ranker/rules.yaml}
      rules.yaml: |
        apiVersion: v1
        kind: Policy
        extenders:
        - urlPrefix: http://127.0.0.1:18890
          prioritizeVerb: rank
          weight: 3
          httpTimeout: 12000000000
  exit: 0
  says: ["127.0.0.1:18890", "httpTimeout: 12s"]
  never: ["algorithmSource:"]
  right: The map holds exactly one Policy, which its other key only points to, so that Policy is converted.

- name: v1beta3-full-dump
  source: https://github.com/libopenstorage/stork/issues/1808
  command: migrate
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1beta3
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        multiPoint:
          enabled:
          - {name: TaintToleration, weight: 4}
          - {name: EBSLimits}
          - {name: GCEPDLimits}
          - {name: NodeVolumeLimits}
      pluginConfig:
      - name: DefaultPreemption
        args:
          apiVersion: kubescheduler.config.k8s.io/v1beta3
          kind: DefaultPreemptionArgs
          minCandidateNodesAbsolute: 40
  exit: 0
  says: ["minCandidateNodesAbsolute: 40", "weight: 4", EBSLimits]
  never: [k8s.io/v1beta3, "name: EBSLimits", "name: GCEPDLimits"]
  right: The version changes at the top and inside the arguments, and the volume-limit plugins that 1.32 removed are dropped with a note.

- name: v1beta1-most-allocated
  source: https://github.com/openshift/cluster-kube-scheduler-operator/pull/392
  command: migrate
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1beta1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        score:
          disabled: [{name: NodeResourcesLeastAllocated}]
          enabled: [{name: NodeResourcesMostAllocated, weight: 7}]
      pluginConfig:
      - name: NodeResourcesMostAllocated
        args:
          resources: [{name: cards.example/gpu, weight: 9}]
  exit: 0
  says: ["type: MostAllocated", "weight: 7", cards.example/gpu]
  never: [k8s.io/v1beta1, "name: NodeResourcesMostAllocated", "name: NodeResourcesLeastAllocated"]
  right: The removed plugin becomes NodeResourcesFit with the MostAllocated strategy, keeping its weight and resources, as Kubernetes' migration notes say.

- name: v1alpha2-legacy-extender
  source: https://github.com/kubernetes/kubernetes/pull/91625
  command: migrate
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1alpha2
    kind: KubeSchedulerConfiguration
    disablePreemption: true
    extenders:
    - urlPrefix: http://127.0.0.1:18900/place
      prioritizeVerb: rank
      weight: 2
      enableHttps: false
      httpTimeout: 20000000000
  exit: 0
  says: ["httpTimeout: 20s", "name: DefaultPreemption"]
  never: [k8s.io/v1alpha2, "disablePreemption:"]
  right: The timeout in nanoseconds becomes a duration, the old spelling enableHttps is accepted, and disablePreemption becomes a disabled DefaultPreemption plugin.

- name: v1alpha1-top-level-settings
  source: https://github.com/kubernetes/kops/issues/7740
  command: migrate
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1alpha1
    kind: KubeSchedulerConfiguration
    schedulerName: default-scheduler
    algorithmSource: {provider: DefaultProvider}
    hardPodAffinitySymmetricWeight: 25
    bindTimeoutSeconds: 240
    leaderElection:
      leaderElect: true
      lockObjectName: old-lock
  exit: 0
  says: ["hardPodAffinityWeight: 25", "name: VolumeBinding", "bindTimeoutSeconds: 240"]
  never: [k8s.io/v1alpha1, "algorithmSource:", "lockObjectName:"]
  right: The top-level settings move into a profile, as arguments of InterPodAffinity and VolumeBinding, and the fields that v1 lacks are dropped.

- name: old-version-check-names-the-way-out
  source: https://github.com/kelseyhightower/kubernetes-the-hard-way/issues/687
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1beta1
    kind: KubeSchedulerConfiguration
    percentageOfNodesToScore: 70
  exit: 1
  says: [v1beta1, migrate]
  right: It is refused, and the message names the migrate command, as the message for a Policy does.

- name: v1-with-old-version-in-args
  source: https://github.com/libopenstorage/operator/pull/1395
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: InterPodAffinity
        args:
          apiVersion: kubescheduler.config.k8s.io/v1beta3
          kind: InterPodAffinityArgs
          hardPodAffinityWeight: 3
  exit: 1
  says: [v1beta3, "pluginConfig[0]"]
  right: Changing only the first line, as today's apiVersion error invites, leaves an old version in the arguments, which kube-scheduler 1.34.3 refuses to decode.

- name: policy-extender-unknown-field
  source: https://github.com/Project-HAMi/HAMi/blob/0af92354e95f906e10c4e42cdce7c2601ed75b0d/charts/hami/templates/scheduler/configmap.yaml
  command: migrate
  input: |
    {
      "kind": "Policy",
      "apiVersion": "v1",
      "extenders": [{
        "urlPrefix": "http://127.0.0.1:18443",
        "filterVerb": "filter",
        "nodeCacheCapable": true,
        "managedResources": [{"name": "slicer.example/share", "ignoredByScheduler": true}],
        "ignoreable": true
      }]
    }
  exit: 0
  says: [ignoreable, slicer.example/share]
  never: ["ignoreable:", "ignorable: true"]
  right: 1.22 decoded extenders leniently (LegacyExtender.UnmarshalJSON) and ignored the misspelt field, so it is dropped with a note and must not take effect.

- name: policy-resource-weight-above-100
  source: https://github.com/kubernetes/kubernetes/blob/a23d4fdd58eef400a9f7af9590f7d97210de250a/pkg/scheduler/apis/config/validation/validation_pluginargs.go
  command: migrate
  input: |
    kind: Policy
    apiVersion: v1
    priorities:
    - name: FillCardsFirst
      weight: 2
      argument:
        requestedToCapacityRatioArguments:
          shape: [{utilization: 0, score: 0}, {utilization: 100, score: 10}]
          resources:
          - {name: cards.example/gpu, weight: 400}
          - {name: cpu, weight: 40}
  exit: 0
  says: ["type: RequestedToCapacityRatio", cards.example/gpu]
  never: ["weight: 400"]
  right: A Policy's resource weights had no upper limit (validateResourcesNoMax) and only their ratio counts, so they are scaled into 1 to 100.

- name: policy-built-in-name-beats-argument
  source: https://github.com/kubernetes/kubernetes/blob/054d429d9f8bc8de4fc82e6cf2281e12a13fe1f2/pkg/scheduler/framework/plugins/legacy_registry.go
  command: migrate
  input: |
    kind: Policy
    apiVersion: v1
    priorities:
    - name: NodeAffinityPriority
      weight: 6
      argument:
        labelPreference: {label: disks.example/fast, presence: true}
  exit: 0
  says: ["name: NodeAffinity", "weight: 6"]
  right: ProcessPriorityPolicy used a built-in name and ignored its argument, so NodeAffinity scored at weight 6 and must go on doing so.

- name: filter-extender-blinds-scoring
  source: https://github.com/kubernetes/kubernetes/issues/141781
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://127.0.0.1:18099
      filterVerb: filter
      ignorable: true
  exit: 0
  says: [nodeCacheCapable]
  right: It warns that, since kubernetes#130537, nodes that come back from such an extender look empty to the resource scorers.

- name: default-spread-strands-pods
  source: https://github.com/cozystack/cozystack/issues/3358
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints:
          - {maxSkew: 1, topologyKey: site.example/room, whenUnsatisfiable: DoNotSchedule}
  exit: 0
  says: ["defaultConstraints[0]", site.example/room]
  right: It warns that nodes without this label are ruled out for every ReplicaSet and StatefulSet pod that has no constraints of its own.

- name: added-affinity-strands-daemonsets
  source: https://github.com/kubernetes/kubernetes/issues/95738
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - {key: pools.example/general, operator: Exists}
  exit: 0
  says: [addedAffinity, DaemonSet]
  right: It warns that the DaemonSet controller does not know of addedAffinity, so its pods for the other nodes stay Pending.

- name: added-profile-breaks-queue-sort
  source: https://github.com/koordinator-sh/koordinator/blob/04ed8729f8d9530b295768922debcb53e66cf074/config/manager/scheduler-config.yaml
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: batch-first
      plugins:
        queueSort:
          disabled: [{name: "*"}]
          enabled: [{name: PrioritySort}]
  exit: 0
  says: [queueSort]
  right: The file is valid as written, so the added default-scheduler profile takes the same queueSort, the warning says so, and --scheduler-binary passes too.

- name: own-plugin-near-a-built-in
  source: https://kubernetes.io/docs/reference/scheduling/config/
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        score:
          enabled:
          - {name: NodeAffinity, weight: 2}
          - {name: ZoneAffinity, weight: 3}
      pluginConfig:
      - name: ZoneAffinity
        args: {homeZone: north}
  exit: 0
  says: [ZoneAffinity]
  right: An image may register any plugin name, and one with its own arguments beside the built-in is no typo, so it gets the usual warning.

- name: https-without-a-ca
  source: https://github.com/Project-HAMi/HAMi/pull/2528
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: https://ranker.example:9443
      prioritizeVerb: rank
      weight: 1
      enableHTTPS: true
  exit: 1
  says: [enableHTTPS, "insecure: true"]
  right: It refuses, because enableHTTPS with no CA switches certificate verification off (makeTransport in pkg/scheduler/extender.go).

- name: extender-at-name-dot-namespace
  source: https://github.com/libopenstorage/operator/pull/1395
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://volume-ranker.kube-system:18099
      prioritizeVerb: rank
      weight: 5
  exit: 0
  says: ["extenders[0].urlPrefix"]
  right: It warns, as it does for names that end in .svc, that only cluster DNS knows this name and the scheduler uses its node's.

- name: extender-overwrites-ignored-resources
  source: https://github.com/kubernetes/kubernetes/blob/008b3652959ca58af8be3fb5b6ecfe9ae7638282/pkg/scheduler/scheduler.go
  command: check
  input: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          ignoredResources: [licences.example/seat]
    extenders:
    - urlPrefix: http://127.0.0.1:18251
      filterVerb: filter
      nodeCacheCapable: true
      managedResources:
      - {name: disks.example/capacity, ignoredByScheduler: true}
  exit: 0
  says: [ignoredResources]
  right: It warns that the scheduler replaces ignoredResources with the extenders' ignoredByScheduler list, so the seats are counted after all.
