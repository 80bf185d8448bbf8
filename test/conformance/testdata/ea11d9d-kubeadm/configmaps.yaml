apiVersion: v1
items:
- apiVersion: v1
  data:
    58dcead6c3e7dac6.config.config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/scheduler.conf
      enableContentionProfiling: false
      enableProfiling: false
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        resourceName: kube-scheduler
        resourceNamespace: kube-system
      parallelism: 8
      profiles:
      - schedulerName: default-scheduler
    58dcead6c3e7dac6.kube-scheduler-pod.bundle-hash: 58dcead6c3e7dac6
    58dcead6c3e7dac6.kube-scheduler-pod.forceRedeploymentReason: ""
    58dcead6c3e7dac6.kube-scheduler-pod.pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {}
      spec:
        containers:
        - args:
          - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
          command:
          - kube-scheduler
          name: kube-scheduler
          resources: {}
      status: {}
    5997951cf2646b71.config.config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/scheduler.conf
      enableContentionProfiling: false
      enableProfiling: false
      extenders:
      - bindVerb: keep-room
        enableHTTPS: true
        httpTimeout: 2m0s
        ignorable: true
        tlsConfig:
          caFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          certFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          keyFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.key
        urlPrefix: https://127.0.0.1:10269
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        resourceName: kube-scheduler
        resourceNamespace: kube-system
      profiles:
      - pluginConfig:
        - args:
            scoringStrategy:
              type: MostAllocated
          name: NodeResourcesFit
        plugins:
          score:
            disabled:
            - name: NodeResourcesBalancedAllocation
            enabled:
            - name: NodeResourcesFit
              weight: 5
        schedulerName: default-scheduler
    5997951cf2646b71.kube-scheduler-pod.bundle-hash: 5997951cf2646b71
    5997951cf2646b71.kube-scheduler-pod.forceRedeploymentReason: ""
    5997951cf2646b71.kube-scheduler-pod.pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {}
      spec:
        containers:
        - args:
          - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
          - --log-flush-frequency=10s
          - --v=4
          command:
          - kube-scheduler
          name: kube-scheduler
          resources: {}
      status: {}
    efd9d80605285bed.kube-scheduler-pod.bundle-hash: efd9d80605285bed
    efd9d80605285bed.kube-scheduler-pod.plain: "true"
    state.json: |-
      {
        "formatVersion": 1,
        "release": {
          "image": "",
          "operatorImage": "localhost/cluster-kube-scheduler-operator:32a315d53b29",
          "version": "ea11d9d-dirty",
          "operandVersion": ""
        },
        "approved": {
          "hash": "5997951cf2646b71",
          "cause": "configuration changed: parallelism, profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation] and 1 more; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
          "record": "scheduler-history-5a15008c57316f0d",
          "author": "admin",
          "changes": [
            {
              "field": "configuration.parallelism",
              "kind": "removed"
            },
            {
              "field": "arguments.log-flush-frequency",
              "kind": "added"
            },
            {
              "field": "keepRoomAfterBindingError",
              "kind": "added"
            },
            {
              "field": "logLevel",
              "kind": "added"
            },
            {
              "field": "preset",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)"
        },
        "lastGood": {
          "hash": "5997951cf2646b71",
          "cause": "configuration changed: parallelism, profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation] and 1 more; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
          "record": "scheduler-history-5a15008c57316f0d",
          "author": "admin",
          "changes": [
            {
              "field": "configuration.parallelism",
              "kind": "removed"
            },
            {
              "field": "arguments.log-flush-frequency",
              "kind": "added"
            },
            {
              "field": "keepRoomAfterBindingError",
              "kind": "added"
            },
            {
              "field": "logLevel",
              "kind": "added"
            },
            {
              "field": "preset",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 3,
          "goodSince": "2026-12-30T12:26:05Z",
          "onProbation": true
        },
        "previous": {
          "hash": "58dcead6c3e7dac6",
          "cause": "first settings",
          "record": "scheduler-history-c1b2d84d3fe483d2",
          "author": "admin",
          "changes": [
            {
              "field": "configuration.parallelism",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 2,
          "goodSince": "2026-12-30T12:25:31Z",
          "onProbation": true
        },
        "reserve": {
          "hash": "efd9d80605285bed",
          "cause": "found on the cluster",
          "record": "scheduler-history-d2f4f7dcffe47764",
          "revision": 1
        },
        "nodes": [
          {
            "node": "cp-1",
            "nodeID": "e3a5158e-f11b-4016-84e7-8cc8d073acf1",
            "base": "ea3b6fa01850",
            "current": 3,
            "revision": 3,
            "phase": "Arrived",
            "started": "2026-12-30T12:25:37Z",
            "onto": "ea3b6fa01850"
          }
        ],
        "clearances": [
          {
            "hash": "efd9d80605285bed",
            "base": "ea3b6fa01850",
            "image": "localhost/kubeadm/kube-scheduler:v1.34.3",
            "version": "1.34.3",
            "fixes": [
              {
                "name": "SchedulerError",
                "source": "kubernetes#111999",
                "required": true,
                "carried": true
              },
              {
                "name": "AttachLimit",
                "source": "kubernetes#73863",
                "required": true,
                "carried": true
              },
              {
                "name": "NominatedNode",
                "source": "KEP-5278, kubernetes#135771",
                "required": false,
                "carried": false
              }
            ]
          },
          {
            "hash": "58dcead6c3e7dac6",
            "base": "ea3b6fa01850",
            "image": "localhost/kubeadm/kube-scheduler:v1.34.3",
            "version": "1.34.3",
            "fixes": [
              {
                "name": "SchedulerError",
                "source": "kubernetes#111999",
                "required": true,
                "carried": true
              },
              {
                "name": "AttachLimit",
                "source": "kubernetes#73863",
                "required": true,
                "carried": true
              },
              {
                "name": "NominatedNode",
                "source": "KEP-5278, kubernetes#135771",
                "required": false,
                "carried": false
              }
            ]
          },
          {
            "hash": "5997951cf2646b71",
            "base": "ea3b6fa01850",
            "image": "localhost/kubeadm/kube-scheduler:v1.34.3",
            "version": "1.34.3",
            "fixes": [
              {
                "name": "SchedulerError",
                "source": "kubernetes#111999",
                "required": true,
                "carried": true
              },
              {
                "name": "AttachLimit",
                "source": "kubernetes#73863",
                "required": true,
                "carried": true
              },
              {
                "name": "NominatedNode",
                "source": "KEP-5278, kubernetes#135771",
                "required": false,
                "carried": true,
                "byBinder": true,
                "note": "the binder keeps a pod's room, but not through an error that lasts over 30 s, the next minute's errors on that node, one in PreBind, a backlog of over 80 s, or a change of leader"
              }
            ]
          }
        ],
        "decision": {
          "edit": "83d37ed43c175900",
          "stored": "9bfea59c3f218a49",
          "object": "15822176-333b-485a-a9b9-865322581997",
          "generation": 2
        },
        "history": [
          {
            "revision": 1,
            "hash": "efd9d80605285bed",
            "cause": "found on the cluster",
            "outcome": "Complete",
            "time": "2026-12-30T12:25:01Z",
            "record": "scheduler-history-d2f4f7dcffe47764"
          },
          {
            "revision": 2,
            "hash": "58dcead6c3e7dac6",
            "cause": "first settings",
            "outcome": "Complete",
            "time": "2026-12-30T12:25:05Z",
            "record": "scheduler-history-c1b2d84d3fe483d2",
            "author": "admin",
            "changes": [
              {
                "field": "configuration.parallelism",
                "kind": "added"
              }
            ]
          },
          {
            "revision": 3,
            "hash": "5997951cf2646b71",
            "cause": "configuration changed: parallelism, profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation] and 1 more; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
            "outcome": "Complete",
            "time": "2026-12-30T12:25:37Z",
            "record": "scheduler-history-5a15008c57316f0d",
            "author": "admin",
            "changes": [
              {
                "field": "configuration.parallelism",
                "kind": "removed"
              },
              {
                "field": "arguments.log-flush-frequency",
                "kind": "added"
              },
              {
                "field": "keepRoomAfterBindingError",
                "kind": "added"
              },
              {
                "field": "logLevel",
                "kind": "added"
              },
              {
                "field": "preset",
                "kind": "added"
              }
            ]
          }
        ],
        "seenWrites": [
          "2557058ccbcf"
        ]
      }
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:25:01Z"
    name: operator-state
    namespace: kube-scheduler-operator
    resourceVersion: "752"
    uid: 9f1e6e02-e941-44b3-8683-8cda9b9943f8
- apiVersion: v1
  data:
    bundle-hash: 58dcead6c3e7dac6
    config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/scheduler.conf
      enableContentionProfiling: false
      enableProfiling: false
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        resourceName: kube-scheduler
        resourceNamespace: kube-system
      parallelism: 8
      profiles:
      - schedulerName: default-scheduler
    forceRedeploymentReason: ""
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {}
      spec:
        containers:
        - args:
          - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
          command:
          - kube-scheduler
          name: kube-scheduler
          resources: {}
      status: {}
  immutable: true
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:25:05Z"
    name: revision-2
    namespace: kube-scheduler-operator
    resourceVersion: "520"
    uid: 60fddb4b-ba34-43fa-b511-071722f81e1a
- apiVersion: v1
  data:
    bundle-hash: 5997951cf2646b71
    config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/scheduler.conf
      enableContentionProfiling: false
      enableProfiling: false
      extenders:
      - bindVerb: keep-room
        enableHTTPS: true
        httpTimeout: 2m0s
        ignorable: true
        tlsConfig:
          caFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          certFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          keyFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.key
        urlPrefix: https://127.0.0.1:10269
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        resourceName: kube-scheduler
        resourceNamespace: kube-system
      profiles:
      - pluginConfig:
        - args:
            scoringStrategy:
              type: MostAllocated
          name: NodeResourcesFit
        plugins:
          score:
            disabled:
            - name: NodeResourcesBalancedAllocation
            enabled:
            - name: NodeResourcesFit
              weight: 5
        schedulerName: default-scheduler
    forceRedeploymentReason: ""
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {}
      spec:
        containers:
        - args:
          - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
          - --log-flush-frequency=10s
          - --v=4
          command:
          - kube-scheduler
          name: kube-scheduler
          resources: {}
      status: {}
  immutable: true
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:25:37Z"
    name: revision-3
    namespace: kube-scheduler-operator
    resourceVersion: "669"
    uid: 108d3f83-6a70-47dc-aaf2-b051979de421
kind: List
metadata:
  resourceVersion: ""
