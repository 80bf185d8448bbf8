888f5660763409c8.config.config.yaml: |
  apiVersion: kubescheduler.config.k8s.io/v1
  clientConnection:
    kubeconfig: /etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
  enableContentionProfiling: false
  enableProfiling: false
  kind: KubeSchedulerConfiguration
  leaderElection:
    leaderElect: true
    leaseDuration: 2m17s
    renewDeadline: 1m47s
    resourceLock: leases
    resourceName: kube-scheduler
    resourceNamespace: openshift-kube-scheduler
    retryPeriod: 26s
  podMaxBackoffSeconds: 12
  profiles:
  - schedulerName: default-scheduler
888f5660763409c8.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
  apiVersion: v1
  clusters:
  - cluster:
      certificate-authority: /etc/kubernetes/static-pod-resources/secrets/localhost-recovery-client-token/ca.crt
      server: https://localhost:6443
      tls-server-name: localhost-recovery
    name: kube-scheduler
  contexts:
  - context:
      cluster: kube-scheduler
      user: kube-scheduler
    name: kube-scheduler
  current-context: kube-scheduler
  kind: Config
  users:
  - name: kube-scheduler
    user:
      tokenFile: /etc/kubernetes/static-pod-resources/secrets/localhost-recovery-client-token/token
888f5660763409c8.kube-scheduler-pod.bundle-hash: 888f5660763409c8
888f5660763409c8.kube-scheduler-pod.forceRedeploymentReason: "2026-12-25T09:03:04.373260868Z"
888f5660763409c8.kube-scheduler-pod.pod.yaml: |
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/default-container: kube-scheduler
      target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
    labels:
      app: openshift-kube-scheduler
      revision: REVISION
      scheduler: "true"
    name: openshift-kube-scheduler
    namespace: openshift-kube-scheduler
  spec:
    containers:
    - args:
      - --authentication-kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      - --authorization-kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
      - --feature-gates=CBORServingAndStorage=false,ClientsAllowCBOR=false,ClientsPreferCBOR=false,EventedPLEG=false,MaxUnavailableStatefulSet=false,MutableCSINodeAllocatableCount=true,MutatingAdmissionPolicy=true,SELinuxMount=false
      - --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
      - --tls-min-version=VersionTLS12
      - --v=2
      command:
      - hyperkube
      - kube-scheduler
      image: localhost/hyperkube:1.34.3
      imagePullPolicy: IfNotPresent
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /healthz
          port: 10259
          scheme: HTTPS
        periodSeconds: 10
        timeoutSeconds: 10
      name: kube-scheduler
      ports:
      - containerPort: 10259
        name: https
      readinessProbe:
        failureThreshold: 5
        httpGet:
          path: /readyz
          port: 10259
          scheme: HTTPS
        periodSeconds: 1
        timeoutSeconds: 5
      resources:
        requests:
          cpu: 15m
          memory: 50Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      startupProbe:
        failureThreshold: 300
        httpGet:
          path: /healthz
          port: 10259
          scheme: HTTPS
        periodSeconds: 1
        timeoutSeconds: 5
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
      - mountPath: /etc/kubernetes/static-pod-certs
        name: cert-dir
        readOnly: true
    - args:
      - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
      - --namespace=openshift-kube-scheduler
      - --destination-dir=/etc/kubernetes/static-pod-certs
      command:
      - cluster-kube-scheduler-operator
      - cert-syncer
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: kube-scheduler-cert-syncer
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
      - mountPath: /etc/kubernetes/static-pod-certs
        name: cert-dir
    - args:
      - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
      - --namespace=openshift-kube-scheduler
      command:
      - cluster-kube-scheduler-operator
      - cert-recovery-controller
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: kube-scheduler-recovery-controller
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
    hostNetwork: true
    initContainers:
    - command:
      - cluster-kube-scheduler-operator
      - wait-for-port
      - "10259"
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: wait-for-host-port
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
    priority: 2000001000
    priorityClassName: system-node-critical
    securityContext:
      runAsUser: 0
      seccompProfile:
        type: RuntimeDefault
    tolerations:
    - operator: Exists
    volumes:
    - hostPath:
        path: /etc/kubernetes/static-pod-resources/kube-scheduler-pod-REVISION
      name: resource-dir
    - hostPath:
        path: /etc/kubernetes/static-pod-resources/kube-scheduler-certs
      name: cert-dir
  status: {}
888f5660763409c8.kube-scheduler-pod.scheduler-version: 1.34.3
888f5660763409c8.kube-scheduler-pod.version: 0.1.0-sandbox
888f5660763409c8.scheduler-kubeconfig.kubeconfig: |
  apiVersion: v1
  clusters:
  - cluster:
      certificate-authority: /etc/kubernetes/static-pod-resources/configmaps/serviceaccount-ca/ca-bundle.crt
      server: https://api-int.sandbox.invalid
    name: kube-scheduler
  contexts:
  - context:
      cluster: kube-scheduler
      user: kube-scheduler
    name: kube-scheduler
  current-context: kube-scheduler
  kind: Config
  users:
  - name: kube-scheduler
    user:
      client-certificate: /etc/kubernetes/static-pod-certs/secrets/kube-scheduler-client-cert-key/tls.crt
      client-key: /etc/kubernetes/static-pod-certs/secrets/kube-scheduler-client-cert-key/tls.key
