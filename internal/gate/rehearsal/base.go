package rehearsal

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// base is a node's own manifest, with the result of inspecting its image.
type base struct {
	Pod        *corev1.Pod
	Inspection run.Inspection
	// NodeConfig is what the node runs with no overlay. It is nil unless the Candidate UsesNodeConfiguration.
	NodeConfig bundle.Bundle
}

// UsesNodeConfiguration reports whether a node's own configuration is the candidate, or what it is compared with.
func (c Candidate) UsesNodeConfiguration() bool {
	return c.Bundle.HasNoSettings() || c.Control.HasNoSettings() && !c.WithoutTwin
}

// effective returns the complete Bundle that results from applying an overlay to the base.
func (b base) effective(layout *distribution.Layout, files bundle.Bundle) bundle.Bundle {
	if files.HasNoSettings() && b.NodeConfig != nil {
		files = b.NodeConfig
	}
	return overlay.EffectiveBundle(layout, files, b.Pod, b.Inspection.Image.Version)
}

// runOn is Run for an overlay. The Verdict has one Compatibility, which holds any Failure too.
func (r Rehearsal) runOn(ctx context.Context, candidate Candidate, base base) (Verdict, error) {
	compatibility := base.describe(r.Layout, candidate.Bundle)
	isRemoval := candidate.Bundle.HasNoSettings()

	var verdict Verdict
	if unfit := base.checkFit(candidate.Bundle); unfit != nil {
		verdict.Failure = unfit.Error()
	} else {
		candidate.Bundle = base.effective(r.Layout, candidate.Bundle)
		candidate.Control = base.effective(r.Layout, candidate.Control)
		candidate.NewImage = true // The base's image may never have been probed, and a probe adds no time.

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

// describe returns the Compatibility of a Bundle without rehearsing it.
func (b base) describe(layout *distribution.Layout, files bundle.Bundle) rollout.Compatibility {
	effective := b.effective(layout, files)
	return rollout.Compatibility{
		Hash:    files.Hash(),
		Base:    overlay.BaseDigest(b.Pod),
		Image:   overlay.ProgramOf(b.Pod).Image,
		Version: effective.SchedulerVersion(),
		Fixes:   effective.Fixes(),
	}
}

// checkFit returns an error if the base's image or version rules the Bundle out, so that no rehearsal is needed.
func (b base) checkFit(files bundle.Bundle) error {
	if b.Inspection.Failure != "" {
		return errors.New("the node's own image cannot run kube-scheduler: " + b.Inspection.Failure)
	}

	own := b.Inspection.Image.ParsedVersion()
	if custom := (bundle.Image{Version: files.SchedulerVersion()}).ParsedVersion(); custom != nil {
		if custom.Minor()+1 < own.Minor() {
			return fmt.Errorf("the scheduler %s in spec.image is more than one minor version behind the node's, %s",
				custom, own)
		}
		return nil
	}
	if missing := fixes.Missing(own); len(missing) > 0 {
		return fmt.Errorf("kube-scheduler %s %s", own, missing.Lacking())
	}
	if err := binderconfig.CheckVersion(own); err != nil && files.HasBinder() {
		return fmt.Errorf("%s %w", binderconfig.Field, err)
	}
	return nil
}

// flagWarnings warns about a base's flags that do not work together with an overlay.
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
