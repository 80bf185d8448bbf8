# Scheduler settings, and what the operator must do with each.
#   config:    the text of config.yaml in the config map openshift-config/kube-scheduler-config
#   arguments: spec.unsupportedConfigOverrides.arguments of the KubeScheduler object
#   vanilla:   what kube-scheduler 1.34.3 does when it is given the input directly
#   expect:    accept, warn (rolled out with a warning) or refuse (no node is touched)
#   mentions:  text that the warning or refusal holds, in any letter case
- name: ok-minimal
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration

- name: ok-most-allocated
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated

- name: ok-two-profiles
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: second
      plugins:
        score:
          enabled:
          - name: ImageLocality
            weight: 5

- name: ok-nnn-gate
  expect: accept
  vanilla: works
  arguments:
    feature-gates:
    - NominatedNodeNameForExpectation=true

- name: ok-tls-intermediate
  expect: accept
  vanilla: works
  arguments:
    tls-min-version:
    - VersionTLS12
    tls-cipher-suites:
    - TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256

- name: unknown-plugin
  expect: refuse
  mentions: NodeResourcesFitt
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        score:
          enabled:
          - name: NodeResourcesFitt

- name: removed-plugin
  expect: refuse
  mentions: EBSLimits
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        filter:
          enabled:
          - name: EBSLimits

- name: disable-unknown-plugin
  expect: warn
  mentions: Nope
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        score:
          disabled:
          - name: Nope

- name: misspelt-field
  expect: refuse
  mentions: percentageOfNodeToScore
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    percentageOfNodeToScore: 50

- name: misspelt-args-field
  expect: refuse
  mentions: scoringStrategi
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategi:
            type: MostAllocated

- name: bad-yaml
  expect: refuse
  mentions: line
  vanilla: exits
  config: "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nprofiles:\n\t- x\n"

- name: v1beta3
  expect: refuse
  mentions: v1beta3
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1beta3
    kind: KubeSchedulerConfiguration

- name: policy-kind
  expect: refuse
  mentions: Policy
  vanilla: exits
  config: |
    apiVersion: v1
    kind: Policy
    predicates: []

- name: no-default-profile
  expect: warn
  mentions: default-scheduler
  vanilla: binds nothing
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: other

- name: negative-weight
  expect: refuse
  mentions: weight
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        score:
          enabled:
          - name: ImageLocality
            weight: -5

- name: percentage-150
  expect: refuse
  mentions: percentageOfNodesToScore
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    percentageOfNodesToScore: 150

- name: backoff-inverted
  expect: refuse
  mentions: podMaxBackoffSeconds
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    podInitialBackoffSeconds: 20
    podMaxBackoffSeconds: 5

- name: no-bind
  expect: refuse
  mentions: bind
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        bind:
          disabled:
          - name: '*'

- name: different-queuesort
  expect: refuse
  mentions: queueSort
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: second
      plugins:
        queueSort:
          disabled:
          - name: '*'
          enabled:
          - name: OtherSort

- name: prefilter-disabled
  expect: refuse
  mentions: PreFilter
  vanilla: binds nothing
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        preFilter:
          disabled:
          - name: '*'

- name: volume-limits-disabled
  expect: warn
  mentions: NodeVolumeLimits
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        multiPoint:
          disabled:
          - name: NodeVolumeLimits

- name: bad-args-strategy
  expect: refuse
  mentions: MostRequested
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostRequested

- name: renew-gt-lease
  expect: warn
  mentions: leaderElection
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaseDuration: 15s
      renewDeadline: 30s

- name: retry-too-long
  expect: warn
  mentions: leaderElection
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaseDuration: 15s
      renewDeadline: 10s
      retryPeriod: 9s

- name: lease-namespace-missing
  expect: warn
  mentions: leaderElection
  vanilla: binds nothing
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      resourceNamespace: nope

- name: kubeconfig-missing
  expect: warn
  mentions: kubeconfig
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection:
      kubeconfig: /etc/kubernetes/scheduler.conf

- name: extender-unreachable
  expect: refuse
  mentions: 127.0.0.1:1
  vanilla: binds nothing
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://127.0.0.1:1/
      filterVerb: filter

- name: unknown-gate
  expect: refuse
  mentions: Nope
  vanilla: exits
  arguments:
    feature-gates:
    - Nope=true

- name: locked-gate-false
  expect: refuse
  mentions: SidecarContainers
  vanilla: exits
  arguments:
    feature-gates:
    - DynamicResourceAllocation=true,SidecarContainers=false

