// Package objects reads the settings on a kubeadm cluster, for the operator and the command line alike.
package objects

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// Format has no kinds of its own, since SchedulerSettings is the only place for settings.
func Format() settings.Format { return settings.Format{Layout: kubeadm.Layout()} }

// Proposal gathers what is asked for. The object and the status's config map may each be nil.
func Proposal(state *rollout.State, object *settingsobject.Stored, status *corev1.ConfigMap) gate.Proposal {
	proposal := gate.Proposal{Inputs: bundle.Inputs{Layout: kubeadm.Layout()}}
	proposal.SetObject(object)

	switch {
	case object != nil:
		proposal.SetAnnotations(object.Annotations)
	case status != nil:
		// With no object left, the harm of its removal is accepted there.
		proposal.AcceptedHarm = status.Annotations[gate.AcceptHarmAnnotation(proposal.Inputs.Layout)]
	}

	// Otherwise the State's image is one that is no longer wanted.
	if proposal.Inputs.Program().IsCustom() {
		proposal.Inputs.Image = state.Image
	}
	return proposal
}
