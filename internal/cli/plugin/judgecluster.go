package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// clusterScheduler is a realScheduler that runs in pods on the control-plane nodes.
type clusterScheduler struct {
	screen  *term.Screen
	now     inspect.Rollout
	plane   *rehearsal.ControlPlane
	servers gate.APIServers
	// image is the value of --image. If it is set, it replaces the image that the settings name.
	image string
}

func (a *app) newClusterScheduler(ctx context.Context, client *inspect.Client, image string) (realScheduler, error) {
	now, err := client.Rollout(ctx)
	if err != nil {
		return nil, err
	}
	servers, err := client.APIServers()
	if err := cmp.Or(inspect.CheckVersion(&now.State), err); err != nil {
		return nil, err
	}

	plane, err := client.ControlPlane(ctx, &now)
	return clusterScheduler{a.err, now, plane, servers, image}, err
}

// onSomeNode tries the ready nodes in turn, until one gives no error.
func (c clusterScheduler) onSomeNode(doing string, try func(node string) error) error {
	lastError := errors.New("no control-plane node is ready")
	for _, node := range c.now.Cluster.ReadyNodes() {
		c.screen.Mark()
		if c.screen.Terminal {
			c.screen.Say("%s on %s...", doing, node)
		}

		lastError = try(node)
		c.screen.Erase()
		if lastError == nil {
			return nil
		}
	}
	return fmt.Errorf("the rehearsal could not run: %w", lastError)
}

func (c clusterScheduler) identify(ctx context.Context, proposal *gate.Proposal) (finding.List, error) {
	in := &proposal.Inputs
	if c.image != "" {
		*in = in.WithProgram(bundle.CustomProgram(c.image, in.Program().Command))
	}

	if !in.IsInspected() {
		var inspection run.Inspection
		err := c.onSomeNode("Asking the image for its version", func(node string) (err error) {
			inspection, err = c.plane.Inspect(ctx, node, in.Program())
			return err
		})
		if failure := gate.InspectionFailure(proposal, inspection); failure != nil {
			return finding.List{refusalFinding(failure.Reason, failure.Cause, in.Layout)}, nil
		}
		if err != nil {
			return nil, err
		}
		in.Image = inspection.Image
	}

	// --image tests the next upgrade, in which the API servers are upgraded first. Assume that they have been.
	proposal.APIServers = c.servers
	if scheduler := in.Image.ParsedVersion(); c.image != "" && c.isNewerThanAPIServer(*in) {
		proposal.APIServers = gate.APIServers{Oldest: scheduler, Newest: scheduler}
	}
	return nil, nil
}

func (c clusterScheduler) isNewerThanAPIServer(in bundle.Inputs) bool {
	scheduler := in.Image.ParsedVersion()
	return scheduler != nil && c.servers.IsSchedulerTooNew(scheduler)
}

func (c clusterScheduler) test(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	in := proposal.Inputs
	if proposal.Secret != nil {
		// The secret files may come from the command line and not exist on the cluster, so mount a temporary Secret.
		group := c.plane.NewGroup()
		defer group.CleanUp(ctx)
		owner, err := group.CreateConfigMap(ctx, nil)
		if err == nil {
			err = group.CreateSecret(ctx, group.Name, proposal.Secret.Data, owner)
		}
		if err != nil {
			return nil, "", err
		}
		c.plane.SecretOverrides = map[string]string{in.FilesCopy(): group.Name}
	} else {
		c.plane.SecretOverrides = map[string]string{in.FilesCopy(): in.FilesSecret()}
	}

	if c.isNewerThanAPIServer(in) && proposal.IsNewImage(&c.now.State) {
		return c.load(ctx, proposal)
	}
	findings, err := c.rehearse(ctx, proposal)
	return findings, "", err
}

func (c clusterScheduler) load(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	var verdict rehearsal.Verdict
	err := c.onSomeNode("Loading the settings", func(node string) (err error) {
		verdict, err = c.plane.Validate(ctx, node, proposal.Bundle)
		return err
	})
	if proposal.Secret != nil {
		verdict.Failure = finding.Conceal(verdict.Failure, proposal.Secret.Data)
	}

	image := proposal.Inputs.Image
	notChecked := fmt.Sprintf("whether pods get bound. kube-scheduler %s loads the settings, "+
		"but cannot be rehearsed while it is newer than the API server, %s.", image.Version, c.servers.Oldest)
	return refusedBy(image, verdict), notChecked, err
}

func (c clusterScheduler) rehearse(ctx context.Context, proposal gate.Proposal) (finding.List, error) {
	candidate := rehearsal.NewCandidate(proposal.Bundle, c.now.State.LastGoodBundle(), proposal.Inputs)
	candidate.Secret = proposal.Secret

	var verdict rehearsal.Verdict
	err := c.onSomeNode("Rehearsing", func(node string) (err error) {
		verdict, err = c.plane.Rehearse(ctx, node, candidate)
		return err
	})
	return c.verdictFindings(&proposal, verdict), err
}

func (c clusterScheduler) verdictFindings(proposal *gate.Proposal, verdict rehearsal.Verdict) (findings finding.List) {
	switch failure := gate.RehearsalFailure(&c.now.State, proposal, verdict); {
	case failure == nil:
	case proposal.SkipRehearsal:
		findings = finding.List{finding.Errorf("", "%s Since the annotation %s is set, the operator would roll it out "+
			"all the same.", failure.Cause, gate.SkipRehearsalAnnotation(c.plane.Layout))}
	default:
		findings = finding.List{refusalFinding(failure.Reason, failure.Cause, c.plane.Layout)}
	}
	for _, warning := range verdict.Warnings {
		findings = append(findings, finding.Warnf("", "%s", warning))
	}
	return findings
}
