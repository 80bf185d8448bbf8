apiVersion: v1
items:
- apiVersion: v1
  data:
    config.yaml: |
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
      profiles:
      - schedulerName: default-scheduler
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:23:55Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: config-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 00442bdb-d8b0-420e-8496-39024671d2dc
    resourceVersion: "483"
    uid: 124b16fe-47bb-428b-bc1a-c8c419371019
- apiVersion: v1
  data:
    config.yaml: |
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
      parallelism: 8
      profiles:
      - schedulerName: default-scheduler
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:11Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: config-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: d58489ae-6812-4b74-9ab3-b395e8c51893
    resourceVersion: "611"
    uid: d23d85a4-4929-4162-8d51-c907eddb7cd7
- apiVersion: v1
  data:
    config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      enableContentionProfiling: false
      enableProfiling: false
      extenders:
      - bindVerb: keep-room
        enableHTTPS: true
        httpTimeout: 2m0s
        ignorable: true
        tlsConfig:
          caFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          certFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          keyFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.key
        urlPrefix: https://127.0.0.1:10269
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        leaseDuration: 2m17s
        renewDeadline: 1m47s
        resourceLock: leases
        resourceName: kube-scheduler
        resourceNamespace: openshift-kube-scheduler
        retryPeriod: 26s
      parallelism: 8
      profiles:
      - pluginConfig:
        - args:
            scoringStrategy:
              type: MostAllocated
          name: NodeResourcesFit
        plugins:
          score:
            disabled:
            - name: NodeResourcesBalancedAllocation
            enabled:
            - name: NodeResourcesFit
              weight: 5
        schedulerName: default-scheduler
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:25Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: config-3
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-3
      uid: fdffc477-b671-4860-a1d3-3d4cd5d4d2a0
    resourceVersion: "756"
    uid: cbd416e8-fe14-434e-af22-58ff8b08a78d
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:23:55Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-cert-syncer-kubeconfig-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 00442bdb-d8b0-420e-8496-39024671d2dc
    resourceVersion: "489"
    uid: 80891820-60ce-4c66-8139-ec563945f30a
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:11Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-cert-syncer-kubeconfig-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: d58489ae-6812-4b74-9ab3-b395e8c51893
    resourceVersion: "617"
    uid: 17e81125-c3d0-4904-a75b-dbd9327f026d
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:25Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-cert-syncer-kubeconfig-3
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-3
      uid: fdffc477-b671-4860-a1d3-3d4cd5d4d2a0
    resourceVersion: "762"
    uid: 0b501245-a734-4dcf-9d8b-9f7291e97671
- apiVersion: v1
  data:
    bundle-hash: c82d02e74357c8d4
    forceRedeploymentReason: ""
    pod.yaml: |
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
          - --tls-cert-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.crt
          - --tls-private-key-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.key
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    scheduler-version: 1.34.3
    version: 0.1.0-sandbox
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:23:55Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-pod-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 00442bdb-d8b0-420e-8496-39024671d2dc
    resourceVersion: "481"
    uid: aa130500-c085-49b0-bead-829d9acb9745
- apiVersion: v1
  data:
    bundle-hash: 041eb38d46f6c90d
    forceRedeploymentReason: ""
    pod.yaml: |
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
          - --tls-cert-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.crt
          - --tls-private-key-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.key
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    scheduler-version: 1.34.3
    version: 0.1.0-sandbox
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:11Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-pod-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: d58489ae-6812-4b74-9ab3-b395e8c51893
    resourceVersion: "610"
    uid: 5060c922-c81e-4ab2-bab1-c9f4f38c3194
- apiVersion: v1
  data:
    bundle-hash: 74c26e5e72755c78
    forceRedeploymentReason: ""
    pod.yaml: |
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
          - --log-flush-frequency=10s
          - --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
          - --tls-min-version=VersionTLS12
          - --v=4
          - --tls-cert-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.crt
          - --tls-private-key-file=/etc/kubernetes/static-pod-resources/secrets/serving-cert/tls.key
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    scheduler-version: 1.34.3
    version: 0.1.0-sandbox
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:25Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-pod-3
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-3
      uid: fdffc477-b671-4860-a1d3-3d4cd5d4d2a0
    resourceVersion: "754"
    uid: 1ad2434d-d088-4115-85d5-10f5e527c9db
