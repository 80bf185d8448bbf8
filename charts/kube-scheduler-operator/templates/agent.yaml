# Each node's agent keeps one key in it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: node-reports
  namespace: kube-scheduler-operator
---
# The operator makes a DaemonSet of this for each control-plane node. Its pods name their node, and so need no scheduler.
apiVersion: v1
kind: PodTemplate
metadata:
  name: agent
  namespace: kube-scheduler-operator
template:
  metadata:
    labels:
      app: agent
  spec:
    serviceAccountName: agent
    priorityClassName: system-node-critical
    # The scheduler listens on its node's loopback.
    hostNetwork: true
    tolerations:
    - {operator: Exists}
    terminationGracePeriodSeconds: 5
    securityContext:
      runAsUser: 0
      seccompProfile:
        type: RuntimeDefault
    containers:
    - name: agent
      image: {{ quote .Values.image }}
      imagePullPolicy: IfNotPresent
      command: [cluster-kube-scheduler-operator, kubeadm, agent, $(NODE), $(POD)]
      env:
      - name: NODE
        valueFrom:
          fieldRef: {fieldPath: spec.nodeName}
      - name: POD
        valueFrom:
          fieldRef: {fieldPath: metadata.name}
      {{- include "apiAccess" . | nindent 6 }}
      resources:
        requests: {cpu: 5m, memory: 30Mi}
        limits: {cpu: "2", memory: 512Mi}
      securityContext:
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
          # The files need not be root's, as with Kubespray. Every mount is read-only.
          add: [DAC_OVERRIDE]
        seLinuxOptions: {type: spc_t}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - {name: manifests, mountPath: /etc/kubernetes/manifests, readOnly: true}
      - {name: kubeconfig, mountPath: /etc/kubernetes/scheduler.conf, readOnly: true}
    volumes:
    - name: manifests
      hostPath: {path: /etc/kubernetes/manifests, type: DirectoryOrCreate}
    - name: kubeconfig
      # kubeadm would stop at an empty file in its place.
      hostPath: {path: /etc/kubernetes/scheduler.conf, type: File}
