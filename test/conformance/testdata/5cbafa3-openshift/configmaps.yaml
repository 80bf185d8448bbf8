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
    creationTimestamp: "2026-12-30T12:26:32Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: config-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 18076336-9a9a-45dc-93af-d25d105f4919
    resourceVersion: "456"
    uid: b659cf3c-9993-4b3f-9898-09ace493350c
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
    creationTimestamp: "2026-12-30T12:26:48Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: config-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: f57caf2e-4665-44bf-aedc-9fc033fe85cd
    resourceVersion: "569"
    uid: 31e6f46c-c7a5-40fe-ac82-f69dd3566653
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
    creationTimestamp: "2026-12-30T12:26:33Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-cert-syncer-kubeconfig-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 18076336-9a9a-45dc-93af-d25d105f4919
    resourceVersion: "463"
    uid: 8a4b286f-8ed7-4a38-82d6-3eb09e2de493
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
    creationTimestamp: "2026-12-30T12:26:48Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-cert-syncer-kubeconfig-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: f57caf2e-4665-44bf-aedc-9fc033fe85cd
    resourceVersion: "576"
    uid: a565a949-899d-4426-9a03-bab87c275107
- apiVersion: v1
  data:
    bundle-hash: 4b6946a4f211a904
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
    creationTimestamp: "2026-12-30T12:26:32Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-pod-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 18076336-9a9a-45dc-93af-d25d105f4919
    resourceVersion: "453"
    uid: 8bef4122-cfa2-413f-a336-79f2fb062827
- apiVersion: v1
  data:
    bundle-hash: dd90ac307361a967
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
    creationTimestamp: "2026-12-30T12:26:48Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: kube-scheduler-pod-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: f57caf2e-4665-44bf-aedc-9fc033fe85cd
    resourceVersion: "568"
    uid: 4dc0c3ea-0397-46b1-9144-25b0d918a513
- apiVersion: v1
  data:
    4b6946a4f211a904.config.config.yaml: |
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
    4b6946a4f211a904.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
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
    4b6946a4f211a904.kube-scheduler-pod.bundle-hash: 4b6946a4f211a904
    4b6946a4f211a904.kube-scheduler-pod.forceRedeploymentReason: ""
    4b6946a4f211a904.kube-scheduler-pod.pod.yaml: |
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
    4b6946a4f211a904.kube-scheduler-pod.scheduler-version: 1.34.3
    4b6946a4f211a904.kube-scheduler-pod.version: 0.1.0-sandbox
    4b6946a4f211a904.scheduler-kubeconfig.kubeconfig: |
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
    dd90ac307361a967.config.config.yaml: |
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
    dd90ac307361a967.kube-scheduler-cert-syncer-kubeconfig.kubeconfig: |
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
    dd90ac307361a967.kube-scheduler-pod.bundle-hash: dd90ac307361a967
    dd90ac307361a967.kube-scheduler-pod.forceRedeploymentReason: ""
    dd90ac307361a967.kube-scheduler-pod.pod.yaml: |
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
          image: localhost/cluster-kube-scheduler-operator:83356dbc5af9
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
    dd90ac307361a967.kube-scheduler-pod.scheduler-version: 1.34.3
    dd90ac307361a967.kube-scheduler-pod.version: 0.1.0-sandbox
    dd90ac307361a967.scheduler-kubeconfig.kubeconfig: |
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
          "operatorImage": "localhost/cluster-kube-scheduler-operator:83356dbc5af9",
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
          "hash": "dd90ac307361a967",
          "cause": "configuration changed",
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)"
        },
        "lastGood": {
          "hash": "dd90ac307361a967",
          "cause": "configuration changed",
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 2,
          "goodSince": "2026-12-30T12:26:59Z"
        },
        "previous": {
          "hash": "4b6946a4f211a904",
          "cause": "first install",
          "probe": "inconclusive (the pod was bound without being scored; the probe needs two feasible nodes and NodeAffinity scoring)",
          "revision": 1,
          "goodSince": "2026-12-30T12:26:45Z"
        },
        "decision": {
          "edit": "7ec8f0cad547e080"
        },
        "history": [
          {
            "revision": 1,
            "hash": "4b6946a4f211a904",
            "cause": "first install",
            "outcome": "Complete",
            "time": "2026-12-30T12:26:33Z"
          },
          {
            "revision": 2,
            "hash": "dd90ac307361a967",
            "cause": "configuration changed",
            "outcome": "Complete",
            "time": "2026-12-30T12:26:48Z"
          }
        ]
      }
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-30T12:26:26Z"
    name: operator-state
    namespace: openshift-kube-scheduler
    resourceVersion: "648"
    uid: 84e39ef5-2b1b-47be-9532-fbbc4585a695
- apiVersion: v1
  data:
    reason: configmap "kube-scheduler-pod-0" not found
    revision: "1"
  kind: ConfigMap
  metadata:
    annotations:
      operator.openshift.io/revision-ready: "true"
    creationTimestamp: "2026-12-30T12:26:32Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: revision-status-1
    namespace: openshift-kube-scheduler
    resourceVersion: "470"
    uid: 18076336-9a9a-45dc-93af-d25d105f4919
- apiVersion: v1
  data:
    reason: required configmap/kube-scheduler-pod has changed,required configmap/config
      has changed
    revision: "2"
  kind: ConfigMap
  metadata:
    annotations:
      operator.openshift.io/revision-ready: "true"
    creationTimestamp: "2026-12-30T12:26:48Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: revision-status-2
    namespace: openshift-kube-scheduler
    resourceVersion: "583"
    uid: f57caf2e-4665-44bf-aedc-9fc033fe85cd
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
    creationTimestamp: "2026-12-30T12:26:33Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: scheduler-kubeconfig-1
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-1
      uid: 18076336-9a9a-45dc-93af-d25d105f4919
    resourceVersion: "461"
    uid: d368d6ef-9745-4a3b-87aa-b13a9bdede33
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
    creationTimestamp: "2026-12-30T12:26:48Z"
    labels:
      operator.openshift.io/controller-instance-name: kube-scheduler-RevisionController
    name: scheduler-kubeconfig-2
    namespace: openshift-kube-scheduler
    ownerReferences:
    - apiVersion: v1
      kind: ConfigMap
      name: revision-status-2
      uid: f57caf2e-4665-44bf-aedc-9fc033fe85cd
    resourceVersion: "574"
    uid: 0402ee1d-da4a-423c-8c58-308ff9a9445d
kind: List
metadata:
  resourceVersion: ""
