apiVersion: v1
kind: ServiceAccount
metadata:
  name: localhost-recovery-client
  namespace: openshift-kube-scheduler
---
# This token never expires, because it must outlast a shutdown of any length.
apiVersion: v1
kind: Secret
metadata:
  name: localhost-recovery-client-token
  namespace: openshift-kube-scheduler
  annotations:
    kubernetes.io/service-account.name: localhost-recovery-client
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-recovery
  namespace: openshift-kube-scheduler
rules:
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [kube-scheduler-client-cert-key]
  verbs: [get, list, watch, create, patch]
# library-go's certificate syncer always watches config maps too. None has this name.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kube-scheduler-client-cert-key]
  verbs: [list, watch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [cert-recovery-controller-lock]
  verbs: [get, update]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
# The node's agent reports here. It watches the lease to know when it leads, and its own mirror pod.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [node-reports]
  verbs: [list, watch, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-recovery
  namespace: openshift-kube-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-recovery}
subjects:
- {kind: ServiceAccount, name: localhost-recovery-client, namespace: openshift-kube-scheduler}
