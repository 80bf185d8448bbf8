# The operator's image, which every control-plane node must be able to pull.
image: ""

# Names of Secrets in the namespace kube-scheduler-operator.
imagePullSecrets: []

# The operator runs only on a control-plane node, since whoever is root on its node can become root on the control plane.
# With false it only prefers one.
requireControlPlane: true

# Narrows down where the operator may run.
nodeSelector: {}

monitoring:
  # The ServiceMonitor and the alerts are made where Prometheus' CRDs exist, unless this is false.
  enabled: true
  # Labels that your Prometheus selects them by.
  labels: {}
