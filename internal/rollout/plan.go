package rollout

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
)

// SkipRehearsalAnnotation lets candidates through unrehearsed while it is "true" on the KubeScheduler object.
const SkipRehearsalAnnotation = "kubescheduler.operator.openshift.io/skip-rehearsal"

// Proposal is what the cluster's objects ask for.
type Proposal struct {
	// Edit is the EditDigest of the objects.
	Edit   string
	Policy string
	// Unusable names an input that is missing or corrupt. The fields below are then unset.
	Unusable error
	Inputs   bundle.Inputs
	// Bundle is nil when Findings refuse it.
	Bundle   bundle.Bundle
	Findings finding.List
	// APIServers is known only while the image is new.
	APIServers    APIServers
	SkipRehearsal bool
}

// APIServers is the range of versions behind the load balancer.
type APIServers struct{ Oldest, Newest *version.Version }

// ImageKey identifies an attempt to inspect the image.
func (p Proposal) ImageKey() string {
	return p.Inputs.Release.Image + " " + finding.Clip(p.Inputs.ForceRedeploymentReason, 1000)
}

// NewImage reports whether the release's image is not the approved Bundle's.
func (s State) NewImage(image string) bool {
	approved := s.ApprovedBundle()
	return approved.Stock() || approved.Scheduler().Image != image
}

// Plan takes a Proposal through the gates in order, and stops at the first that it has not passed.
func Plan(s State, p Proposal, cluster Cluster) Step {
	for _, gate := range []func(State, Proposal, Cluster) *Step{
		policyIsSet, inputIsUnusable, imageIsUninspected, fixIsMissing, versionIsSkewed, checksRefuse, alreadyFailed,
	} {
		if step := gate(s, p, cluster); step != nil {
			return *step
		}
	}
	switch hash := p.Bundle.Hash(); {
	case s.Approved != nil && s.Approved.Hash == hash:
		return Step{Action: Keep}
	case p.SkipRehearsal || s.LastGood != nil && s.LastGood.Hash == hash:
		return Step{Action: Approve}
	}
	return Step{Action: Rehearse, Reason: Rehearsing, Message: fmt.Sprintf("Rehearsing the next revision (%s).", Change(s.ApprovedBundle(), p.Bundle))}
}

func refusal(reason Reason, cause string, cluster Cluster, remedy string) *Step {
	return &Step{Action: Refuse, Reason: reason, Message: cause + " " + cluster.Running() + " " + remedy}
}

func policyIsSet(_ State, p Proposal, cluster Cluster) *Step {
	if p.Policy == "" {
		return nil
	}
	meanwhile := cluster.Running()
	if cluster.Latest > 0 {
		meanwhile += " It does not use the Policy, and no change is rolled out meanwhile."
	}
	return &Step{Action: Refuse, Reason: PolicyRemoved, Message: bundle.PolicyMessage(p.Policy, meanwhile)}
}

func inputIsUnusable(_ State, p Proposal, cluster Cluster) *Step {
	if p.Unusable == nil {
		return nil
	}
	return refusal(InputUnusable, fmt.Sprintf("An input is missing or corrupt: %v.", p.Unusable), cluster,
		"Restore it, or check the operator that provides it.")
}

const retryRemedy = "To try again unchanged, change spec.forceRedeploymentReason of " + bundle.OperatorSource + "."

func imageIsUninspected(s State, p Proposal, cluster Cluster) *Step {
	image := p.Inputs.Release.Image
	switch {
	case p.Inputs.Image.Name == image:
		return nil
	case s.Failure != nil && s.Failure.Key == p.ImageKey():
		return refusal(ImageUnusable, s.Failure.Cause, cluster, "Use a release with a working scheduler image. "+retryRemedy)
	}
	return &Step{Action: Inspect, Reason: Rehearsing, Message: fmt.Sprintf("Asking the image %s for its version and feature gates.", image)}
}

func fixIsMissing(_ State, p Proposal, cluster Cluster) *Step {
	image := p.Inputs.Image
	missing := fixes.Missing(image.ParsedVersion())
	if missing == "" {
		return nil
	}
	return refusal(FixMissing, fmt.Sprintf("The image %s is refused: it holds kube-scheduler %s, which %s.", image.Name, image.Version, missing),
		cluster, fixRemedy)
}

const fixRemedy = "Use a release whose scheduler has the fix."

