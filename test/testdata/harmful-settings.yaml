# Settings that bind a canary pod, and what the gate must make of them. The fields are as in scheduler-settings.yaml.
# The cluster has three nodes, of which one has the label `pool`, the DaemonSet agent,
# and the Deployment web, whose three replicas must be on different nodes.
- name: hard-spread-over-absent-zones
  expect: refuse
  mentions: "Deployment default/web it says: 0/3 nodes are available: 3 node(s) didn't match pod topology spread"
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]

- name: soft-spread-over-absent-zones
  expect: warn
  mentions: topology.kubernetes.io/zone, which no node has
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]

- name: hard-spread-over-hosts
  expect: accept
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}]

- name: every-pod-tied-to-one-pool
  expect: refuse
  mentions: DaemonSet default/agent
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]

- name: one-node-barred-by-name
  expect: refuse
  mentions: DaemonSet default/agent
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [node-2]}]}]

- name: a-new-profile-tied-to-one-pool
  expect: accept
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: pooled
      pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]

- name: without-NodeResourcesFit
  expect: refuse
  mentions: binds a pod that is too large for the node, because it lacks all or part of the plugin NodeResourcesFit
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: NodeResourcesFit}]}}}]

- name: without-TaintToleration
  expect: refuse
  mentions: TaintToleration
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: TaintToleration}]}}}]

- name: without-NodeAffinity
  expect: refuse
  mentions: node selector does not match
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: NodeAffinity}]}}}]

- name: a-second-profile-without-NodePorts
  expect: refuse
  mentions: Under the profile lax it binds a pod whose host port is taken
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - {schedulerName: lax, plugins: {filter: {disabled: [{name: NodePorts}]}}}

- name: without-VolumeBinding
  expect: refuse
  mentions: a pod whose volume is on another node
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: VolumeBinding}]}}}]

- name: without-the-step-that-binds-claims
  expect: refuse
  mentions: or is not bound yet, because it lacks all or part of the plugin VolumeBinding
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {preBind: {disabled: [{name: VolumeBinding}]}}}]

- name: without-SchedulingGates
  expect: refuse
  mentions: SchedulingGates
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: SchedulingGates}]}}}]

- name: without-NodePorts-on-nodes-allowed-by-name
  expect: refuse
  mentions: NodePorts
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - plugins: {filter: {disabled: [{name: NodePorts}]}}
      pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
              - matchFields: [{key: metadata.name, operator: In, values: [node-2]}]
              - matchFields: [{key: metadata.name, operator: In, values: [node-3]}]

- name: without-a-filter-that-a-workload-relies-on
  expect: refuse
  mentions: InterPodAffinity, on which pods of Deployment default/web depend
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: InterPodAffinity}]}}}]

- name: without-a-filter-that-none-relies-on
  expect: accept
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: PodTopologySpread}]}}}]

# A cordon also taints.
- name: without-NodeUnschedulable
  expect: accept
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{plugins: {multiPoint: {disabled: [{name: NodeUnschedulable}]}}}]

- name: a-resource-that-nothing-counts
  expect: warn
  mentions: no extender manages "nvidia.com/gpu"
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {ignoredResources: [nvidia.com/gpu]}}]}]

- name: a-group-that-nothing-counts
  expect: warn
  mentions: no extender manages "nvidia.com"
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {ignoredResourceGroups: [nvidia.com]}}]}]

- name: scoring-by-a-misspelt-resource
  expect: warn
  mentions: nvidia.com/gpus, which no node has (did you mean "nvidia.com/gpu"?)
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - pluginConfig:
      - name: NodeResourcesFit
        args: {scoringStrategy: {type: MostAllocated, resources: [{name: nvidia.com/gpus, weight: 5}]}}

- name: an-extender-that-no-canary-needs-is-down
  expect: warn
  mentions: cannot reach the extender at 127.0.0.1:1
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://127.0.0.1:1
      filterVerb: filter
      managedResources: [{name: example.com/licence, ignoredByScheduler: true}]

- name: a-request-every-ten-seconds
  expect: warn
  mentions: "qps: lets the scheduler bind at most 6 pods a minute"
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection: {qps: 0.1}

- name: a-day-between-tries
  expect: warn
  mentions: with this backoff
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    podInitialBackoffSeconds: 86400
    podMaxBackoffSeconds: 86400
