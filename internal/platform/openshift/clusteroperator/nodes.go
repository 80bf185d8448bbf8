package clusteroperator

import (
	"context"
	"fmt"
	"strings"

	operatorv1 "github.com/openshift/api/operator/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// ReportNodes writes nodeStatuses and their conditions like library-go's installer controller, with its field manager.
func (o Object) ReportNodes(
	ctx context.Context, cluster rollout.Cluster, state *rollout.State, failed pipeline.InstallErrors,
) error {
	_, stored, _, err := o.Client.GetStaticPodOperatorState()
	if err != nil {
		return err
	}

	status := operatorapply.StaticPodOperatorStatus().WithConditions(
		condition(conditions.StaticPodsAvailable, podsAvailable(cluster)),
		condition(conditions.NodeInstallerProgressing, installerProgressing(cluster)),
		condition(conditions.NodeInstallerDegraded, installerDegraded(state)),
		condition(conditions.InstallerControllerDegraded, errorCondition(failed.Updates)),
		condition(conditions.NodeRepairDegraded, errorCondition(failed.Repairs)))

	// library-go's node controller adds and removes the entries.
	target := shownTarget(cluster)
	for _, node := range stored.NodeStatuses {
		status.WithNodeStatuses(nodeStatus(node, state.ProgressOf(node.NodeName), node.NodeName == target))
	}
	return o.apply(ctx, "Installer", status)
}

// shownTarget names one of the nodes that are being updated, since the API allows a targetRevision on only one.
func shownTarget(cluster rollout.Cluster) string {
	shown := ""
	for _, node := range cluster.Nodes {
		if node.Target > node.Current && (shown == "" || node.Ready) {
			shown = node.Name
		}
	}
	return shown
}

func nodeStatus(
	stored operatorv1.NodeStatus, progress rollout.Progress, isTarget bool,
) *operatorapply.NodeStatusApplyConfiguration {
	status := operatorapply.NodeStatus().
		WithNodeName(stored.NodeName).
		WithCurrentRevision(max(stored.CurrentRevision, progress.Current)).
		// Write the zero explicitly, to replace a target that another field manager has set.
		WithTargetRevision(0)
	if isTarget {
		status.WithTargetRevision(progress.Revision)
	}
	if progress.Error == "" {
		return status
	}

	failures := progress.Attempt
	if progress.Phase == rollout.Abandoned {
		failures++
	}
	return status.
		WithLastFailedRevision(progress.Revision).
		WithLastFailedReason("InstallerFailed").
		WithLastFailedCount(failures).
		WithLastFailedRevisionErrors(progress.Error)
}

func podsAvailable(cluster rollout.Cluster) health.Condition {
	if cluster.Has(func(n *rollout.Node) bool { return n.Current > 0 }) {
		return health.Condition{True: true, Message: revisionSummary(cluster)}
	}
	return health.Condition{Reason: "ZeroNodesActive", Message: revisionSummary(cluster)}
}

func installerProgressing(cluster rollout.Cluster) health.Condition {
	if cluster.AllCurrent() {
		return health.Condition{Reason: "AllNodesAtLatestRevision", Message: revisionSummary(cluster)}
	}
	return health.Condition{True: true, Message: revisionSummary(cluster)}
}

func revisionSummary(cluster rollout.Cluster) string {
	current := cluster.Count(func(n *rollout.Node) bool { return n.Current == cluster.Latest && n.Current > 0 })
	return fmt.Sprintf("Revision %d is confirmed on %s.", cluster.Latest, cluster.FormatNodeCount(current))
}

func installerDegraded(state *rollout.State) health.Condition {
	var failures []string
	for _, progress := range state.Nodes {
		if progress.Error != "" {
			failure := fmt.Sprintf("Revision %d on %s: %s", progress.Revision, progress.Node, progress.Error)
			failures = append(failures, failure)
		}
	}
	if failures == nil {
		return health.Condition{}
	}
	return health.Condition{True: true, Reason: "InstallerPodFailed", Message: strings.Join(failures, "\n")}
}

func errorCondition(err error) health.Condition {
	if err == nil {
		return health.Condition{}
	}
	return health.Condition{True: true, Reason: "Error", Message: err.Error()}
}
