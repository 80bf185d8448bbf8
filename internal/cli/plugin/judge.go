package plugin

import (
	"context"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// judge is what a check compares files with.
type judge struct {
	// client is nil without a cluster. Of current, only the Layout is then set.
	client  *inspect.Client
	current inspect.Settings
	// scheduler is nil if no real one is asked.
	scheduler  realScheduler
	notChecked string
}

// realScheduler is a program on this machine, or an image on the cluster.
type realScheduler interface {
	// identify returns the inputs with what the scheduler says of itself, or why it cannot.
	identify(ctx context.Context, in bundle.Inputs) (bundle.Inputs, finding.List, error)
	// ask has it judge a Proposal that has been rendered. It also says what that does not show.
	ask(ctx context.Context, proposal gate.Proposal) (_ finding.List, notChecked string, _ error)
}

func (a *app) newJudge(ctx context.Context, options checkOptions) (*judge, error) {
	j := &judge{notChecked: "the names of flags, feature gates and added plugins, " +
		"extenders' certificates, and whether pods get bound. " +
		"--scheduler-binary and --server-side ask a real scheduler."}
	j.current.Inputs.Layout = a.layout

	var err error
	usesPods := options.serverSide || options.image != ""
	if usesPods || options.fromCluster {
		if j.client, j.current, err = a.readCluster(ctx); err != nil {
			return nil, err
		}
	}

	if usesPods {
		j.scheduler, err = a.newClusterScheduler(ctx, j.client, options.image)
	} else if options.binary != "" {
		local := localScheduler{runner: rehearsal.LocalRunner{Binary: options.binary, Layout: a.layout}}
		local.image, err = local.runner.Inspect(ctx)
		j.scheduler = local
	}
	return j, err
}

func (j *judge) check(ctx context.Context, set settings.Set) (finding.List, error) {
	proposal, faults, err := j.lay(ctx, set)
	if faults != nil || err != nil {
		return placed(set, faults), err
	}

	var findings finding.List
	if j.scheduler == nil {
		findings = set.Check(proposal.Inputs)
	} else {
		proposal.Bundle, findings = set.Render(proposal.Inputs)
	}
	if proposal.Obstacle != nil {
		return append(findings, set.Fault(finding.Errorf("", "%s", proposal.Obstacle.Message))), nil
	}
	if j.scheduler == nil || proposal.Bundle == nil {
		return findings, nil
	}

	faults, j.notChecked, err = j.scheduler.ask(ctx, proposal)
	return append(findings, placed(set, faults)...), err
}

// lay returns the inputs that a set would be rendered from, or why it would not be.
func (j *judge) lay(ctx context.Context, set settings.Set) (proposal gate.Proposal, faults finding.List, err error) {
	proposal.Inputs = set.Over(j.current.Inputs)
	if j.client != nil {
		proposal, faults, err = lay(ctx, j.client, j.current, set)
	}
	if faults != nil || err != nil || j.scheduler == nil {
		return proposal, faults, err
	}

	proposal.Inputs, faults, err = j.scheduler.identify(ctx, proposal.Inputs)
	if faults != nil || err != nil {
		return proposal, faults, err
	}

	image := proposal.Inputs.Image
	if image.Version == "" {
		return proposal, nil, nil // The nodes' own images are asked in the rehearsal.
	}
	missing := fixes.Missing(image.ParsedVersion())
	if missing != "" {
		faults = finding.List{finding.Errorf("", "kube-scheduler %s would be refused: it %s", image.Version, missing)}
	}
	return proposal, faults, nil
}

// placed names the file of findings that are about a set as a whole.
func placed(set settings.Set, faults finding.List) (findings finding.List) {
	for _, f := range faults {
		if f.Source == "" {
			f = set.Fault(f)
		}
		findings = append(findings, f)
	}
	return findings
}

func refusedBy(image bundle.Image, complaint string) finding.List {
	if complaint == "" {
		return nil
	}
	return finding.List{finding.Errorf("", "kube-scheduler %s refuses it: %s", image.Version, complaint)}
}

type localScheduler struct {
	runner rehearsal.LocalRunner
	image  bundle.Image
}

func (l localScheduler) identify(_ context.Context, in bundle.Inputs) (bundle.Inputs, finding.List, error) {
	in.Image = l.image
	in.SchedulerIsChosen = true
	return in, nil, nil
}

func (l localScheduler) ask(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	const notChecked = "whether pods get bound, extenders answer, and the TLS flags and secret files work. " +
		"--server-side rehearses that."
	complaint, err := l.runner.Validate(ctx, proposal.Bundle)
	return refusedBy(l.image, complaint), notChecked, err
}
