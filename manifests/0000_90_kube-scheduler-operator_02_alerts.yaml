apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kube-scheduler-operator
  namespace: openshift-kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
spec:
  groups:
  - name: kube-scheduler
    rules:
    - alert: KubeSchedulerDown
      expr: absent(up{job="scheduler"} == 1)
      for: 15m
      labels:
        severity: critical
        namespace: openshift-kube-scheduler
      annotations:
        summary: No scheduler can be scraped.
        description: >-
          New pods may not be placed. See `oc get clusteroperator kube-scheduler`.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#kubeschedulerdown
    - alert: SchedulerLegacyPolicySet
      expr: max by (namespace) (cluster_legacy_scheduler_policy) > 0
      for: 60m
      labels:
        severity: warning
      annotations:
        summary: The removed scheduler Policy is still set.
        description: >-
          No change or update reaches the schedulers until spec.policy is cleared.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerlegacypolicyset
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kube-scheduler-operator-configuration
  namespace: openshift-kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
spec:
  groups:
  - name: kube-scheduler-configuration
    rules:
    - alert: SchedulerConfigurationBlocked
      expr: max by (namespace, reason) (kube_scheduler_operator_configuration_blocked{reason!="PolicyRemoved"}) > 0
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: A change to the scheduler was refused or rolled back.
        description: >-
          The wanted configuration is not running ({{ $labels.reason }}). See `oc scheduler status`.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerconfigurationblocked
    - alert: SchedulerBindsNothing
      expr: max by (namespace) (kube_scheduler_operator_attempts_failing{pods="every"}) > 0
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: The leading scheduler fails on every pod.
        description: >-
          New pods are not being placed. `oc scheduler status` has the scheduler's error.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerbindsnothing
    - alert: SchedulerFailsOnSomePods
      expr: max by (namespace) (kube_scheduler_operator_attempts_failing{pods="some"}) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Most of the scheduler's attempts end in errors.
        description: >-
          Some pods are not being placed. `oc scheduler status` names one, with the scheduler's error.
        runbook_url: https://github.com/kubescheduleroperator/kube-scheduler-operator/blob/main/docs/monitoring.md#schedulerfailsonsomepods
