package probe

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// Pods creates and deletes the pods of probes.
type Pods struct{ run.Cluster }

// Create creates a pod. A canary gets the operator's image, if that is known, since a policy may allow no other.
func (p Pods) Create(ctx context.Context, pod *corev1.Pod, options metav1.CreateOptions) (*corev1.Pod, error) {
	if IsCanary(pod) && p.OperatorImage != "" {
		canary := &pod.Spec.Containers[0]
		canary.Image = p.OperatorImage
		canary.Command = []string{p.Layout.Operator.Program, "--version"}
	}
	return p.CreatePod(ctx, pod, options)
}

// Delete removes a pod that Create has made.
func (p Pods) Delete(ctx context.Context, name string, options metav1.DeleteOptions) error {
	return p.Client.CoreV1().Pods(p.Layout.Namespace).Delete(ctx, name, options)
}
