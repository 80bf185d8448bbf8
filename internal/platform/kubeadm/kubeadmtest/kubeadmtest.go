// Package kubeadmtest has the manifest and the Bundles that tests of overlays start from.
package kubeadmtest

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Manifest is a scheduler manifest like the one that kubeadm writes, with a comment and a flag that a site has added.
const Manifest = `# Ask the platform team before you edit this.
apiVersion: v1
kind: Pod
metadata:
  name: kube-scheduler
  namespace: kube-system
  labels: {component: kube-scheduler, tier: control-plane}
spec:
  hostNetwork: true
  containers:
  - name: kube-scheduler
    image: example.com/kube-scheduler:v1.33.4
    command: [kube-scheduler, --kubeconfig=/etc/kubernetes/scheduler.conf, --leader-elect=true, --v, "1"]
    resources: {requests: {cpu: 100m}}
    startupProbe: {httpGet: {host: 127.0.0.1, path: /livez, port: 10259, scheme: HTTPS}, initialDelaySeconds: 10}
    volumeMounts: [{name: kubeconfig, mountPath: /etc/kubernetes/scheduler.conf, readOnly: true}]
  volumes: [{name: kubeconfig, hostPath: {path: /etc/kubernetes/scheduler.conf}}]
`

// Base returns the pod that Manifest describes.
func Base(t *testing.T) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(Manifest), pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

// Bundle renders settings for kubeadm.
func Bundle(t *testing.T, spec settingsv1.Spec) bundle.Bundle {
	t.Helper()
	files, findings := bundle.Render(bundle.Inputs{Layout: kubeadm.Layout()}.With(bundle.ObjectPart(spec)))
	if files == nil {
		t.Fatal(findings)
	}
	return files
}
