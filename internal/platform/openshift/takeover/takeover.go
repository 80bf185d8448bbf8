// Package takeover removes what the stock operator has left behind, and this operator's own objects on a hand-back.
package takeover

import (
	"context"
	"fmt"
	"slices"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/apiserver/jsonpatch"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	rbacclient "k8s.io/client-go/kubernetes/typed/rbac/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// stockBindings are all the stock operator's role bindings. The scheduler needs only its built-in role.
var stockBindings = []types.NamespacedName{
	{Name: "system:openshift:operator:kube-scheduler-recovery"},
	{Name: "system:openshift:operator:openshift-kube-scheduler-installer"},
	{Name: "system:openshift:operator:kube-scheduler:public-2"},
	{Name: "system:openshift:sa-listing-configmaps"},
	{Name: "system:openshift:sa-listing-configmaps", Namespace: openshift.OperandNamespace},
	{Name: "system:openshift:leader-locking-kube-scheduler", Namespace: metav1.NamespaceSystem},
	{Name: "system:openshift:operator:cluster-kube-scheduler-operator"},
}

// Controller removes what the stock operator has left behind. The caller sets its exported fields.
type Controller struct {
	Object   v1helpers.OperatorClient
	State    func() *rollout.State
	Bindings rbacclient.RbacV1Interface
	Recorder events.Recorder

	bindingsAreGone bool
}

// Sync removes the conditions that nothing keeps current, and the stock operator's bindings.
func (c *Controller) Sync(ctx context.Context) error {
	_, status, _, err := c.Object.GetOperatorState()
	if err != nil {
		return err
	}
	patch := removal(status.Conditions, func(name string) bool { return !conditions.IsKeptCurrent(name) })
	if !patch.IsEmpty() {
		return c.Object.PatchOperatorStatus(ctx, patch)
	}

	// The stock sidecars need their binding for as long as a node runs them, or may be rolled back to them.
	state := c.State()
	mayRunStock := slices.ContainsFunc(state.Kept(), func(kept *rollout.Approval) bool { return kept.Bundle.Stock() })
	if c.bindingsAreGone || state.LastGood == nil || mayRunStock {
		return nil
	}
	return c.removeBindings(ctx)
}

func (c *Controller) removeBindings(ctx context.Context) error {
	for _, binding := range stockBindings {
		remove := c.Bindings.ClusterRoleBindings().Delete
		if binding.Namespace != "" {
			remove = c.Bindings.RoleBindings(binding.Namespace).Delete
		}

		err := remove(ctx, binding.Name, metav1.DeleteOptions{})
		switch {
		case err == nil:
			c.Recorder.Eventf("StockBindingRemoved", "Removed the stock operator's binding %s", binding.Name)
		case !apierrors.IsNotFound(err):
			return err
		}
	}
	c.bindingsAreGone = true
	return nil
}

// removal returns a JSON patch that removes the unwanted conditions.
// Server-side apply cannot remove a condition that another field manager owns.
func removal(stored []operatorv1.OperatorCondition, unwanted func(name string) bool) *jsonpatch.PatchSet {
	patch := jsonpatch.New()
	for i, condition := range slices.Backward(stored) {
		if unwanted(condition.Type) {
			path := fmt.Sprint("/status/conditions/", i)
			patch.WithRemove(path, jsonpatch.NewTestCondition(path+"/type", condition.Type))
		}
	}
	return patch
}
