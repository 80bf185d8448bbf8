package pipeline

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	coordinationlisters "k8s.io/client-go/listers/coordination/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// Lease reads and changes the schedulers' lease.
type Lease struct {
	Name   types.NamespacedName
	Cache  coordinationlisters.LeaseNamespaceLister
	Client coordinationclient.LeaseInterface
}

func (l Lease) observe() rollout.Lease {
	object, _ := l.Cache.Get(l.Name.Name) // A lister's only error is NotFound, which leaves it nil.
	return observation.Lease(object)
}

// release clears the holder, unless the lease has changed since it was seen.
// It keeps the renewal time, because the status depends on it.
func (l Lease) release(ctx context.Context, seen rollout.Lease) (released bool, _ error) {
	object, _ := l.Cache.Get(l.Name.Name)
	if observation.Lease(object) != seen {
		return false, nil
	}

	object = object.DeepCopy()
	object.Spec.HolderIdentity = new("")
	_, err := l.Client.Update(ctx, object, metav1.UpdateOptions{})
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("cannot free the schedulers' lease, which has run out: %w", err)
	}
	return true, nil
}

// take gives the lease to a fake holder on the same machine.
// A free lease would go to a standby at once, while the old leader goes on binding until its renewals have failed.
func (l Lease) take(ctx context.Context, seen rollout.Lease) error {
	const holder = `"path": "/spec/holderIdentity"`
	patch := fmt.Appendf(nil, `[{"op": "test", %s, "value": %q}, {"op": "replace", %s, "value": %q}]`,
		holder, seen.Holder, holder, seen.Host()+"_taken-by-the-operator")
	if _, err := l.Client.Patch(ctx, l.Name.Name, types.JSONPatchType, patch, metav1.PatchOptions{}); err != nil {
		return fmt.Errorf("cannot take the lease from %s: %w", seen.Holder, err)
	}
	return nil
}

// reserve sets the time that a reservation counts from, or ends the reservation for the zero time.
// It creates the lease where schedulers have never needed one.
func (l Lease) reserve(ctx context.Context, since time.Time) error {
	lease := coordinationapply.Lease(l.Name.Name, l.Name.Namespace)
	if !since.IsZero() {
		lease.WithAnnotations(map[string]string{observation.ReservedSinceAnnotation: since.Format(time.RFC3339)})
	}
	_, err := l.Client.Apply(ctx, lease, metav1.ApplyOptions{FieldManager: "kube-scheduler-operator", Force: true})
	if err != nil {
		return fmt.Errorf("cannot change whether the lease %s is reserved for schedulers with the settings: %w",
			l.Name, err)
	}
	return nil
}
