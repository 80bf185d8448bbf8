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

// Format returns the format of users' files on kubeadm. It adds no kinds, since only SchedulerSettings holds settings.
func Format() settings.Format { return settings.Format{Layout: kubeadm.Layout()} }

// Proposal builds a Proposal from the SchedulerSettings object and the status config map. Either may be nil.
func Proposal(state *rollout.State, object *settingsobject.Stored, status *corev1.ConfigMap) gate.Proposal {
	proposal := gate.Proposal{Inputs: bundle.Inputs{Layout: kubeadm.Layout()}}
	proposal.SetObject(object)

	if status != nil {
		// While there is no object, the annotation that accepts the harm of a change goes on the config map.
		proposal.AcceptedHarm = status.Annotations[gate.AcceptHarmAnnotation(proposal.Inputs.Layout)]
	}
	if object != nil {
		proposal.SetAnnotations(object.Annotations)
	}

	// Without spec.image, the image in the State is left over from earlier settings.
	if proposal.Inputs.Program().IsCustom() {
		proposal.Inputs.Image = state.Image
	}
	return proposal
}
