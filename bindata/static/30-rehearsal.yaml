# Rehearsal pods and canaries run as this account, which may do nothing.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rehearsal
  namespace: openshift-kube-scheduler
automountServiceAccountToken: false
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: openshift-kube-scheduler-canary
# Below the cluster autoscaler's default cut-off of -10, so that a waiting canary adds no node.
value: -100
preemptionPolicy: Never
description: For the kube-scheduler operator's canary pods, which must never displace another pod.