- name: unknown-flag
  expect: refuse
  mentions: nope
  vanilla: exits
  arguments:
    nope:
    - '1'

- name: policy-flag
  expect: refuse
  mentions: policy-configmap
  vanilla: exits
  arguments:
    policy-configmap:
    - policy

- name: tls-bad-cipher
  expect: refuse
  mentions: ECDHE-RSA-AES128-GCM-SHA256
  vanilla: exits
  arguments:
    tls-cipher-suites:
    - ECDHE-RSA-AES128-GCM-SHA256

- name: tls13-ciphers-min12
  expect: refuse
  mentions: cipher
  vanilla: exits
  arguments:
    tls-min-version:
    - VersionTLS12
    tls-cipher-suites:
    - TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256

- name: tls-cert-missing
  expect: refuse
  mentions: absent
  vanilla: exits
  arguments:
    tls-cert-file:
    - /etc/kubernetes/absent.crt
    tls-private-key-file:
    - /etc/kubernetes/absent.key

- name: ok-gpu-packing
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated
            resources:
            - {name: cpu, weight: 1}
            - {name: nvidia.com/gpu, weight: 10}

- name: ok-default-spread
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints:
          - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}

- name: ok-ignorable-extender
  expect: warn
  mentions: cannot reach the extender
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://127.0.0.1:1/NODE_NAME/REVISION
      filterVerb: filter
      ignorable: true
      httpTimeout: 5s

- name: ok-client-rate
  expect: accept
  vanilla: works
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection:
      qps: 200
      burst: 400
    percentageOfNodesToScore: 30

- name: newer-extension-point
  expect: refuse
  mentions: placementScore
  vanilla: exits
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        placementScore:
          disabled:
          - name: "*"

- name: leader-election-off-by-flag
  expect: refuse
  mentions: leader-elect
  vanilla: works, on every node at once
  arguments:
    leader-elect:
    - 'false'

- name: default-profile-matches-no-node
  expect: refuse
  mentions: affinity
  vanilla: binds nothing
  config: |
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
                - {key: pool, operator: In, values: [genral]}

- name: duplicate-profile
  expect: refuse
  mentions: duplicate
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: default-scheduler

- name: plugin-at-wrong-point
  expect: refuse
  mentions: ImageLocality
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        filter:
          enabled: [{name: ImageLocality}]

- name: plugin-of-another-build
  expect: refuse
  mentions: Coscheduling
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        multiPoint:
          enabled: [{name: Coscheduling}]

- name: prescore-disabled
  expect: refuse
  mentions: PreScore
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      plugins:
        preScore:
          disabled: [{name: TaintToleration}]

- name: spread-without-list-type
  expect: refuse
  mentions: defaultingType
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: PodTopologySpread
        args:
          defaultConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]

- name: args-of-misspelt-plugin
  expect: warn
  mentions: NodeResourcesFit
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourceFit
        args: {scoringStrategy: {type: MostAllocated}}

- name: second-profile-matches-no-node
  expect: warn
  mentions: gpu-only
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: gpu-only
      pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: gpu, operator: Exists}]}]

- name: second-profile-broken
  expect: refuse
  mentions: second
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
    - schedulerName: second
      plugins:
        preFilter:
          disabled: [{name: '*'}]

- name: binding-extender-unreachable
  expect: refuse
  mentions: 127.0.0.1:1
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    extenders:
    - urlPrefix: http://127.0.0.1:1/
      bindVerb: bind

- name: bad-content-type
  expect: refuse
  mentions: text/plain
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection:
      contentType: text/plain

- name: delayed-cache
  expect: warn
  mentions: delayCacheUntilActive
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    delayCacheUntilActive: true

- name: profiling-on
  expect: warn
  mentions: enableProfiling
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    enableProfiling: true

- name: second-document
  expect: refuse
  mentions: second document
  config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    ---
    parallelism: 4

- name: port-by-flag
  expect: refuse
  mentions: secure-port
  arguments:
    secure-port: '10260'

- name: kubeconfig-by-flag
  expect: refuse
  mentions: kubeconfig
  arguments:
    kubeconfig: /etc/kubernetes/scheduler.conf

- name: lease-by-flag-with-underscores
  expect: refuse
  mentions: leader-elect-lease-duration
  arguments:
    leader_elect_lease_duration: 5s

- name: number-as-flag-value
  expect: refuse
  mentions: quotes
  arguments:
    v: 4

- name: bad-flag-value
  expect: refuse
  mentions: log-flush-frequency
  arguments:
    log-flush-frequency: often

- name: ok-verbosity
  expect: accept
  arguments:
    v: '4'
