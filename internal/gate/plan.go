// Package gate takes what the administrator asks for through ordered gates, up to an approved Bundle.
// The decisions here do no I/O; the folders below run what they call for.
package gate

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// SkipRehearsalAnnotation lets candidates through unrehearsed while it is "true" on the operator's object.
const SkipRehearsalAnnotation = "kubescheduler.operator.openshift.io/skip-rehearsal"

// Proposal is what the cluster's objects ask for.
type Proposal struct {
	// Edit is the EditDigest of the objects.
	Edit   string
	Policy string
	// Unusable names an input that is missing or corrupt. Of the fields below, only Inputs.Layout is then set.
	Unusable error
	Inputs   bundle.Inputs
	// Bundle is nil when Findings refuse it.
	Bundle   bundle.Bundle
	Findings finding.List
	// APIServers is known only while the image is new.
	APIServers    APIServers
	SkipRehearsal bool
	// AcceptedHarm is the value of the AcceptHarmAnnotation.
	AcceptedHarm string
}

// APIServers is the range of versions behind the load balancer.
type APIServers struct{ Oldest, Newest *version.Version }

// ImageKey identifies an attempt to inspect the image.
func (p *Proposal) ImageKey() string {
	return p.Inputs.Release.Image + " " + finding.Clip(p.Inputs.ForceRedeploymentReason, 1000)
}

// IsInspected reports whether the release's image has said what it is.
func (p *Proposal) IsInspected() bool { return p.Inputs.Image.Name == p.Inputs.Release.Image }

// IsNewImage reports whether an image is not the approved Bundle's.
func IsNewImage(state *rollout.State, image string) bool {
	approved := state.ApprovedBundle()
	return approved.Stock() || approved.Scheduler().Image != image
}

// review is one Proposal on its way through the gates.
type review struct {
	*Proposal
	state *rollout.State
	// running is a sentence about what schedules pods meanwhile.
	running   string
	installed bool
}

// Plan stops at the first gate that a Proposal has not passed.
func Plan(state *rollout.State, proposal *Proposal, cluster rollout.Cluster) Step {
	r := review{proposal, state, cluster.Running(), cluster.Latest > 0}
	gates := []func() *Step{
		r.policyIsSet,
		r.inputIsUnusable,
		r.imageIsUninspected,
		r.fixIsMissing,
		r.versionIsSkewed,
		r.checksRefuse,
		r.alreadyFailed,
	}
	for _, gate := range gates {
		step := gate()
		if step != nil {
			return *step
		}
	}

	hash := proposal.Bundle.Hash()
	switch {
	case state.Approved.Is(hash):
		return Step{Action: Keep}
	case proposal.SkipRehearsal || state.LastGood.Is(hash):
		return Step{Action: Approve}
	}
	change := bundle.Change(state.ApprovedBundle(), proposal.Bundle)
	return Step{Action: Rehearse, Reason: rollout.Rehearsing, Message: "Rehearsing the next revision (" + change + ")."}
}

func (r review) refusal(reason rollout.Reason, cause, remedy string) *Step {
	return &Step{Action: Refuse, Reason: reason, Message: cause + " " + r.running + " " + remedy}
}

func (r review) policyIsSet() *Step {
	if r.Policy == "" {
		return nil
	}
	meanwhile := r.running
	if r.installed {
		meanwhile += " It does not use the Policy, and no change is rolled out meanwhile."
	}
	message := PolicyMessage(r.Inputs.Layout, r.Policy, meanwhile)
	return &Step{Action: Refuse, Reason: rollout.PolicyRemoved, Message: message}
}

// PolicyMessage refuses spec.policy. meanwhile is a sentence about what is running.
func PolicyMessage(layout *platform.Layout, name, meanwhile string) string {
	return fmt.Sprintf(
		"The field spec.policy of %s names the Policy %q, but Kubernetes 1.23 removed scheduler Policies. "+
			"%s `%s scheduler migrate --from-cluster` converts the Policy to a configuration. To clear the field:\n%s",
		layout.Sources.Preset, finding.Clip(name, 253), meanwhile, layout.Client, layout.Sources.ClearPolicy)
}

func (r review) inputIsUnusable() *Step {
	if r.Unusable == nil {
		return nil
	}
	cause := fmt.Sprintf("An input is missing or corrupt: %v.", r.Unusable)
	return r.refusal(rollout.InputUnusable, cause, "Restore it, or check the operator that provides it.")
}

func (r review) imageIsUninspected() *Step {
	if r.IsInspected() {
		return nil
	}
	failure := r.state.Failure
	if failure != nil && failure.Key == r.ImageKey() {
		remedy := "Use a release with a working scheduler image. " + r.howToRetry()
		return r.refusal(rollout.ImageUnusable, failure.Cause, remedy)
	}
	message := fmt.Sprintf("Asking the image %s for its version and feature gates.", r.Inputs.Release.Image)
	return &Step{Action: Inspect, Reason: rollout.Rehearsing, Message: message}
}

