rule_files: [chart.yaml]
evaluation_interval: 1m
tests:
- interval: 1m
  input_series:
  - {series: 'up{job="kube-scheduler-operator"}', values: 1x20 0x30}
  - {series: 'kube_scheduler_operator_configuration_blocked{namespace="o",reason="PolicyRemoved"}', values: 1x15}
  - {series: 'kube_scheduler_operator_configuration_blocked{namespace="o",reason="NoSchedulerToManage"}', values: 1x30}
  - {series: 'kube_scheduler_operator_attempts_failing{namespace="o",pods="every"}', values: 0x5 1x5 0x20}
  - {series: 'kube_scheduler_operator_attempts_failing{namespace="o",pods="some"}', values: 0x9 1x20}
  - {series: 'kube_scheduler_operator_degraded{namespace="o",reason="PolicyRemoved"}', values: 1x15 stale}
  - {series: 'kube_scheduler_operator_degraded{namespace="o",reason="ProtectionOff"}', values: _x16 1x14 stale}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 11m
    exp_samples:
    - {labels: '{alertname="SchedulerConfigurationBlocked"}', value: 1}
    - {labels: '{alertname="SchedulerBindsNothing"}', value: 1}
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 26m
    exp_samples:
    - {labels: '{alertname="SchedulerFailsOnSomePods"}', value: 1}
    - {labels: '{alertname="SchedulerDegraded"}', value: 1}
  alert_rule_test:
  # A refusal has an alert of its own.
  - {alertname: SchedulerDegraded, eval_time: 12m}
  - {alertname: SchedulerOperatorDown, eval_time: 35m}
  - alertname: SchedulerOperatorDown
    eval_time: 37m
    exp_alerts:
    - exp_labels: {severity: warning, namespace: kube-scheduler-operator}
      exp_annotations:
        summary: The scheduler's operator cannot be scraped.
        description: Nothing is rolled out or back, and an upgraded node stays without its settings. See `kubectl scheduler status`.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#scheduleroperatordown
