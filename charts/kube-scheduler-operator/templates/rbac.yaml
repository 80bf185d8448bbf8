apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-operator
rules:
- apiGroups: [kubescheduler.kubescheduleroperator.github.io]
  resources: [schedulersettings]
  resourceNames: [cluster]
  verbs: [list, watch]
- apiGroups: [kubescheduler.kubescheduleroperator.github.io]
  resources: [schedulersettings/status]
  resourceNames: [cluster]
  verbs: [update]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [schedulersettings.kubescheduler.kubescheduleroperator.github.io]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
# To give its own namespace the Pod Security label that Helm's --create-namespace leaves out.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-scheduler-operator]
  verbs: [list, watch, patch]
# The API servers' own addresses, for when their Service does not work.
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  resourceNames: [kubernetes]
  verbs: [list, watch]
# To tell when the policy that reserves the lease is missing.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
  resourceNames: [kube-scheduler-lease-reservation]
  verbs: [list, watch]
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
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-operator}
subjects:
- {kind: ServiceAccount, name: operator, namespace: kube-scheduler-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: kube-scheduler-operator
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
  verbs: [list, watch, create, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, delete, deletecollection]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
- apiGroups: [""]
  resources: [podtemplates]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [daemonsets]
  verbs: [list, watch, create, update, delete]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler-operator]
  verbs: [get, update]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-operator
  namespace: kube-system
rules:
# The schedulers' pods are named after their nodes, so they cannot be listed here.
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler]
  # It applies the annotation that reserves the lease, which creates the lease if there is none.
  # It also frees a long lease whose holder is gone.
  verbs: [list, watch, patch, create, update]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [extension-apiserver-authentication]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-installer
  namespace: kube-scheduler-operator
rules:
- apiGroups: [""]
  resources: [configmaps, secrets]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-agent
  namespace: kube-scheduler-operator
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [node-reports]
  verbs: [list, watch, patch]
# Its own, when scheduler.conf is replaced.
- apiGroups: [""]
  resources: [pods]
  verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-agent
  namespace: kube-system
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler]
  verbs: [list, watch]
{{- range $account := list "operator" "installer" "agent" }}
{{- range $namespace := list "kube-scheduler-operator" "kube-system" }}
{{- if or (ne $account "installer") (ne $namespace "kube-system") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-{{ $account }}
  namespace: {{ $namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-{{ $account }}}
subjects:
- {kind: ServiceAccount, name: {{ $account }}, namespace: kube-scheduler-operator}
{{- end }}
{{- end }}
{{- end }}
---
# The agent reads the leader's counters with the scheduler's own certificate.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-own-metrics
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-scheduler-own-metrics
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-own-metrics}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:kube-scheduler"}
---
# The twin reads the cluster as the scheduler, which may list every other kind that it needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-twin
rules:
- apiGroups: [batch]
  resources: [cronjobs, jobs]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-scheduler-twin
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-scheduler-twin}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "system:kube-scheduler"}
---
# For application teams: the scheduler's health and its profiles' names, and no settings. It is bound to nobody.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-scheduler-viewer
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [kube-scheduler-operator-summary]
  verbs: [get]
# To tell whether an operator keeps that summary true.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [kube-scheduler-operator]
  verbs: [get]
