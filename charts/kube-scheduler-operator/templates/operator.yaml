{{- $image := required "set image to the operator's image; the chart from `make dist` has it" .Values.image -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-scheduler-operator
  namespace: kube-scheduler-operator
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: kube-scheduler-operator
  template:
    metadata:
      labels:
        app: kube-scheduler-operator
    spec:
      serviceAccountName: operator
      priorityClassName: system-cluster-critical
      nodeSelector: {{ toJson .Values.nodeSelector }}
      affinity:
        nodeAffinity:
          {{- /* An upgrade with --reuse-values may lack the value altogether. */}}
          {{- if dig "requireControlPlane" true .Values.AsMap }}
          # Whoever is root on the operator's node can become root on the control plane.
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: Exists}
          {{- else }}
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: Exists}
          {{- end }}
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: operator
        image: {{ quote $image }}
        imagePullPolicy: IfNotPresent
        command: [cluster-kube-scheduler-operator, kubeadm, operator]
        env:
        - name: OPERATOR_IMAGE
          value: {{ quote $image }}
        - name: POD_NAME
          valueFrom:
            fieldRef: {fieldPath: metadata.name}
        - name: POD_UID
          valueFrom:
            fieldRef: {fieldPath: metadata.uid}
        {{- include "apiAccess" . | nindent 8 }}
        ports:
        - {name: metrics, containerPort: 8443}
        resources:
          requests: {cpu: 10m, memory: 50Mi}
          limits: {cpu: "2", memory: 512Mi}
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
        terminationMessagePolicy: FallbackToLogsOnError
