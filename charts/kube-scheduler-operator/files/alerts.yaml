groups:
- name: kube-scheduler-operator
  rules:
  - alert: SchedulerOperatorDown
    expr: absent(up{job="kube-scheduler-operator"} == 1)
    for: 15m
    labels:
      severity: warning
      namespace: kube-scheduler-operator
    annotations:
      summary: The scheduler's operator cannot be scraped.
      description: >-
        Nothing is rolled out or back, and an upgraded node stays without its settings. See `kubectl scheduler status`.
      runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#scheduleroperatordown
  - alert: SchedulerConfigurationBlocked
    expr: max by (namespace, reason) (kube_scheduler_operator_configuration_blocked{reason!="NoSchedulerToManage"}) > 0
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: A change to the scheduler was refused or rolled back.
      description: >-
        The wanted configuration is not running ({{ $labels.reason }}). See `kubectl scheduler status`.
      runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerconfigurationblocked
  - alert: SchedulerDegraded
    expr: >-
      max by (namespace, reason) (kube_scheduler_operator_degraded{reason!="AttemptsFailing"}) > 0
      unless on (namespace, reason) kube_scheduler_operator_configuration_blocked > 0
    for: 10m
    labels:
      severity: warning
    annotations:
      summary: A scheduler, or a protection against its failure, does not work.
      description: >-
        The operator is Degraded ({{ $labels.reason }}). See `kubectl scheduler status`.
      runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerdegraded
  - alert: SchedulerBindsNothing
    expr: max by (namespace) (kube_scheduler_operator_attempts_failing{pods="every"}) > 0
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: The leading scheduler fails on every pod.
      description: >-
        New pods are not being placed. `kubectl scheduler status` has the scheduler's error.
      runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerbindsnothing
  - alert: SchedulerFailsOnSomePods
    expr: max by (namespace) (kube_scheduler_operator_attempts_failing{pods="some"}) > 0
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: Most of the scheduler's attempts end in errors.
      description: >-
        Some pods are not being placed. `kubectl scheduler status` names one, with the scheduler's error.
      runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerfailsonsomepods
