package gate

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// imageRemedy returns advice to use another image: through spec.image if that is set, and else through the release.
func (r review) imageRemedy(scheduler string) string {
	if r.Inputs.Program().IsCustom() {
		return fmt.Sprintf("Set spec.image of %s to an image with %s, or remove it.", settingsv1.Source, scheduler)
	}
	return fmt.Sprintf("Use a release with %s.", scheduler)
}

const withTheFix = "a scheduler that has the fix"

func (r review) imageIsUninspected() *Step {
	if r.Inputs.IsInspected() {
		return nil
	}

	program := r.Inputs.Program()
	failure := r.state.Failure
	if failure == nil || failure.Key != r.ImageKey() {
		message := fmt.Sprintf("Asking the image %s for its version and feature gates.", program.Image)
		return &Step{Action: Inspect, Reason: rollout.Rehearsing, Message: message}
	}

	remedy := r.imageRemedy("a working scheduler")
	if program.IsCustom() {
		remedy += " spec.command names its program, if that is not kube-scheduler on its PATH."
	}
	return r.refusal(rollout.ImageUnusable, failure.Cause, remedy+" "+r.howToRetry())
}

func (r review) fixIsMissing() *Step {
	image := r.Inputs.Image
	missing := fixes.Missing(image.ParsedVersion())
	if len(missing) == 0 {
		return nil
	}

	cause := fmt.Sprintf("The image %s is refused: it holds kube-scheduler %s, which %s.",
		image.Name, image.Version, missing.Lacking())
	return r.refusal(rollout.FixMissing, cause, r.imageRemedy(withTheFix))
}

// IsSchedulerTooOld reports whether a scheduler is too old for these API servers.
func (s APIServers) IsSchedulerTooOld(scheduler *version.Version) bool {
	return scheduler.Minor()+1 < s.Newest.Minor()
}

// IsSchedulerTooNew reports whether a scheduler is too new for these API servers.
func (s APIServers) IsSchedulerTooNew(scheduler *version.Version) bool {
	return scheduler.Minor() > s.Oldest.Minor()
}

// versionIsSkewed checks a new image against the API servers' versions.
// A running image is not checked, since blocking other changes would not fix its skew.
func (r review) versionIsSkewed() *Step {
	isNodesOwn := r.Inputs.Program().Image == "" // The tool that writes the nodes' manifests handles their skew.
	if isNodesOwn || !r.IsNewImage(r.state) {
		return nil
	}

	scheduler := r.Inputs.Image.ParsedVersion()
	oldest := r.APIServers.Oldest
	newest := r.APIServers.Newest
	waiting := func(message string) *Step {
		return &Step{Action: Wait, Reason: rollout.WaitingForAPIServer, Message: message}
	}
	skewed := func(how string, server *version.Version) *Step {
		cause := fmt.Sprintf("The image %s is refused: its kube-scheduler %s is %s the API server, %s.",
			r.Inputs.Image.Name, scheduler, how, server)
		wanted := fmt.Sprintf("scheduler 1.%d or 1.%d", server.Minor()-1, server.Minor())
		return r.refusal(rollout.VersionSkew, cause, r.imageRemedy(wanted))
	}

	switch {
	case oldest == nil:
		return waiting("Waiting for the API server to report its version.")
	case r.APIServers.IsSchedulerTooOld(scheduler):
		return skewed("more than one minor version behind", newest)
	case !r.APIServers.IsSchedulerTooNew(scheduler):
		return nil
	case r.Inputs.Program().IsCustom():
		return skewed("newer than", oldest) // Unlike a release, spec.image brings no newer API server.
	}
	return waiting(fmt.Sprintf("Waiting for every API server to reach 1.%d, since kube-scheduler %s "+
		"must not be newer than the API server, %s.", scheduler.Minor(), scheduler, oldest))
}
