apiVersion: kubescheduler.kubescheduleroperator.github.io/v1
kind: SchedulerSettings
metadata:
  annotations:
    kubescheduler.kubescheduleroperator.github.io/applied-at: "2026-12-30T12:25:32.137445915Z"
    kubescheduler.kubescheduleroperator.github.io/as-written: |
      apiVersion: kubescheduler.kubescheduleroperator.github.io/v1
      kind: SchedulerSettings
      metadata: {name: cluster}
      spec:
        preset: HighNodeUtilization # We pay by the node.
        logLevel: Debug
        arguments: {log-flush-frequency: 10s}
        keepRoomAfterBindingError: true
  creationTimestamp: "2026-12-30T12:25:02Z"
  generation: 2
  name: cluster
  resourceVersion: "755"
  uid: 15822176-333b-485a-a9b9-865322581997
spec:
  arguments:
    log-flush-frequency: 10s
  keepRoomAfterBindingError: true
  logLevel: Debug
  preset: HighNodeUtilization
status:
  conditions:
  - lastTransitionTime: "2026-12-30T12:26:05Z"
    message: Revision 3 is running on 1 of 1 node.
    observedGeneration: 2
    reason: AsExpected
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T12:26:05Z"
    message: ""
    observedGeneration: 2
    reason: AsExpected
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-30T12:25:02Z"
    message: ""
    observedGeneration: 2
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-30T12:25:02Z"
    message: Schedulers are ready on 1 of 1 node.
    observedGeneration: 2
    reason: AsExpected
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-30T12:25:02Z"
    message: No lasting problem.
    observedGeneration: 2
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-30T12:25:41Z"
    message: 'SchedulerError (kubernetes#111999): carried; probe inconclusive (the
      pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity
      scoring). AttachLimit (kubernetes#73863): carried. NominatedNode (KEP-5278,
      kubernetes#135771): carried, and not required; the binder keeps a pod''s room,
      but not through an error that lasts over 30 s, the next minute''s errors on
      that node, one in PreBind, a backlog of over 80 s, or a change of leader.'
    observedGeneration: 2
    reason: AsExpected
    status: "True"
    type: FailureHandlingFixesCarried
  nodes:
  - leader: true
    name: cp-1
    revision: 3
    state: Ready
  observedGeneration: 2
  profiles:
  - default-scheduler
  revision: 3
  schedulerVersion: 1.34.3