- apiVersion: v1
  data:
    041eb38d46f6c90d.config.config.yaml: |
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
      parallelism: 8
      profiles:
      - schedulerName: default-scheduler
    041eb38d46f6c90d.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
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
    041eb38d46f6c90d.kube-scheduler-pod.bundle-hash: 041eb38d46f6c90d
    041eb38d46f6c90d.kube-scheduler-pod.forceRedeploymentReason: ""
    041eb38d46f6c90d.kube-scheduler-pod.pod.yaml: |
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    041eb38d46f6c90d.kube-scheduler-pod.scheduler-version: 1.34.3
    041eb38d46f6c90d.kube-scheduler-pod.version: 0.1.0-sandbox
    041eb38d46f6c90d.scheduler-kubeconfig.kubeconfig: |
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
    74c26e5e72755c78.config.config.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      clientConnection:
        kubeconfig: /etc/kubernetes/static-pod-resources/configmaps/scheduler-kubeconfig/kubeconfig
      enableContentionProfiling: false
      enableProfiling: false
      extenders:
      - bindVerb: keep-room
        enableHTTPS: true
        httpTimeout: 2m0s
        ignorable: true
        tlsConfig:
          caFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          certFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.crt
          keyFile: /etc/kubernetes/static-pod-resources/secrets/binder/tls.key
        urlPrefix: https://127.0.0.1:10269
      kind: KubeSchedulerConfiguration
      leaderElection:
        leaderElect: true
        leaseDuration: 2m17s
        renewDeadline: 1m47s
        resourceLock: leases
        resourceName: kube-scheduler
        resourceNamespace: openshift-kube-scheduler
        retryPeriod: 26s
      parallelism: 8
      profiles:
      - pluginConfig:
        - args:
            scoringStrategy:
              type: MostAllocated
          name: NodeResourcesFit
        plugins:
          score:
            disabled:
            - name: NodeResourcesBalancedAllocation
            enabled:
            - name: NodeResourcesFit
              weight: 5
        schedulerName: default-scheduler
    74c26e5e72755c78.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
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
    74c26e5e72755c78.kube-scheduler-pod.bundle-hash: 74c26e5e72755c78
    74c26e5e72755c78.kube-scheduler-pod.forceRedeploymentReason: ""
    74c26e5e72755c78.kube-scheduler-pod.pod.yaml: |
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
          - --log-flush-frequency=10s
          - --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
          - --tls-min-version=VersionTLS12
          - --v=4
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    74c26e5e72755c78.kube-scheduler-pod.scheduler-version: 1.34.3
    74c26e5e72755c78.kube-scheduler-pod.version: 0.1.0-sandbox
    74c26e5e72755c78.scheduler-kubeconfig.kubeconfig: |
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
    c82d02e74357c8d4.config.config.yaml: |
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
      profiles:
      - schedulerName: default-scheduler
    c82d02e74357c8d4.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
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
    c82d02e74357c8d4.kube-scheduler-pod.bundle-hash: c82d02e74357c8d4
    c82d02e74357c8d4.kube-scheduler-pod.forceRedeploymentReason: ""
    c82d02e74357c8d4.kube-scheduler-pod.pod.yaml: |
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
          image: localhost/cluster-kube-scheduler-operator:32a315d53b29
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
    c82d02e74357c8d4.kube-scheduler-pod.scheduler-version: 1.34.3
    c82d02e74357c8d4.kube-scheduler-pod.version: 0.1.0-sandbox
    c82d02e74357c8d4.scheduler-kubeconfig.kubeconfig: |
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
          "operatorImage": "localhost/cluster-kube-scheduler-operator:32a315d53b29",
          "version": "0.1.0-sandbox",
          "operandVersion": "1.34.3"
        },
        "image": {
          "name": "localhost/hyperkube:1.34.3",
          "version": "1.34.3",
          "gates": [
            "APIResponseCompression",
            "APIServerIdentity",
            "APIServingWithRoutine",
            "AllAlpha",
            "AllBeta",
            "AllowParsingUserUIDFromCertAuth",
            "AllowUnsafeMalformedObjectDeletion",
            "CBORServingAndStorage",
            "CPUManagerPolicyAlphaOptions",
            "CPUManagerPolicyBetaOptions",
            "CSIVolumeHealth",
            "ClearingNominatedNodeNameAfterBinding",
            "ClientsAllowCBOR",
            "ClientsPreferCBOR",
            "CloudControllerManagerWebhook",
            "ClusterTrustBundle",
            "ClusterTrustBundleProjection",
            "ComponentFlagz",
            "ComponentStatusz",
            "ConcurrentWatchObjectDecode",
            "ContainerCheckpoint",
            "ContainerRestartRules",
            "ContainerStopSignals",
            "ContextualLogging",
            "CoordinatedLeaderElection",
            "CrossNamespaceVolumeDataSource",
            "CustomCPUCFSQuotaPeriod",
            "DRAAdminAccess",
            "DRAConsumableCapacity",
            "DRADeviceBindingConditions",
            "DRADeviceTaints",
            "DRAExtendedResource",
            "DRAPartitionableDevices",
            "DRAPrioritizedList",
            "DRAResourceClaimDeviceStatus",
            "DRASchedulerFilterTimeout",
            "DeclarativeValidation",
            "DeclarativeValidationTakeover",
            "DeploymentReplicaSetTerminatingReplicas",
            "DetectCacheInconsistency",
            "DisableCPUQuotaWithExclusiveCPUs",
            "EnvFiles",
            "EventedPLEG",
            "ExternalServiceAccountTokenSigner",
            "GracefulNodeShutdown",
            "GracefulNodeShutdownBasedOnPodPriority",
            "HPAConfigurableTolerance",
            "HPAScaleToZero",
            "HostnameOverride",
            "ImageMaximumGCAge",
            "ImageVolume",
            "InOrderInformers",
            "InPlacePodVerticalScaling",
            "InPlacePodVerticalScalingExclusiveCPUs",
            "InPlacePodVerticalScalingExclusiveMemory",
            "InTreePluginPortworxUnregister",
            "InformerResourceVersion",
            "JobManagedBy",
            "KubeletCrashLoopBackOffMax",
            "KubeletEnsureSecretPulledImages",
            "KubeletFineGrainedAuthz",
            "KubeletInUserNamespace",
            "KubeletPSI",
            "KubeletPodResourcesDynamicResources",
            "KubeletPodResourcesGet",
            "KubeletSeparateDiskGC",
            "KubeletServiceAccountTokenForCredentialProviders",
            "ListFromCacheSnapshot",
            "LocalStorageCapacityIsolationFSQuotaMonitoring",
            "LoggingAlphaOptions",
            "LoggingBetaOptions",
            "MatchLabelKeysInPodTopologySpread",
            "MatchLabelKeysInPodTopologySpreadSelectorMerge",
            "MaxUnavailableStatefulSet",
            "MemoryQoS",
            "MutableCSINodeAllocatableCount",
            "MutatingAdmissionPolicy",
            "NodeLogQuery",
            "NominatedNodeNameForExpectation",
            "OpenAPIEnums",
            "PodAndContainerStatsFromCRI",
            "PodCertificateRequest",
            "PodDeletionCost",
            "PodLevelResources",
            "PodLogsQuerySplitStreams",
            "PodObservedGenerationTracking",
            "PodReadyToStartContainersCondition",
            "PodTopologyLabelsAdmission",
            "PortForwardWebsockets",
            "PreferSameTrafficDistribution",
            "PreventStaticPodAPIReferences",
            "ProcMountType",
            "QOSReserved",
            "ReduceDefaultCrashLoopBackOffDecay",
            "RelaxedServiceNameValidation",
            "ReloadKubeletServerCertificateFile",
            "RemoteRequestHeaderUID",
            "ResourceHealthStatus",
            "RotateKubeletServerCertificate",
            "RuntimeClassInImageCriApi",
            "SELinuxChangePolicy",
            "SELinuxMount",
            "SELinuxMountReadWriteOncePod",
            "SchedulerAsyncAPICalls",
            "SchedulerAsyncPreemption",
            "SchedulerPopFromBackoffQ",
            "ServiceAccountNodeAudienceRestriction",
            "SizeBasedListCostEstimate",
            "StatefulSetSemanticRevisionComparison",
            "StorageCapacityScoring",
            "StorageVersionAPI",
            "StorageVersionHash",
            "StorageVersionMigrator",
            "StrictIPCIDRValidation",
            "StructuredAuthenticationConfigurationEgressSelector",
            "SupplementalGroupsPolicy",
            "SystemdWatchdog",
            "TokenRequestServiceAccountUIDValidation",
            "TopologyManagerPolicyAlphaOptions",
            "TopologyManagerPolicyBetaOptions",
            "TranslateStreamCloseWebsocketRequests",
            "UnauthenticatedHTTP2DOSMitigation",
            "UnknownVersionInteroperabilityProxy",
            "UserNamespacesPodSecurityStandards",
            "UserNamespacesSupport",
            "WatchCacheInitializationPostStartHook",
            "WatchList",
            "WatchListClient",
            "WindowsCPUAndMemoryAffinity",
            "WindowsGracefulNodeShutdown"
          ]
        },
        "approved": {
          "hash": "74c26e5e72755c78",
          "cause": "configuration changed: profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation], profiles[default-scheduler].plugins.score.enabled[NodeResourcesFit]; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
          "record": "scheduler-history-8bc5b579c80306d2",
          "author": "admin",
          "changes": [
            {
              "field": "arguments.log-flush-frequency",
              "kind": "added"
            },
            {
              "field": "keepRoomAfterBindingError",
              "kind": "added"
            },
            {
              "field": "logLevel",
              "kind": "added"
            },
            {
              "field": "preset",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)"
        },
        "lastGood": {
          "hash": "74c26e5e72755c78",
          "cause": "configuration changed: profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation], profiles[default-scheduler].plugins.score.enabled[NodeResourcesFit]; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
          "record": "scheduler-history-8bc5b579c80306d2",
          "author": "admin",
          "changes": [
            {
              "field": "arguments.log-flush-frequency",
              "kind": "added"
            },
            {
              "field": "keepRoomAfterBindingError",
              "kind": "added"
            },
            {
              "field": "logLevel",
              "kind": "added"
            },
            {
              "field": "preset",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 3,
          "goodSince": "2026-12-30T12:24:34Z",
          "onProbation": true
        },
        "previous": {
          "hash": "041eb38d46f6c90d",
          "cause": "configuration changed: parallelism",
          "record": "scheduler-history-fbc1eedcd68b5500",
          "author": "admin",
          "changes": [
            {
              "field": "configuration.parallelism",
              "kind": "added"
            }
          ],
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 2,
          "goodSince": "2026-12-30T12:24:20Z",
          "onProbation": true
        },
        "reserve": {
          "hash": "c82d02e74357c8d4",
          "cause": "first install",
          "record": "scheduler-history-c7cf7de00f01b860",
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 1,
          "goodSince": "2026-12-30T12:24:08Z",
          "onProbation": true
        },
        "nodes": [
          {
            "node": "master-1",
            "nodeID": "5249887a-b835-438a-b52d-c2f71b974cae",
            "current": 3,
            "revision": 3,
            "phase": "Arrived",
            "started": "2026-12-30T12:24:25Z"
          }
        ],
        "decision": {
          "edit": "7ec8f0cad547e080",
          "stored": "24b12a1a488a8c25",
          "object": "2621e052-b6d9-48e0-828b-95a60b37bd6c",
          "generation": 1
        },
        "history": [
          {
            "revision": 1,
            "hash": "c82d02e74357c8d4",
            "cause": "first install",
            "outcome": "Complete",
            "time": "2026-12-30T12:23:55Z",
            "record": "scheduler-history-c7cf7de00f01b860"
          },
          {
            "revision": 2,
            "hash": "041eb38d46f6c90d",
            "cause": "configuration changed: parallelism",
            "outcome": "Complete",
            "time": "2026-12-30T12:24:12Z",
            "record": "scheduler-history-fbc1eedcd68b5500",
            "author": "admin",
            "changes": [
              {
                "field": "configuration.parallelism",
                "kind": "added"
              }
            ]
          },
          {
            "revision": 3,
            "hash": "74c26e5e72755c78",
            "cause": "configuration changed: profiles[default-scheduler].pluginConfig[NodeResourcesFit], profiles[default-scheduler].plugins.score.disabled[NodeResourcesBalancedAllocation], profiles[default-scheduler].plugins.score.enabled[NodeResourcesFit]; keepRoomAfterBindingError switched on; --log-flush-frequency, --v changed",
            "outcome": "Complete",
            "time": "2026-12-30T12:24:25Z",
            "record": "scheduler-history-8bc5b579c80306d2",
            "author": "admin",
            "changes": [
              {
                "field": "arguments.log-flush-frequency",
                "kind": "added"
              },
              {
                "field": "keepRoomAfterBindingError",
                "kind": "added"
              },
              {
                "field": "logLevel",
                "kind": "added"
              },
              {
                "field": "preset",
                "kind": "added"
              }
            ]
          }
        ],
        "seenWrites": [
          "002535c938ce",
          "475a60bc2f13",
          "91ad4ed52668",
          "39f5189c0d00"
        ]
      }
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:23:51Z"
    name: operator-state
    namespace: openshift-kube-scheduler
    resourceVersion: "847"
    uid: 40754a2e-142e-4dbb-8f9a-d428975db206
- apiVersion: v1
  data:
    reason: configmap "kube-scheduler-pod-0" not found
    revision: "1"
  kind: ConfigMap
  metadata:
    annotations:
      operator.openshift.io/revision-ready: "true"
    creationTimestamp: "2026-12-30T12:23:55Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: revision-status-1
    namespace: openshift-kube-scheduler
    resourceVersion: "495"
    uid: 00442bdb-d8b0-420e-8496-39024671d2dc
- apiVersion: v1
  data:
    reason: required configmap/kube-scheduler-pod has changed,required configmap/config
      has changed
    revision: "2"
  kind: ConfigMap
  metadata:
    annotations:
      operator.openshift.io/revision-ready: "true"
    creationTimestamp: "2026-12-30T12:24:11Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: revision-status-2
    namespace: openshift-kube-scheduler
    resourceVersion: "625"
    uid: d58489ae-6812-4b74-9ab3-b395e8c51893
- apiVersion: v1
  data:
    reason: required configmap/kube-scheduler-pod has changed,required configmap/config
      has changed
    revision: "3"
  kind: ConfigMap
  metadata:
    annotations:
      operator.openshift.io/revision-ready: "true"
    creationTimestamp: "2026-12-30T12:24:25Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: revision-status-3
    namespace: openshift-kube-scheduler
    resourceVersion: "770"
    uid: fdffc477-b671-4860-a1d3-3d4cd5d4d2a0
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:23:55Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: scheduler-kubeconfig-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 00442bdb-d8b0-420e-8496-39024671d2dc
    resourceVersion: "487"
    uid: 6a5e18f2-3271-41af-81f3-222f758f2a5f
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:11Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: scheduler-kubeconfig-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: d58489ae-6812-4b74-9ab3-b395e8c51893
    resourceVersion: "616"
    uid: 1532ac84-c385-4f8d-a93b-58c41820915a
- apiVersion: v1
  data:
    kubeconfig: |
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
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:24:25Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: scheduler-kubeconfig-3
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-3
      uid: fdffc477-b671-4860-a1d3-3d4cd5d4d2a0
    resourceVersion: "760"
    uid: 632d85b4-c042-4b4a-ae41-714f8308bb92
kind: List
metadata:
  resourceVersion: ""
