// Package placer binds the operator's own pod when no scheduler does, since only the operator can repair a scheduler.
package placer

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

const (
	// gracePeriod gives a working scheduler time to place the pod, since it knows better where the pod fits.
	gracePeriod = 20 * time.Second
	// lastResortGracePeriod applies on a cordoned or tainted node, so that any other node comes first.
	lastResortGracePeriod = 2 * time.Minute
	retryInterval         = 5 * time.Second
)

// Placer binds the operator's pod to its own node.
// One runs on every control-plane node, and the API server accepts only the first binding.
type Placer struct {
	// Client has the scheduler's credentials.
	Client   kubernetes.Interface
	Operator distribution.Operator
	Node     string

	timers rollout.Timers
}

// Run places the operator's pods until the context ends. While none is waiting, its only request is a watch.
func (p *Placer) Run(ctx context.Context) {
	unplaced := narrow.Selection{Fields: "spec.nodeName=", Labels: p.Operator.Selector}
	watched := narrow.Informers(p.Client, p.Operator.Namespace, unplaced)
	lister := watched.Core().V1().Pods().Lister()
	watched.Start(ctx.Done())

	wait.UntilWithContext(ctx, func(ctx context.Context) {
		pods, _ := lister.List(labels.Everything()) // A lister's List cannot fail.
		if err := p.place(ctx, pods, time.Now()); err != nil {
			klog.ErrorS(err, "Cannot place the operator's pod")
		}
	}, retryInterval)
}

func (p *Placer) place(ctx context.Context, pods []*corev1.Pod, now time.Time) error {
	p.timers.Begin(now)
	var errs []error
	for _, pod := range pods {
		waited := now.Sub(p.timers.Since(rollout.TimerKey{What: "unplaced", Subject: string(pod.UID)}))
		isHeldBack := pod.DeletionTimestamp != nil || len(pod.Spec.SchedulingGates) > 0
		if waited >= gracePeriod && !isHeldBack {
			errs = append(errs, p.offerNode(ctx, pod, waited))
		}
	}
	return errors.Join(errs...)
}

func (p *Placer) offerNode(ctx context.Context, pod *corev1.Pod, waited time.Duration) error {
	node, err := p.Client.CoreV1().Nodes().Get(ctx, p.Node, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !fits(node, pod, waited) {
		return nil
	}

	binding := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: p.Node},
	}
	err = p.Client.CoreV1().Pods(pod.Namespace).Bind(ctx, binding, metav1.CreateOptions{})
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // Another node was quicker, or the pod has gone.
	}
	if err == nil {
		klog.InfoS("Placed the operator's pod, since no scheduler has", "pod", klog.KObj(pod), "waited", waited)
	}
	return err
}

// fits reports whether the pod may be bound to the node after waiting that long.
// It does not check resources, since the kubelet evicts other pods to make room for a critical one.
func fits(node *corev1.Node, pod *corev1.Pod, waited time.Duration) bool {
	isSelected := labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels))
	if !observation.NodeReady(node) || !isSelected {
		return false
	}

	isLastResort := node.Spec.Unschedulable
	for _, taint := range node.Spec.Taints {
		isTolerated := slices.ContainsFunc(pod.Spec.Tolerations, func(toleration corev1.Toleration) bool {
			return toleration.ToleratesTaint(klog.Background(), &taint, false)
		})
		switch {
		case isTolerated:
		case taint.Effect == corev1.TaintEffectNoExecute:
			return false
		case taint.Effect == corev1.TaintEffectNoSchedule:
			isLastResort = true
		}
	}
	return !isLastResort || waited >= lastResortGracePeriod
}
