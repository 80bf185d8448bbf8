# A cluster on which every pod has one best node, or none. Its label `want` names it.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: a, labels: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: east, disk: ssd}}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: b, labels: {kubernetes.io/hostname: b, topology.kubernetes.io/zone: west}}
  status: {allocatable: {cpu: 64, memory: 128Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: c, labels: {kubernetes.io/hostname: c, topology.kubernetes.io/zone: west}}
  spec: {taints: [{key: gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110, nvidia.com/gpu: 2}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}

- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: local}
  provisioner: kubernetes.io/no-provisioner
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: free-on-a}
  spec:
    <<: &volume
      storageClassName: local
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      local: {path: /data}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: taken-on-a}
  spec: {<<: *volume, claimRef: {namespace: default, name: bound}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: first, namespace: default}
  spec: &claim {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: second, namespace: default}, spec: *claim}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: bound, namespace: default, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {<<: *claim, volumeName: taken-on-a}

# Scoring, and selectors.
- &pod
  apiVersion: v1
  kind: Pod
  metadata: {name: roomiest, labels: {want: b}}
  spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2, memory: 4Gi}}}]}
- <<: *pod
  metadata: {name: too-large, labels: {want: ""}}
  spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 100}}}]}
- <<: *pod
  metadata: {name: on-ssd, labels: {want: a, role: db}}
  spec:
    nodeSelector: {disk: ssd}
    containers: &small [{name: a, image: a, resources: {requests: {cpu: 400m, memory: 800Mi}}}]

# Affinity. The first has to wait for the second.
- <<: *pod
  metadata: {name: beside-cache, labels: {want: a}}
  spec:
    containers: *small
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: cache}}}
- <<: *pod
  metadata: {name: cache, labels: {want: a, role: cache}}
  spec:
    containers: *small
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}]
- <<: *pod
  metadata: {name: away-from-db, labels: {want: ""}}
  spec:
    containers: *small
    nodeSelector: {disk: ssd}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: db}}}

# Spread.
- <<: *pod
  metadata: {name: spread-1, labels: {want: b, role: spread}}
  spec: &spread
    containers: *small
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: {matchLabels: {role: spread}}
- {<<: *pod, metadata: {name: spread-2, labels: {want: a, role: spread}}, spec: *spread}
- {<<: *pod, metadata: {name: spread-3, labels: {want: b, role: spread}}, spec: *spread}

# Ports.
- <<: *pod
  metadata: {name: port-1, labels: {want: b}}
  spec: &port {containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}]}]}
- <<: *pod
  metadata: {name: port-2, labels: {want: a}}
  spec: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}]}]}
- {<<: *pod, metadata: {name: port-3, labels: {want: ""}}, spec: *port}

# Volumes. There is one free volume for two claims.
- <<: *pod
  metadata: {name: with-bound-claim, labels: {want: a}}
  spec: {containers: *small, volumes: [{name: data, persistentVolumeClaim: {claimName: bound}}]}
- <<: *pod
  metadata: {name: with-first-claim, labels: {want: a}}
  spec: {containers: *small, volumes: [{name: data, persistentVolumeClaim: {claimName: first}}]}
- <<: *pod
  metadata: {name: with-second-claim, labels: {want: ""}}
  spec: {containers: *small, volumes: [{name: data, persistentVolumeClaim: {claimName: second}}]}

- <<: *pod
  metadata: {name: gated, labels: {want: ""}}
  spec: {containers: *small, schedulingGates: [{name: example.com/wait}]}

# Taints, devices and preemption.
- <<: *pod
  metadata: {name: intolerant, labels: {want: ""}}
  spec: {containers: &gpus [{name: a, image: a, resources: {limits: {nvidia.com/gpu: 2}}}]}
- <<: *pod
  metadata: {name: victim, labels: {want: ""}}
  spec: {containers: *gpus, tolerations: [{key: gpu, operator: Exists}]}
- <<: *pod
  metadata: {name: preemptor, labels: {want: c}}
  spec: {containers: *gpus, tolerations: [{key: gpu, operator: Exists}], priorityClassName: urgent, priority: 1000}