const fixRemedy = "Use a release whose scheduler has the fix."

func (r review) fixIsMissing() *Step {
	image := r.Inputs.Image
	missing := fixes.Missing(image.ParsedVersion())
	if missing == "" {
		return nil
	}
	cause := fmt.Sprintf("The image %s is refused: it holds kube-scheduler %s, which %s.",
		image.Name, image.Version, missing)
	return r.refusal(rollout.FixMissing, cause, fixRemedy)
}

// versionIsSkewed judges only a new image: holding up other changes would not cure a skew that is already running.
func (r review) versionIsSkewed() *Step {
	if !IsNewImage(r.state, r.Inputs.Release.Image) {
		return nil
	}
	waiting := func(message string) *Step {
		return &Step{Action: Wait, Reason: rollout.WaitingForAPIServer, Message: message}
	}

	scheduler, oldest, newest := r.Inputs.Image.ParsedVersion(), r.APIServers.Oldest, r.APIServers.Newest
	switch {
	case oldest == nil:
		return waiting("Waiting for the API server to report its version.")
	case scheduler.Minor()+1 < newest.Minor():
		cause := fmt.Sprintf("The image %s is refused: its kube-scheduler %s is more than one minor version "+
			"behind the API server, %s.", r.Inputs.Image.Name, scheduler, newest)
		remedy := fmt.Sprintf("Use a release with scheduler 1.%d or 1.%d.", newest.Minor()-1, newest.Minor())
		return r.refusal(rollout.VersionSkew, cause, remedy)
	case scheduler.Minor() > oldest.Minor():
		return waiting(fmt.Sprintf("Waiting for every API server to reach 1.%d, since kube-scheduler %s "+
			"must not be newer than the API server, %s.", scheduler.Minor(), scheduler, oldest))
	}
	return nil
}

func (r review) checksRefuse() *Step {
	if r.Bundle != nil {
		return nil
	}
	faults := strings.Join(r.Findings.Only(finding.Error).Lines(5), "\n")
	message := fmt.Sprintf("The scheduler's settings are refused:\n%s\n%s Correct the settings; "+
		"`%s scheduler check` finds such faults before you apply them.", faults, r.running, r.Inputs.Layout.Client)
	return &Step{Action: Refuse, Reason: rollout.ConfigurationInvalid, Message: message}
}

func (r review) alreadyFailed() *Step {
	failure := r.state.Failure
	switch {
	case failure == nil || failure.Key != r.Bundle.Hash():
		return nil
	case failure.Reason == rollout.RehearsalFailed && r.SkipRehearsal:
		return nil
	case failure.Reason == rollout.HarmsWorkloads && (r.SkipRehearsal || r.acceptsHarm(r.state)):
		return nil
	case failure.Reason == rollout.HarmsWorkloads:
		return r.refusal(failure.Reason, failure.Cause, r.harmRemedy())
	case failure.Reason == rollout.FixMissing:
		return r.refusal(failure.Reason, failure.Cause, fixRemedy)
	}
	return r.refusal(failure.Reason, failure.Cause, "Correct "+r.suspectedInputs()+". "+r.howToRetry())
}

func (r review) howToRetry() string {
	return "To try again unchanged, change spec.forceRedeploymentReason of " + r.Inputs.Layout.Sources.Operator + "."
}

// suspectedInputs says where the cause of a failed candidate may have been set.
func (r review) suspectedInputs() string {
	approved, sources := r.state.ApprovedBundle(), r.Inputs.Layout.Sources
	configChanged := approved.ConfigText() != r.Bundle.ConfigText()
	flagsChanged := len(bundle.ChangedFlags(approved, r.Bundle)) > 0
	// A setting that has not changed can still be one that a new scheduler no longer takes.
	imageChanged := approved.Scheduler().Image != r.Inputs.Release.Image

	var places []string
	switch {
	case len(r.Inputs.Overrides) > 0 && (flagsChanged || imageChanged):
		places = append(places, check.ArgumentsField+" of "+sources.Operator)
	case flagsChanged:
		places = append(places, "the cluster's feature gates or TLS profile")
	}
	switch {
	case r.Inputs.Config != nil && (configChanged || imageChanged):
		places = append(places, "the "+sources.Config)
	case configChanged:
		places = append(places, "spec.profile of "+sources.Preset)
	}

	switch {
	case imageChanged && len(places) > 0:
		return strings.Join(places, ", or ") + ", to suit the new scheduler " + r.Inputs.Image.Version
	case imageChanged:
		return "the release's image " + r.Inputs.Release.Image
	case len(places) == 0:
		return "what the scheduler depends on, such as an extender"
	}
	return strings.Join(places, ", or ")
}
