apiVersion: kubescheduler.kubescheduleroperator.github.io/v1
kind: SchedulerSettings
metadata:
  annotations:
    kubescheduler.kubescheduleroperator.github.io/applied-at: "2026-12-30T12:24:21.150326505Z"
    kubescheduler.kubescheduleroperator.github.io/as-written: |
      apiVersion: kubescheduler.kubescheduleroperator.github.io/v1
      kind: SchedulerSettings
      metadata: {name: cluster}
      spec:
        preset: HighNodeUtilization # We pay by the node.
        logLevel: Debug
        arguments: {log-flush-frequency: 10s}
        keepRoomAfterBindingError: true
  creationTimestamp: "2026-12-30T12:24:21Z"
  generation: 1
  name: cluster
  resourceVersion: "852"
  uid: 2621e052-b6d9-48e0-828b-95a60b37bd6c
spec:
  arguments:
    log-flush-frequency: 10s
  keepRoomAfterBindingError: true
  logLevel: Debug
  preset: HighNodeUtilization
status:
  conditions:
  - lastTransitionTime: "2026-12-30T12:24:34Z"
    message: Revision 3 is running on 1 of 1 node.
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T12:24:34Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-30T12:24:21Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-30T12:24:21Z"
    message: Schedulers are ready on 1 of 1 node.
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-30T12:24:21Z"
    message: No lasting problem.
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-30T12:24:21Z"
    message: 'SchedulerError (kubernetes#111999): carried; probe inconclusive (the
      pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity
      scoring). AttachLimit (kubernetes#73863): carried. NominatedNode (KEP-5278,
      kubernetes#135771): carried, and not required; the binder keeps a pod''s room,
      but not through an error that lasts over 30 s, the next minute''s errors on
      that node, one in PreBind, a backlog of over 80 s, or a change of leader.'
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: FailureHandlingFixesCarried
  nodes:
  - leader: true
    name: master-1
    revision: 3
    state: Ready
  observedGeneration: 1
  profiles:
  - default-scheduler
  revision: 3
  schedulerVersion: 1.34.3
