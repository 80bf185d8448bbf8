package run

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

// Lifetime is the activeDeadlineSeconds of a Group's pod, in case nobody deletes it.
// It allows for an image pull, and for a scheduler to fill its caches on a large cluster.
const Lifetime = 11 * time.Minute

func groupLabel(layout *distribution.Layout) string { return layout.Domain + "/rehearsal" }
func ownerLabel(layout *distribution.Layout) string { return layout.Domain + "/rehearsal-owner" }

// CleanupContext returns a context that outlives ctx for long enough to delete what was created under it.
func CleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
}

// CleanUp deletes the Group's objects, also after the context has ended.
func (g Group) CleanUp(ctx context.Context) {
	ctx, cancel := CleanupContext(ctx)
	defer cancel()
	if err := g.delete(ctx, g.Selector()); err != nil {
		klog.ErrorS(err, "Cannot clean up after a rehearsal; the operator will", "rehearsal", g.Name)
	}
}

// DeleteAllGroups deletes the objects of every Group, whoever has created it.
func (c Cluster) DeleteAllGroups(ctx context.Context) error {
	return c.delete(ctx, groupLabel(c.Layout))
}

// DeleteLeftovers deletes the Groups that the objects belong to, except those that the command line may still be using.
// The operator must call it only while it runs no Group of its own.
func (c Cluster) DeleteLeftovers(ctx context.Context, objects []metav1.Object) error {
	groups := sets.New[string]()
	for _, object := range objects {
		name, isOfAGroup := object.GetLabels()[groupLabel(c.Layout)]
		isOperators := object.GetLabels()[ownerLabel(c.Layout)] == string(Operator)
		isTooOld := time.Since(object.GetCreationTimestamp().Time) > lifetimeOf(object)
		if isOfAGroup && (isOperators || isTooOld) {
			groups.Insert(name)
		}
	}

	var errs []error
	for name := range groups {
		errs = append(errs, c.delete(ctx, Group{Cluster: c, Name: name}.Selector()))
	}
	return errors.Join(errs...)
}

func lifetimeOf(object metav1.Object) time.Duration {
	if pod, isPod := object.(*corev1.Pod); isPod && pod.Spec.ActiveDeadlineSeconds != nil {
		return time.Duration(*pod.Spec.ActiveDeadlineSeconds) * time.Second
	}
	return Lifetime
}

func (c Cluster) delete(ctx context.Context, selector string) error {
	selected := metav1.ListOptions{LabelSelector: selector}
	now := *metav1.NewDeleteOptions(0)
	core := c.Client.CoreV1()
	return errors.Join(
		core.Pods(c.Layout.Namespace).DeleteCollection(ctx, now, selected),
		core.ConfigMaps(c.Layout.Namespace).DeleteCollection(ctx, now, selected))
}
