# The operator fills in images and the scheduler's arguments. The installer fills in REVISION.
apiVersion: v1
kind: Pod
metadata:
  name: openshift-kube-scheduler
  namespace: openshift-kube-scheduler
  labels:
    app: openshift-kube-scheduler
    scheduler: "true"
    revision: REVISION
  annotations:
    kubectl.kubernetes.io/default-container: kube-scheduler
    target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
spec:
  hostNetwork: true
  priorityClassName: system-node-critical
  priority: 2000001000
  tolerations:
  - operator: Exists
  securityContext:
    # The key files on the node belong to root and have mode 0600.
    runAsUser: 0
    seccompProfile:
      type: RuntimeDefault
  initContainers:
  - name: wait-for-host-port
    command: [cluster-kube-scheduler-operator, wait-for-port, "10259"]
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    resources:
      requests: {cpu: 5m, memory: 30Mi}
    securityContext: &confined
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
  containers:
  - name: kube-scheduler
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    ports:
    - {name: https, containerPort: 10259}
    resources:
      requests: {cpu: 15m, memory: 50Mi}
    securityContext: *confined
    startupProbe:
      httpGet: {scheme: HTTPS, port: 10259, path: /healthz}
      periodSeconds: 1
      timeoutSeconds: 5
      failureThreshold: 300
    readinessProbe:
      httpGet: {scheme: HTTPS, port: 10259, path: /readyz}
      periodSeconds: 1
      timeoutSeconds: 5
      failureThreshold: 5
    livenessProbe:
      httpGet: {scheme: HTTPS, port: 10259, path: /healthz}
      periodSeconds: 10
      timeoutSeconds: 10
      failureThreshold: 6
    volumeMounts:
    - {name: resource-dir, mountPath: /etc/kubernetes/static-pod-resources, readOnly: true}
    - {name: cert-dir, mountPath: /etc/kubernetes/static-pod-certs, readOnly: true}
  - name: kube-scheduler-cert-syncer
    command: [cluster-kube-scheduler-operator, cert-syncer]
    args:
    - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
    - --namespace=openshift-kube-scheduler
    - --destination-dir=/etc/kubernetes/static-pod-certs
    env: &identity
    - name: POD_NAME
      valueFrom:
        fieldRef: {fieldPath: metadata.name}
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    resources:
      requests: {cpu: 5m, memory: 30Mi}
    securityContext: *confined
    volumeMounts:
    - {name: resource-dir, mountPath: /etc/kubernetes/static-pod-resources, readOnly: true}
    - {name: cert-dir, mountPath: /etc/kubernetes/static-pod-certs}
  - name: kube-scheduler-recovery-controller
    command: [cluster-kube-scheduler-operator, cert-recovery-controller]
    args:
    - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
    - --namespace=openshift-kube-scheduler
    env: *identity
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    resources:
      requests: {cpu: 5m, memory: 30Mi}
    securityContext: *confined
    volumeMounts:
    # The node's agent runs here. It sees what the scheduler sees, and the folder of manifests,
    # since a mount of the one file would miss its replacement.
    - {name: resource-dir, mountPath: /etc/kubernetes/static-pod-resources, readOnly: true}
    - {name: cert-dir, mountPath: /etc/kubernetes/static-pod-certs, readOnly: true}
    - {name: manifests, mountPath: /etc/kubernetes/manifests, readOnly: true}
  volumes:
  - name: resource-dir
    hostPath:
      path: /etc/kubernetes/static-pod-resources/kube-scheduler-pod-REVISION
  - name: cert-dir
    hostPath:
      path: /etc/kubernetes/static-pod-resources/kube-scheduler-certs
  - name: manifests
    hostPath:
      path: /etc/kubernetes/manifests
