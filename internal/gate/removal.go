package gate

import (
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// DeletionGracePeriod is how long a deleted SchedulerSettings object may take to come back.
// `kubectl replace --force` and some GitOps tools delete an object, and then create it again.
const DeletionGracePeriod = 10 * time.Second

func (r review) objectMayBeRecreated() *Step {
	if !r.ObjectWasJustDeleted || r.state.Approved.Is(r.Bundle.Hash()) {
		return nil
	}
	return &Step{Action: Wait, Reason: rollout.Checking, Message: fmt.Sprintf(
		"Waiting %.0f s, in case the deleted %s is being replaced.", DeletionGracePeriod.Seconds(), settingsv1.Source)}
}

// removesSettings reports whether the nodes would go from some settings back to their own manifests.
func (r review) removesSettings() bool {
	if !r.Bundle.HasNoSettings() {
		return false
	}
	if r.state.LastGood != nil {
		return !r.state.LastGood.Bundle.HasNoSettings()
	}
	// An earlier installation has left its settings on the nodes.
	return r.cluster.Has(func(n *rollout.Node) bool { return n.Scheduler.Revision > rollout.NoSettingsRevision })
}

// isAcceptedRemoval reports whether the administrator has accepted the removal of the settings.
// It then needs no rehearsal, so that uninstalling is possible on a cluster where none can run.
func (r review) isAcceptedRemoval() bool { return r.Bundle.HasNoSettings() && r.acceptsHarm(r.state) }

func (r review) removalRemedy() string {
	layout := r.Inputs.Layout
	return fmt.Sprintf("To keep the settings, create %s again; `%s scheduler undo` does that. "+
		"To take them off the nodes all the same:\n%s",
		settingsv1.Source, layout.Client, r.acceptCommand(layout.Sources.Removal))
}
