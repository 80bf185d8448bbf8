# Keeps a scheduler without the settings from leading, as after kubeadm has written a new manifest.
# It applies only while the operator's annotation is on the lease, and lapses by itself a minute after the last leader.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kube-scheduler-lease-reservation
spec:
  failurePolicy: Ignore
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: kube-system}
    resourceRules:
    - apiGroups: [coordination.k8s.io]
      apiVersions: [v1]
      operations: [UPDATE]
      resources: [leases]
      resourceNames: [kube-scheduler]
  matchConditions:
  - name: by-a-scheduler
    expression: request.userInfo.username == 'system:kube-scheduler'
  - name: takes-the-lease
    expression: >-
      object.spec.?holderIdentity.orValue('') != '' &&
      object.spec.holderIdentity != oldObject.spec.?holderIdentity.orValue('')
  # An overlay makes its scheduler ask for 16 s in place of 15, or 31 in place of 30.
  - name: without-the-settings
    expression: object.spec.leaseDurationSeconds % 5 != 1
  - name: while-it-is-reserved
    expression: >-
      'kubescheduler.kubescheduleroperator.github.io/reserved-since' in oldObject.metadata.?annotations.orValue({})
  variables:
  - name: reservedSince
    expression: oldObject.metadata.annotations['kubescheduler.kubescheduleroperator.github.io/reserved-since']
  - name: aMinuteAgo
    expression: timestamp(object.spec.renewTime) - duration('60s')
  validations:
  - expression: >-
      timestamp(variables.reservedSince) <= variables.aMinuteAgo &&
      timestamp(oldObject.spec.?renewTime.orValue(variables.reservedSince)) <= variables.aMinuteAgo
    message: >-
      this scheduler does not have the cluster's SchedulerSettings, so it may lead only after 60 s without a leader
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kube-scheduler-lease-reservation
spec:
  policyName: kube-scheduler-lease-reservation
  validationActions: [Deny]
