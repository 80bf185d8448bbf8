// Package takeover clears what the stock operator left behind, and what this one would leave to it.
package takeover

import (
	"context"
	"fmt"
	"slices"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/apiserver/jsonpatch"
	"github.com/openshift/library-go/pkg/controller/factory"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// stockBindings give cluster-admin to the operator, the installer and the recovery token.
var stockBindings = []string{
	"system:openshift:operator:kube-scheduler-recovery",
	"system:openshift:operator:openshift-kube-scheduler-installer",
	"system:openshift:operator:cluster-kube-scheduler-operator",
}

// New returns the controller.
func New(cluster *watch.Cluster) factory.Controller {
	unbound := false
	sync := func(ctx context.Context, _ factory.SyncContext) error {
		_, status, _, err := cluster.Operator.GetOperatorState()
		if err != nil {
			return err
		}
		if patch := removal(status.Conditions, func(name string) bool { return !rollout.Owned(name) }); !patch.IsEmpty() {
			return cluster.Operator.PatchOperatorStatus(ctx, patch)
		}
		// The stock sidecars need their binding for as long as a node runs them, or may be rolled back to them.
		if good := cluster.State().LastGoodBundle(); unbound || good == nil || good.Stock() {
			return nil
		}
		for _, name := range stockBindings {
			if err := cluster.Kube.RbacV1().ClusterRoleBindings().Delete(ctx, name, metav1.DeleteOptions{}); err == nil {
				cluster.Recorder.Eventf("StockBindingRemoved", "Removed the stock operator's cluster role binding %s", name)
			} else if !apierrors.IsNotFound(err) {
				return err
			}
		}
		unbound = true
		return nil
	}
	return factory.New().WithInformers(cluster.RolloutInformers()...).WithSync(cluster.WhileManaged(sync)).ToController("Takeover", cluster.Recorder)
}

// removal is a patch because a condition that another field manager owns cannot be applied away.
func removal(conditions []operatorv1.OperatorCondition, unwanted func(name string) bool) *jsonpatch.PatchSet {
	patch := jsonpatch.New()
	for i, condition := range slices.Backward(conditions) {
		if path := fmt.Sprint("/status/conditions/", i); unwanted(condition.Type) {
			patch.WithRemove(path, jsonpatch.NewTestCondition(path+"/type", condition.Type))
		}
	}
	return patch
}
