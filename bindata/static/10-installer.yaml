apiVersion: v1
kind: ServiceAccount
metadata:
  name: installer-sa
  namespace: openshift-kube-scheduler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-scheduler-installer
  namespace: openshift-kube-scheduler
rules:
# A revision's objects are named after its number, so they cannot be listed here.
- apiGroups: [""]
  resources: [configmaps, secrets, pods]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-scheduler-installer
  namespace: openshift-kube-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-scheduler-installer}
subjects:
- {kind: ServiceAccount, name: installer-sa, namespace: openshift-kube-scheduler}
