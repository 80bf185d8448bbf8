package rehearsal

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Base is a node's own manifest, and what its image has said of itself.
type Base struct {
	Pod        *corev1.Pod
	Inspection Inspection
	// NodeConfig is what the node runs with no overlay. It is nil unless the Candidate UsesNodeConfiguration.
	NodeConfig bundle.Bundle
}

// UsesNodeConfiguration reports whether a node's own configuration is the candidate, or what it is compared with.
func (c Candidate) UsesNodeConfiguration() bool {
	return c.Bundle.HasNoSettings() || c.Control.HasNoSettings() && !c.WithoutTwin
}

// WithNodeConfig adds the node's own configuration, if a candidate uses it.
func (b Base) WithNodeConfig(
	ctx context.Context, runner PodRunner, owner Owner, candidate Candidate,
) (_ Base, err error) {
	if candidate.UsesNodeConfiguration() {
		b.NodeConfig, err = runner.ReadConfiguration(ctx, owner, b.Pod)
	}
	return b, err
}

// Realize returns the whole scheduler that a Bundle gives on the Base.
func (r Rehearsal) Realize(files bundle.Bundle, base Base) bundle.Bundle {
	if files.HasNoSettings() && base.NodeConfig != nil {
		files = base.NodeConfig
	}
	return overlay.EffectiveBundle(r.Layout, files, base.Pod, base.Inspection.Image.Version)
}

// RunOn is Run for an overlay. The Verdict has one Compatibility, which holds any Failure too.
func (r Rehearsal) RunOn(ctx context.Context, candidate Candidate, base Base) (Verdict, error) {
	compatibility := r.Describe(candidate.Bundle, base)
	isRemoval := candidate.Bundle.HasNoSettings()

	var verdict Verdict
	if verdict.Failure = unfit(candidate.Bundle, base); verdict.Failure == "" {
		candidate.Bundle = r.Realize(candidate.Bundle, base)
		candidate.Control = r.Realize(candidate.Control, base)
		candidate.NewImage = true // Nothing says that this image has been probed, and a probe takes no longer.

		var err error
		if verdict, err = r.Run(ctx, candidate); err != nil {
			return Verdict{}, err
		}
	}

	if verdict.Probe.Outcome == probe.NotCarried {
		verdict.Failure = fmt.Sprintf("in a probe %s, so it %s", verdict.Probe.Detail, fixes.SchedulerError.Lacking())
	}
	compatibility.Failure = verdict.Failure
	verdict.Compatibilities = []rollout.Compatibility{compatibility}
	if !isRemoval {
		verdict.Warnings = append(verdict.Warnings, flagWarnings(base.Pod)...)
	}
	return verdict, nil
}

// OnEachBase runs a rehearsal on the first ready node to have each base, beginning with the runner's, until one fails.
// Where their own files count, it runs on each node, since two files of one name can differ.
func (c Candidate) OnEachBase(
	ctx context.Context, runner PodRunner, owner Owner, bases map[string]*corev1.Pod,
	rehearse func(node string) (Verdict, error),
) (all Verdict, _ error) {
	if program := c.Bundle.Program(); program.IsCustom() && c.NewImage {
		if failure, err := runner.PullEverywhere(ctx, owner, program); failure != "" || err != nil {
			return Verdict{Failure: failure}, err
		}
	}

	nodes := append([]string{runner.Node}, runner.ReadyNodes()...)
	done := sets.New[string]()
	for _, node := range nodes {
		if bases[node] == nil {
			continue
		}
		key := overlay.Key(bases[node])
		if c.UsesNodeConfiguration() && overlay.Flag(bases[node], "config") != "" {
			key = node
		}
		if done.Has(key) {
			continue
		}
		done.Insert(key)

		verdict, err := rehearse(node)
		if err != nil {
			return Verdict{}, err
		}
		if verdict.Failure != "" {
			where := fmt.Sprintf(" (on node %s, whose image is %s)", node, overlay.ProgramOf(bases[node]).Image)
			return Verdict{Failure: verdict.Failure + where}, nil
		}
		all = all.With(verdict)
	}
	if all.Compatibilities == nil {
		return all, errors.New("no ready node has a scheduler pod to go by")
	}
	return all, nil
}

// Describe returns the Compatibility of a Bundle without rehearsing it.
func (r Rehearsal) Describe(files bundle.Bundle, base Base) rollout.Compatibility {
	effective := r.Realize(files, base)
	return rollout.Compatibility{
		Hash:    files.Hash(),
		Base:    overlay.Key(base.Pod),
		Image:   overlay.ProgramOf(base.Pod).Image,
		Version: effective.SchedulerVersion(),
		Fixes:   effective.Fixes(),
	}
}

// unfit says why a Bundle needs no rehearsal to be kept off a Base, or returns "".
func unfit(files bundle.Bundle, base Base) string {
	if base.Inspection.Failure != "" {
		return "the node's own image cannot run kube-scheduler: " + base.Inspection.Failure
	}

	own := base.Inspection.Image.ParsedVersion()
	custom := bundle.Image{Version: files.SchedulerVersion()}.ParsedVersion()
	switch {
	case custom != nil && custom.Minor()+1 < own.Minor():
		return fmt.Sprintf("the scheduler %s in spec.image is more than one minor version behind the node's, %s",
			custom, own)
	case custom == nil && fixes.Missing(own) != "":
		return fmt.Sprintf("kube-scheduler %s %s", own, fixes.Missing(own))
	case custom == nil && files.HasBinder() && binderconfig.TooOld(own) != "":
		return binderconfig.Field + " " + binderconfig.TooOld(own)
	}
	return ""
}

// flagWarnings are about a base's flags that do not go with an overlay.
func flagWarnings(base *corev1.Pod) (warnings []string) {
	for _, name := range []string{"kube-api-qps", "kube-api-burst", "kube-api-content-type"} {
		if overlay.Flag(base, name) != "" && overlay.Flag(base, "config") == "" {
			warnings = append(warnings, "the nodes' own --"+name+" has no effect beside a configuration; "+
				"set clientConnection in spec.configuration")
		}
	}
	if overlay.HasMarkedLease(base) {
		warnings = append(warnings, "the nodes' own --"+overlay.LeaseDurationFlag+" ends in 1 or 6, so a scheduler "+
			"without the settings cannot be kept from leading; make it a multiple of 5 s")
	}
	return warnings
}
