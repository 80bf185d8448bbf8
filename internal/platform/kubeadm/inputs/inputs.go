// Package inputs gathers a Proposal on a kubeadm cluster, where SchedulerSettings is the only source of settings.
package inputs

import (
	"context"

	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/settingswatch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Source is kubeadm's pipeline.Source. The caller sets its exported fields.
type Source struct {
	View     *view.View
	Settings *settingswatch.Watch
	// APIServer is asked for its version.
	APIServer rest.Interface

	renderer pipeline.Renderer
}

// Managed always returns true, since kubeadm has no managementState.
func (*Source) Managed() bool { return true }

// Read returns the Proposal for the SchedulerSettings object, rendered if its inputs allow that.
func (s *Source) Read(ctx context.Context, state *rollout.State) (gate.Proposal, error) {
	object, err := s.Settings.Get()
	proposal := objects.Proposal(state, object, s.View.ConfigMap(kubeadm.StatusConfigMap))
	proposal.ObjectWasJustDeleted = object == nil && s.Settings.WasDeletedWithin(gate.DeletionGracePeriod)
	proposal.ObjectIsUnknown = err != nil
	proposal.Unusable = err
	if name := proposal.Inputs.FilesSecret(); name != "" {
		proposal.Unusable = proposal.SetSecret(s.View.Secret(name))
	}

	if !proposal.CanBeRendered() {
		return proposal, nil
	}
	s.renderer.Render(&proposal)
	if proposal.Inputs.Program().IsCustom() && proposal.IsNewImage(state) {
		proposal.APIServers = pipeline.AskAPIServer(ctx, s.APIServer)
	}
	return proposal, nil
}
