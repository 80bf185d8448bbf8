package clusteroperator

import (
	"context"

	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
)

// ReportStaticResources writes the result of the last sync of the static resources as two conditions: one for the
// installers' service account and RBAC, and one for all the others.
func (o Object) ReportStaticResources(ctx context.Context, installersErr, othersErr error) error {
	return o.apply(ctx, "StaticResourceParts", operatorapply.StaticPodOperatorStatus().WithConditions(
		condition(conditions.BackingResourcesDegraded, errorCondition(installersErr)),
		condition(conditions.OtherResourcesDegraded, errorCondition(othersErr))))
}

func (o Object) writeSteps(ctx context.Context, steps health.StepConditions, config health.Condition) error {
	// The name is part of a field manager that clusters have stored.
	return o.apply(ctx, "Parts", operatorapply.StaticPodOperatorStatus().WithConditions(
		condition(conditions.InstallerPendingDegraded, steps.InstallerPending),
		condition(conditions.InstallerWaitingDegraded, steps.InstallerWaiting),
		condition(conditions.InstallerNetworkingDegraded, steps.InstallerNetworking),
		condition(conditions.MissingStaticPodDegraded, steps.PodMissing),
		condition(conditions.StaticPodsDegraded, steps.PodFailing),
		condition(conditions.TargetConfigDegraded, config)))
}

// targetConfig returns TargetConfigDegraded, which is true while the configuration is refused or the pipeline fails.
func targetConfig(snapshot *health.Snapshot) health.Condition {
	for _, fault := range snapshot.Controllers {
		if fault.Name == conditions.PipelineDegraded {
			return health.Condition{True: true, Reason: "Error", Message: fault.Error}
		}
	}
	return snapshot.Gates.Blocked
}
