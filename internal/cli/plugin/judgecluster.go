package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
)

// clusterScheduler runs in pods on the control plane.
type clusterScheduler struct {
	screen  *term.Screen
	now     inspect.Rollout
	runner  rehearsal.PodRunner
	servers gate.APIServers
	// image takes the place of the one that the settings ask for, unless it is "".
	image string
}

func (a *app) newClusterScheduler(ctx context.Context, client *inspect.Client, image string) (realScheduler, error) {
	now, err := client.Rollout(ctx)
	if err != nil {
		return nil, err
	}
	servers, err := client.APIServers()
	if err := cmp.Or(inspect.Mismatch(&now.State), err); err != nil {
		return nil, err
	}

	runner := podRunner(client, &now)
	if name := a.layout.Files.ServingCert.Name; name != "" {
		secrets := client.Kube.CoreV1().Secrets(a.layout.Namespace)
		secret, err := inspect.Optional(secrets.Get(ctx, name, metav1.GetOptions{}))
		if err != nil {
			return nil, err
		}
		runner.ServingCert = secret != nil
	}
	return clusterScheduler{a.err, now, runner, servers, image}, nil
}

func podRunner(client *inspect.Client, now *inspect.Rollout) rehearsal.PodRunner {
	return rehearsal.PodRunner{
		Client:        client.Kube,
		Layout:        client.Layout,
		ReadyNodes:    now.Cluster.ReadyNodes,
		OperatorImage: now.State.Release.OperatorImage,
	}
}

// onSomeNode tries the ready nodes in turn, until one gives no error.
func (c clusterScheduler) onSomeNode(doing string, try func(rehearsal.PodRunner) error) error {
	lastError := errors.New("no control-plane node is ready")
	for _, c.runner.Node = range c.now.Cluster.ReadyNodes() {
		c.screen.Mark()
		if c.screen.Terminal {
			c.screen.Say("%s on %s...", doing, c.runner.Node)
		}

		c.runner.APIServerURL = c.now.Cluster.APIServerOf(c.runner.Node)
		lastError = try(c.runner)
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
		var inspection rehearsal.Inspection
		err := c.onSomeNode("Asking the image for its version", func(runner rehearsal.PodRunner) (err error) {
			inspection, err = runner.Inspect(ctx, rehearsal.CommandLine, in.Program())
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

	// --image is for the next upgrade, in which the API servers go first.
	proposal.APIServers = c.servers
	if scheduler := in.Image.ParsedVersion(); c.image != "" && c.isAhead(*in) {
		proposal.APIServers = gate.APIServers{Oldest: scheduler, Newest: scheduler}
	}
	return nil, nil
}

func (c clusterScheduler) isAhead(in bundle.Inputs) bool {
	scheduler := in.Image.ParsedVersion()
	return scheduler != nil && c.servers.Predates(scheduler)
}

func (c clusterScheduler) ask(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	in := proposal.Inputs
	if proposal.Secret != nil {
		// The files may be on no cluster yet.
		name, remove, err := c.runner.StoreFiles(ctx, proposal.Secret.Data)
		if err != nil {
			return nil, "", err
		}
		defer remove()
		c.runner.Originals = map[string]string{in.FilesCopy(): name}
	} else {
		c.runner.Originals = map[string]string{in.FilesCopy(): in.FilesSecret()}
	}

	if c.isAhead(in) && proposal.IsNewImage(&c.now.State) {
		return c.load(ctx, proposal)
	}
	findings, err := c.rehearse(ctx, proposal)
	return findings, "", err
}

func (c clusterScheduler) load(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	var complaint string
	err := c.onSomeNode("Loading the settings", func(runner rehearsal.PodRunner) (err error) {
		whole := proposal.Bundle
		if base := c.now.Bases[runner.Node]; base != nil {
			whole = overlay.EffectiveBundle(runner.Layout, whole, base, "")
		}
		complaint, err = runner.Validate(ctx, whole)
		return err
	})
	if proposal.Secret != nil {
		complaint = finding.Conceal(complaint, proposal.Secret.Data)
	}

	image := proposal.Inputs.Image
	notChecked := fmt.Sprintf("whether pods get bound. kube-scheduler %s loads the settings, "+
		"but cannot be rehearsed while it is newer than the API server, %s.", image.Version, c.servers.Oldest)
	return refusedBy(image, complaint), notChecked, err
}

func (c clusterScheduler) rehearse(ctx context.Context, proposal gate.Proposal) (finding.List, error) {
	candidate := rehearsal.NewCandidate(proposal.Bundle, c.now.State.LastGoodBundle(), proposal.Inputs)
	candidate.Secret = proposal.Secret

	var verdict rehearsal.Verdict
	err := c.onSomeNode("Rehearsing", func(runner rehearsal.PodRunner) (err error) {
		if len(c.now.Bases) == 0 {
			verdict, err = rehearsalOn(runner).Run(ctx, candidate)
			return err
		}
		onNode := func(node string) (rehearsal.Verdict, error) {
			there := runner
			there.Node = node
			there.APIServerURL = c.now.Cluster.APIServerOf(node)
			return rehearseOnBase(ctx, there, candidate, c.now.Bases[node])
		}
		verdict, err = candidate.OnEachBase(ctx, runner, rehearsal.CommandLine, c.now.Bases, onNode)
		return err
	})
	return c.verdictFindings(&proposal, verdict), err
}

func rehearsalOn(runner rehearsal.PodRunner) rehearsal.Rehearsal {
	return rehearsal.Rehearsal{
		Client:        runner.Client,
		Layout:        runner.Layout,
		Runner:        runner,
		Owner:         rehearsal.CommandLine,
		OperatorImage: runner.OperatorImage,
	}
}

func rehearseOnBase(
	ctx context.Context, runner rehearsal.PodRunner, candidate rehearsal.Candidate, base *corev1.Pod,
) (rehearsal.Verdict, error) {
	inspection, err := runner.Inspect(ctx, rehearsal.CommandLine, overlay.ProgramOf(base))
	if err != nil {
		return rehearsal.Verdict{}, err
	}
	read := rehearsal.Base{Pod: base, Inspection: inspection}
	read, err = read.WithNodeConfig(ctx, runner, rehearsal.CommandLine, candidate)
	if err != nil {
		return rehearsal.Verdict{}, err
	}
	return rehearsalOn(runner).RunOn(ctx, candidate, read)
}

func (c clusterScheduler) verdictFindings(proposal *gate.Proposal, verdict rehearsal.Verdict) (findings finding.List) {
	if failure := gate.RehearsalFailure(&c.now.State, proposal, verdict); failure != nil {
		findings = finding.List{refusalFinding(failure.Reason, failure.Cause, c.runner.Layout)}
	}
	for _, warning := range verdict.Warnings {
		findings = append(findings, finding.Warnf("", "%s", warning))
	}
	return findings
}
