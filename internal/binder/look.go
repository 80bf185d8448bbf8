package binder

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
)

// look reads the pod and the node, and reports whether retrying should stop.
// If so, an empty Reason means that the pod is already bound to the target node.
func (b *Binder) look(ctx context.Context, binding *corev1.Binding) (_ binderconfig.Reason, isOver bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()

	pod, err := b.client.Pods(binding.Namespace).Get(ctx, binding.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return binderconfig.PodGone, true, nil
	case err != nil:
		return "", false, err
	case pod.UID != binding.UID:
		return binderconfig.PodGone, true, nil
	case pod.Spec.NodeName == binding.Target.Name:
		return "", true, nil
	case pod.Spec.NodeName != "":
		return binderconfig.BoundElsewhere, true, nil
	case pod.DeletionTimestamp != nil:
		return binderconfig.PodGone, true, nil
	}

	// The API server would bind a pod to a node that does not exist.
	node, err := b.client.Nodes().Get(ctx, binding.Target.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return binderconfig.NodeGone, true, nil
	case err != nil:
		return "", false, err
	case isClosedTo(pod, node):
		return binderconfig.NodeClosed, true, nil
	}
	return "", false, nil
}

// isClosedTo reports whether a node has a cordon or a taint that the pod does not tolerate.
// A drain does not see a pod whose binding is being retried, so the pod could otherwise arrive after the drain.
func isClosedTo(pod *corev1.Pod, node *corev1.Node) bool {
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		taints = append(taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}

	keepsOut := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	_, isKeptOut := scheduling.FindMatchingUntoleratedTaint(klog.TODO(), taints, pod.Spec.Tolerations, keepsOut, true)
	return isKeptOut
}
