# Each node's agent keeps one key in it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: node-reports
  namespace: openshift-kube-scheduler