d13f6c47ed1fee63.config.config.yaml: |
  apiVersion: kubescheduler.config.k8s.io/v1
  clientConnection:
    kubeconfig: /etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
  enableContentionProfiling: false
  enableProfiling: false
  kind: KubeSchedulerConfiguration
  leaderElection:
    leaderElect: true
    leaseDuration: 2m17s
    renewDeadline: 1m47s
    resourceLock: leases
    resourceName: kube-scheduler
    resourceNamespace: openshift-kube-scheduler
    retryPeriod: 26s
  podMaxBackoffSeconds: 12
  profiles:
  - schedulerName: default-scheduler
d13f6c47ed1fee63.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
  apiVersion: v1
  clusters:
  - cluster:
      certificate-authority: /etc/kubernetes/static-pod-resources/secrets/localhost-recovery-client-token/ca.crt
      server: https://localhost:6443
      tls-server-name: localhost-recovery
    name: kube-scheduler
  contexts:
  - context:
      cluster: kube-scheduler
      user: kube-scheduler
    name: kube-scheduler
  current-context: kube-scheduler
  kind: Config
  users:
  - name: kube-scheduler
    user:
      tokenFile: /etc/kubernetes/static-pod-resources/secrets/localhost-recovery-client-token/token
d13f6c47ed1fee63.kube-scheduler-pod.bundle-hash: d13f6c47ed1fee63
d13f6c47ed1fee63.kube-scheduler-pod.forceRedeploymentReason: ""
d13f6c47ed1fee63.kube-scheduler-pod.pod.yaml: |
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/default-container: kube-scheduler
      target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
    labels:
      app: openshift-kube-scheduler
      revision: REVISION
      scheduler: "true"
    name: openshift-kube-scheduler
    namespace: openshift-kube-scheduler
  spec:
    containers:
    - args:
      - --authentication-kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      - --authorization-kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
      - --feature-gates=CBORServingAndStorage=false,ClientsAllowCBOR=false,ClientsPreferCBOR=false,EventedPLEG=false,MaxUnavailableStatefulSet=false,MutableCSINodeAllocatableCount=true,MutatingAdmissionPolicy=true,SELinuxMount=false
      - --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
      - --tls-min-version=VersionTLS12
      - --v=2
      command:
      - hyperkube
      - kube-scheduler
      image: localhost/hyperkube:1.34.3
      imagePullPolicy: IfNotPresent
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /healthz
          port: 10259
          scheme: HTTPS
        periodSeconds: 10
        timeoutSeconds: 10
      name: kube-scheduler
      ports:
      - containerPort: 10259
        name: https
      readinessProbe:
        failureThreshold: 5
        httpGet:
          path: /readyz
          port: 10259
          scheme: HTTPS
        periodSeconds: 1
        timeoutSeconds: 5
      resources:
        requests:
          cpu: 15m
          memory: 50Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      startupProbe:
        failureThreshold: 300
        httpGet:
          path: /healthz
          port: 10259
          scheme: HTTPS
        periodSeconds: 1
        timeoutSeconds: 5
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
      - mountPath: /etc/kubernetes/static-pod-certs
        name: cert-dir
        readOnly: true
    - args:
      - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
      - --namespace=openshift-kube-scheduler
      - --destination-dir=/etc/kubernetes/static-pod-certs
      command:
      - cluster-kube-scheduler-operator
      - cert-syncer
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: kube-scheduler-cert-syncer
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
      - mountPath: /etc/kubernetes/static-pod-certs
        name: cert-dir
    - args:
      - --kubeconfig=/etc/kubernetes/static-pod-resources/configmaps/kube-scheduler-cert-syncer-kubeconfig/kubeconfig
      - --namespace=openshift-kube-scheduler
      command:
      - cluster-kube-scheduler-operator
      - cert-recovery-controller
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: kube-scheduler-recovery-controller
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/kubernetes/static-pod-resources
        name: resource-dir
        readOnly: true
    hostNetwork: true
    initContainers:
    - command:
      - cluster-kube-scheduler-operator
      - wait-for-port
      - "10259"
      image: localhost/cluster-kube-scheduler-operator:6e926c100cf8
      imagePullPolicy: IfNotPresent
      name: wait-for-host-port
      resources:
        requests:
          cpu: 5m
          memory: 30Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePolicy: FallbackToLogsOnError
    priority: 2000001000
    priorityClassName: system-node-critical
    securityContext:
      runAsUser: 0
      seccompProfile:
        type: RuntimeDefault
    tolerations:
    - operator: Exists
    volumes:
    - hostPath:
        path: /etc/kubernetes/static-pod-resources/kube-scheduler-pod-REVISION
      name: resource-dir
    - hostPath:
        path: /etc/kubernetes/static-pod-resources/kube-scheduler-certs
      name: cert-dir
  status: {}
