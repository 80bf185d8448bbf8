apiVersion: v1
kind: ServiceAccount
metadata:
  name: openshift-kube-scheduler-operator
  namespace: openshift-kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [config.openshift.io]
  resources: [apiservers, featuregates, infrastructures, schedulers]
  resourceNames: [cluster]
  verbs: [get, list, watch]
- apiGroups: [config.openshift.io]
  resources: [clusteroperators]
  resourceNames: [kube-apiserver, kube-scheduler]
  verbs: [list, watch]
- apiGroups: [config.openshift.io]
  resources: [clusteroperators]
  verbs: [create]
- apiGroups: [config.openshift.io]
  resources: [clusteroperators/status]
  resourceNames: [kube-scheduler]
  verbs: [update]
- apiGroups: [operator.openshift.io]
  resources: [kubeschedulers]
  verbs: [get, list, watch, update]
- apiGroups: [operator.openshift.io]
  resources: [kubeschedulers/status]
  verbs: [patch]
- apiGroups: [kubescheduler.kubescheduleroperator.github.io]
  resources: [schedulersettings]
  resourceNames: [cluster]
  verbs: [list, watch]
- apiGroups: [kubescheduler.kubescheduleroperator.github.io]
  resources: [schedulersettings/status]
  resourceNames: [cluster]
  verbs: [update]
# That object's definition is optional.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [schedulersettings.kubescheduler.kubescheduleroperator.github.io]
  verbs: [list, watch]
# To tell a release that is too old.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [kubeschedulers.operator.openshift.io]
  verbs: [get]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [openshift-kube-scheduler]
  verbs: [list, watch, create, update, patch]
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  resourceNames: [openshift-kube-scheduler-canary, openshift-kube-scheduler-canary-urgent]
  verbs: [list, watch, create, update, patch, delete]
# The stock operator's bindings, removed once every node has rolled.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterrolebindings]
  resourceNames:
  - system:openshift:operator:cluster-kube-scheduler-operator
  - system:openshift:operator:kube-scheduler-recovery
  - system:openshift:operator:kube-scheduler:public-2
  - system:openshift:operator:openshift-kube-scheduler-installer
  - system:openshift:sa-listing-configmaps
  verbs: [delete]
# To check who asks for metrics.
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: openshift-kube-scheduler
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list, watch, create, update, delete, deletecollection]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [node-reports]
  verbs: [patch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, update, delete, deletecollection]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
- apiGroups: [""]
  resources: [serviceaccounts]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [""]
  resources: [services]
  resourceNames: [scheduler]
  verbs: [list, watch, create, update, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  resourceNames: [default-deny-all, installer-pruner]
  verbs: [list, watch, create, update, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  resourceNames: [kube-scheduler-installer, kube-scheduler-recovery]
  verbs: [list, watch, create, update, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings]
  resourceNames: ["system:openshift:sa-listing-configmaps"]
  verbs: [delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, delete]
# The update frees a lease that has run out.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler]
  verbs: [get, list, watch, update]
# The operator can grant the sidecars only what it has itself.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [cert-recovery-controller-lock]
  verbs: [get, update]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-operator
  namespace: openshift-kube-scheduler
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: openshift-kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [openshift-cluster-kube-scheduler-operator-lock]
  verbs: [get, update]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-operator
  namespace: openshift-kube-scheduler-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: openshift-config
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kube-scheduler-config]
  verbs: [list, watch]
# spec.policy can name any config map here.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-operator
  namespace: openshift-config
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: openshift-config-managed
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kube-apiserver-server-ca]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [kube-scheduler-client-cert-key]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-operator
  namespace: openshift-config-managed
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: kube-system
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [extension-apiserver-authentication]
  verbs: [get, list, watch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings]
  resourceNames: ["system:openshift:leader-locking-kube-scheduler"]
  verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-operator
  namespace: kube-system
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: openshift-kube-scheduler-operator, namespace: openshift-kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-recovery
  namespace: openshift-config-managed
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [kube-scheduler-client-cert-key]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-recovery
  namespace: openshift-config-managed
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-recovery}
subjects:
- {kind: ServiceAccount, name: localhost-recovery-client, namespace: openshift-kube-scheduler}
---
# The node's agent reads the leader's counters with the scheduler's own certificate.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-own-metrics
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-scheduler-own-metrics
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-own-metrics}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:kube-scheduler"}
---
# The twin reads the cluster as the scheduler, which may list every other kind that it needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-twin
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [batch]
  resources: [cronjobs, jobs]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-scheduler-twin
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-twin}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:kube-scheduler"}
---
# For application teams: the scheduler's health and its profiles' names, and no settings. It is bound to nobody.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-viewer
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/single-node-developer: "true"
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kube-scheduler-operator-summary]
  verbs: [get]
# To tell whether an operator keeps that summary true.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [openshift-cluster-kube-scheduler-operator-lock]
  verbs: [get]
