apiVersion: v1
kind: Pod
metadata:
  annotations:
    kubescheduler.kubescheduleroperator.github.io/nudge: "0"
    kubescheduler.kubescheduleroperator.github.io/overlay: '{"revision":2,"attempt":0,"hash":"59bb1c0ea6abc263","args":["--config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml","--v=4"]}'
  labels:
    component: kube-scheduler
    tier: control-plane
  name: kube-scheduler
  namespace: kube-system
  uid: 88e9959984944031be87f52c4b2cfb75
spec:
  containers:
  - args:
    - --config=/etc/kubernetes/static-pod-resources/configmaps/config/config.yaml
    - --v=4
    command:
    - kube-scheduler
    - --kubeconfig=/etc/kubernetes/scheduler.conf
    - --leader-elect=true
    - --v
    - "1"
    image: example.com/kube-scheduler:v1.33.4
    name: kube-scheduler
    resources:
      requests:
        cpu: 100m
    startupProbe:
      httpGet:
        host: 127.0.0.1
        path: /livez
        port: 10259
        scheme: HTTPS
      initialDelaySeconds: 10
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - mountPath: /etc/kubernetes/scheduler.conf
      name: kubeconfig
      readOnly: true
    - mountPath: /etc/kubernetes/static-pod-resources
      name: scheduler-settings
      readOnly: true
  hostNetwork: true
  volumes:
  - hostPath:
      path: /etc/kubernetes/scheduler.conf
    name: kubeconfig
  - hostPath:
      path: /etc/kubernetes/scheduler-operator/revision-2
    name: scheduler-settings
status: {}
