package staticpods

import (
	"context"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/prune"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

func newPrune(cluster *watch.Cluster) factory.Controller {
	pruner := prune.NewPruneController(openshift.OperandNamespace, openshift.PodConfigMap, []string{openshift.OperatorProgram, "prune"},
		cluster.ConfigMaps(), newPodView(cluster), withoutOldFailures{cluster.Operator}, cluster.Operand, cluster.Recorder)
	ranEarly := false
	sync := func(ctx context.Context, syncCtx factory.SyncContext) error {
		nodes, err := cluster.Observe()
		if err != nil || !rollout.MayPrune(nodes) {
			return err
		}
		// A pruner pod that ran during a rollout has spared what the nodes ran then, and is run again only if it is gone.
		if ranEarly && nodes.AllCurrent() {
			if err := cluster.Kube.CoreV1().Pods(openshift.OperandNamespace).DeleteCollection(ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{LabelSelector: "app=pruner"}); err != nil {
				return err
			}
		}
		ranEarly = !nodes.AllCurrent()
		return pruner.Sync(ctx, syncCtx)
	}
	return factory.New().WithInformers(cluster.RolloutInformers()...).WithSync(cluster.WhileManaged(sync)).ToController(pruner.Name(), cluster.Recorder)
}

// withoutOldFailures hides a failure that the node has got past. library-go would protect it forever,
// and prunes nothing at all while revision 1 is protected (library-go#2060).
type withoutOldFailures struct {
	v1helpers.StaticPodOperatorClient
}

func (c withoutOldFailures) GetStaticPodOperatorState() (*operatorv1.StaticPodOperatorSpec, *operatorv1.StaticPodOperatorStatus, string, error) {
	spec, status, version, err := c.StaticPodOperatorClient.GetStaticPodOperatorState()
	if err != nil {
		return nil, nil, "", err
	}
	// The API reads any negative limit as unlimited, but library-go panics below -1, and allocates by the limit.
	for _, limit := range []*int32{&spec.FailedRevisionLimit, &spec.SucceededRevisionLimit} {
		if *limit < 0 {
			*limit = -1
		}
		*limit = min(*limit, status.LatestAvailableRevision)
	}
	for i := range status.NodeStatuses {
		if node := &status.NodeStatuses[i]; node.LastFailedRevision <= node.CurrentRevision {
			node.LastFailedRevision = 0
		}
	}
	return spec, status, version, nil
}