d13f6c47ed1fee63.kube-scheduler-pod.scheduler-version: 1.34.3
d13f6c47ed1fee63.kube-scheduler-pod.version: 0.1.0-sandbox
d13f6c47ed1fee63.scheduler-kubeconfig.kubeconfig: |
  apiVersion: v1
  clusters:
  - cluster:
      certificate-authority: /etc/kubernetes/static-pod-resources/configmaps/serviceaccount-ca/ca-bundle.crt
      server: https://api-int.sandbox.invalid
    name: kube-scheduler
  contexts:
  - context:
      cluster: kube-scheduler
      user: kube-scheduler
    name: kube-scheduler
  current-context: kube-scheduler
  kind: Config
  users:
  - name: kube-scheduler
    user:
      client-certificate: /etc/kubernetes/static-pod-certs/secrets/kube-scheduler-client-cert-key/tls.crt
      client-key: /etc/kubernetes/static-pod-certs/secrets/kube-scheduler-client-cert-key/tls.key
state.json: |-
  {
    "formatVersion": 1,
    "release": {
      "image": "localhost/hyperkube:1.34.3",
      "operatorImage": "localhost/cluster-kube-scheduler-operator:6e926c100cf8",
      "version": "0.1.0-sandbox",
      "operandVersion": "1.34.3"
    },
    "image": {
      "name": "localhost/hyperkube:1.34.3",
      "version": "1.34.3",
      "gates": [
        "APIResponseCompression",
        "APIServerIdentity",
        "APIServingWithRoutine"
      ]
    },
    "approved": {
      "hash": "888f5660763409c8",
      "cause": "forced redeployment",
      "startSeconds": 1,
      "probe": "passed"
    },
    "lastGood": {
      "hash": "888f5660763409c8",
      "cause": "forced redeployment",
      "startSeconds": 1,
      "probe": "passed",
      "revision": 6,
      "goodSince": "2026-12-25T09:03:44Z"
    },
    "previous": {
      "hash": "d13f6c47ed1fee63",
      "cause": "configuration changed",
      "startSeconds": 1,
      "probe": "passed",
      "revision": 3,
      "goodSince": "2026-12-25T09:02:30Z"
    },
    "failure": {
      "key": "0123456789abcdef",
      "reason": "RolledBack",
      "cause": "Revision 4 (--client-ca-file changed) was rolled back."
    },
    "decision": {
      "edit": "aaaaf73c6789cdb4",
      "reason": "ConfigurationInvalid",
      "refusal": "The scheduler's settings are refused:\nconfig map openshift-config/kube-scheduler-config, line 3, parallelism: must be above 0, but is -1\nRevision 9 is running on 2 of 3 nodes. Correct the settings; `oc scheduler check` finds such faults before you apply them."
    },
    "warnings": [
      "leaderElection: the operator owns this field and overrides it; remove it"
    ],
    "history": [
      {
        "revision": 1,
        "hash": "07c3a19a88c450a9",
        "cause": "first install",
        "outcome": "Complete",
        "time": "2026-12-25T09:00:54Z"
      },
      {
        "revision": 2,
        "hash": "61e6a8c627dff6e6",
        "cause": "configuration changed",
        "outcome": "Complete",
        "time": "2026-12-25T09:01:29Z"
      },
      {
        "revision": 3,
        "hash": "d13f6c47ed1fee63",
        "cause": "configuration changed",
        "outcome": "Complete",
        "time": "2026-12-25T09:02:05Z"
      },
      {
        "revision": 4,
        "hash": "f5f698ca6b2b77b2",
        "cause": "--client-ca-file changed",
        "outcome": "RolledBack",
        "time": "2026-12-25T09:02:38Z"
      },
      {
        "revision": 5,
        "hash": "d13f6c47ed1fee63",
        "cause": "rollback of revision 4",
        "outcome": "Complete",
        "time": "2026-12-25T09:02:45Z"
      },
      {
        "revision": 6,
        "hash": "888f5660763409c8",
        "cause": "forced redeployment",
        "outcome": "Complete",
        "time": "2026-12-25T09:03:06Z"
      },
      {
        "revision": 7,
        "hash": "888f5660763409c8",
        "cause": "certificates changed",
        "outcome": "Superseded",
        "time": "2026-12-25T09:03:49Z"
      },
      {
        "revision": 8,
        "hash": "888f5660763409c8",
        "cause": "certificates changed",
        "outcome": "Complete",
        "time": "2026-12-25T09:03:50Z"
      },
      {
        "revision": 9,
        "hash": "888f5660763409c8",
        "cause": "certificates changed",
        "outcome": "InProgress",
        "time": "2026-12-25T09:04:11Z"
      }
    ]
  }