// versionIsSkewed judges only a new image: holding up other changes would not cure a skew that is already running.
func versionIsSkewed(s State, p Proposal, cluster Cluster) *Step {
	if !s.NewImage(p.Inputs.Release.Image) {
		return nil
	}
	scheduler, oldest, newest := p.Inputs.Image.ParsedVersion(), p.APIServers.Oldest, p.APIServers.Newest
	switch {
	case oldest == nil:
		return &Step{Action: Wait, Reason: WaitingForAPIServer, Message: "Waiting for the API server to report its version."}
	case scheduler.Minor()+1 < newest.Minor():
		return refusal(VersionSkew, fmt.Sprintf("The image %s is refused: its kube-scheduler %s is more than one minor version behind the API server, %s.",
			p.Inputs.Image.Name, scheduler, newest), cluster, fmt.Sprintf("Use a release with scheduler 1.%d or 1.%d.", newest.Minor()-1, newest.Minor()))
	case scheduler.Minor() > oldest.Minor():
		return &Step{Action: Wait, Reason: WaitingForAPIServer, Message: fmt.Sprintf("Waiting for every API server to reach 1.%d, since kube-scheduler %s must not be newer than the API server, %s.",
			scheduler.Minor(), scheduler, oldest)}
	}
	return nil
}

func checksRefuse(_ State, p Proposal, cluster Cluster) *Step {
	if p.Bundle != nil {
		return nil
	}
	faults := strings.Join(p.Findings.Only(finding.Error).Lines(5), "\n")
	return &Step{Action: Refuse, Reason: ConfigurationInvalid, Message: fmt.Sprintf("The scheduler's settings are refused:\n%s\n%s Correct the settings; `oc scheduler check` finds such faults before you apply them.",
		faults, cluster.Running())}
}

func alreadyFailed(s State, p Proposal, cluster Cluster) *Step {
	failure := s.Failure
	if failure == nil || failure.Key != p.Bundle.Hash() || p.SkipRehearsal && failure.Reason == RehearsalFailed {
		return nil
	}
	if failure.Reason == FixMissing {
		return refusal(failure.Reason, failure.Cause, cluster, fixRemedy)
	}
	return refusal(failure.Reason, failure.Cause, cluster, fmt.Sprintf("Correct %s. %s", suspectedInputs(s.ApprovedBundle(), p), retryRemedy))
}

// suspectedInputs says where the difference between a failed candidate and the approved Bundle was set.
func suspectedInputs(approved bundle.Bundle, p Proposal) string {
	var places []string
	if approved.ConfigText() != p.Bundle.ConfigText() {
		if p.Inputs.Config != nil {
			places = append(places, "the "+bundle.ConfigSource)
		} else {
			places = append(places, "spec.profile of "+bundle.SchedulerSource)
		}
	}
	if len(changedFlags(approved.Scheduler().Args, p.Bundle.Scheduler().Args)) > 0 {
		if len(p.Inputs.Overrides) > 0 {
			places = append(places, "spec.unsupportedConfigOverrides.arguments of "+bundle.OperatorSource)
		} else {
			places = append(places, "the cluster's feature gates or TLS profile")
		}
	}
	if approved.Scheduler().Image != p.Inputs.Release.Image {
		places = append(places, "the release's image "+p.Inputs.Release.Image)
	}
	if len(places) == 0 {
		return "what the scheduler depends on, such as an extender"
	}
	return strings.Join(places, ", or ")
}

// Forgive drops a Failure once another candidate has taken its place, so that returning to it is a fresh attempt.
func Forgive(s State, p Proposal) State {
	inspected := p.Inputs.Image.Name == p.Inputs.Release.Image
	if s.Failure != nil && p.Bundle != nil && inspected && s.Failure.Key != p.Bundle.Hash() {
		s.Failure = nil
	}
	return s
}

// Warnings lists what the administrator should know about a Proposal that is not refused.
func Warnings(s State, p Proposal) []string {
	warnings := p.Findings.Only(finding.Warning).Lines(10)
	if s.Approved != nil && s.Approved.Hash == p.Bundle.Hash() {
		warnings = append(warnings, s.Approved.Warnings...)
	}
	labelled, _ := version.ParseGeneric(p.Inputs.Release.OperandVersion)
	if actual := p.Inputs.Image.ParsedVersion(); labelled != nil && actual != nil && !actual.EqualTo(labelled) {
		warnings = append(warnings, fmt.Sprintf("the release labels its scheduler %s, but the image's program says %s", labelled, actual))
	}
	if p.SkipRehearsal {
		warnings = append(warnings, "rehearsals are skipped; remove the annotation "+SkipRehearsalAnnotation+" from "+bundle.OperatorSource)
	}
	return warnings
}

// Approved makes the proposed Bundle the approved one. rehearsed holds what its rehearsal found, or is nil.
func Approved(s State, p Proposal, rehearsed *Approval) State {
	var approval Approval
	if rehearsed != nil {
		approval = *rehearsed
	} else if s.LastGood != nil && s.LastGood.Hash == p.Bundle.Hash() {
		approval = *s.LastGood
	}
	if s.Approved != nil && !s.NewImage(p.Inputs.Release.Image) {
		approval.Probe = cmp.Or(approval.Probe, s.Approved.Probe)
		approval.StartSeconds = cmp.Or(approval.StartSeconds, s.Approved.StartSeconds)
	}
	approval.Hash, approval.Bundle, approval.Cause = p.Bundle.Hash(), p.Bundle, Change(s.ApprovedBundle(), p.Bundle)
	s.Approved, s.Failure = &approval, nil
	return s
}
