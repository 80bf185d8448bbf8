rule_files: ["*.rules"]
evaluation_interval: 1m
tests:
- interval: 1m
  input_series:
  - {series: 'up{job="scheduler",instance="a"}', values: 1x20 0x30}
  - {series: 'up{job="scheduler",instance="b"}', values: 0x50}
  alert_rule_test:
  - {alertname: KubeSchedulerDown, eval_time: 20m}
  - {alertname: KubeSchedulerDown, eval_time: 35m}
  - alertname: KubeSchedulerDown
    eval_time: 37m
    exp_alerts:
    - exp_labels: {severity: critical, namespace: openshift-kube-scheduler}
      exp_annotations:
        summary: No scheduler can be scraped.
        description: New pods may not be placed. See `oc get clusteroperator kube-scheduler`.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#kubeschedulerdown

# The operator's pod is replaced halfway, which must not start the hour again.
- interval: 1m
  input_series:
  - {series: 'cluster_legacy_scheduler_policy{namespace="o",pod="a"}', values: 1x30 stale}
  - {series: 'cluster_legacy_scheduler_policy{namespace="o",pod="b"}', values: _x30 1x40 0x10}
  - {series: 'kube_scheduler_operator_configuration_blocked{namespace="o",reason="PolicyRemoved"}', values: 1x70}
  alert_rule_test:
  - {alertname: SchedulerLegacyPolicySet, eval_time: 59m}
  - alertname: SchedulerLegacyPolicySet
    eval_time: 61m
    exp_alerts:
    - exp_labels: {severity: warning, namespace: o}
      exp_annotations:
        summary: The removed scheduler Policy is still set.
        description: No change or update reaches the schedulers until spec.policy is cleared.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerlegacypolicyset
  - {alertname: SchedulerLegacyPolicySet, eval_time: 75m}
  - {alertname: SchedulerConfigurationBlocked, eval_time: 61m}

- interval: 1m
  input_series:
  - {series: 'kube_scheduler_operator_configuration_blocked{namespace="o",reason="RolledBack"}', values: 1x15 0x10}
  - {series: 'kube_scheduler_operator_configuration_blocked{namespace="o",reason="RehearsalFailed"}', values: 1x5 0x20}
  alert_rule_test:
  - {alertname: SchedulerConfigurationBlocked, eval_time: 9m}
  - alertname: SchedulerConfigurationBlocked
    eval_time: 11m
    exp_alerts:
    - exp_labels: {severity: warning, namespace: o, reason: RolledBack}
      exp_annotations:
        summary: A change to the scheduler was refused or rolled back.
        description: The wanted configuration is not running (RolledBack). See `oc scheduler status`.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerconfigurationblocked
  - {alertname: SchedulerConfigurationBlocked, eval_time: 20m}

- interval: 1m
  input_series:
  - {series: 'kube_scheduler_operator_attempts_failing{namespace="o",pods="every"}', values: 0 1 0 1x5 0x20}
  - {series: 'kube_scheduler_operator_attempts_failing{namespace="o",pods="some"}', values: 0x9 1x20}
  alert_rule_test:
  - {alertname: SchedulerBindsNothing, eval_time: 4m}
  - alertname: SchedulerBindsNothing
    eval_time: 6m
    exp_alerts:
    - exp_labels: {severity: critical, namespace: o}
      exp_annotations:
        summary: The leading scheduler fails on every pod.
        description: New pods are not being placed. `oc scheduler status` has the scheduler's error.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerbindsnothing
  - {alertname: SchedulerBindsNothing, eval_time: 26m}
  - {alertname: SchedulerFailsOnSomePods, eval_time: 24m}
  - alertname: SchedulerFailsOnSomePods
    eval_time: 26m
    exp_alerts:
    - exp_labels: {severity: warning, namespace: o}
      exp_annotations:
        summary: Most of the scheduler's attempts end in errors.
        description: Some pods are not being placed. `oc scheduler status` names one, with the scheduler's error.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerfailsonsomepods
