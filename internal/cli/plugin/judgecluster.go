package plugin

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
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
	info, err := client.Kube.Discovery().ServerVersion()
	if err != nil {
		return nil, err
	}
	server, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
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
	return clusterScheduler{a.err, now, runner, gate.APIServers{Oldest: server, Newest: server}, image}, nil
}

func podRunner(client *inspect.Client, now *inspect.Rollout) rehearsal.PodRunner {
	return rehearsal.PodRunner{
		Client:        client.Kube,
		Layout:        client.Layout,
		ReadyNodes:    now.Cluster.ReadyNodes,
		OperatorImage: now.State.Release.OperatorImage,
	}
}

// onSomeNode tries the ready nodes in turn, for as long as there is trouble.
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

func (c clusterScheduler) identify(ctx context.Context, in bundle.Inputs) (bundle.Inputs, finding.List, error) {
	if c.image != "" {
		in = in.WithProgram(bundle.CustomProgram(c.image, in.Program().Command))
	}
	if in.IsInspected() {
		return in, nil, nil
	}

	var inspection rehearsal.Inspection
	err := c.onSomeNode("Asking the image for its version", func(runner rehearsal.PodRunner) (err error) {
		inspection, err = runner.Inspect(ctx, rehearsal.CommandLine, in.Program())
		return err
	})
	if inspection.Failure != "" {
		unusable := finding.Errorf("", "the image %s cannot run kube-scheduler: %s",
			in.Program().Image, inspection.Failure)
		return in, finding.List{unusable}, nil
	}

	in.Image = inspection.Image
	return in, nil, err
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

	scheduler := in.Image.ParsedVersion()
	isNew := scheduler != nil && proposal.IsNewImage(&c.now.State)
	isAhead := isNew && c.servers.Predates(scheduler)
	skew := func(how string) finding.List {
		return finding.List{finding.Errorf("", "kube-scheduler %s would be refused: it is %s the API server, %s",
			scheduler, how, c.servers.Newest)}
	}

	switch {
	case isNew && c.servers.Outdates(scheduler):
		return skew("more than one minor version behind"), "", nil
	case isAhead && c.image == "" && in.Program().IsCustom():
		return skew("newer than"), "", nil
	case isAhead:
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
		if !runner.Layout.Overlays {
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
	return verdictFindings(verdict).Reworded(c.runner.Layout.Advise), err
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

func verdictFindings(verdict rehearsal.Verdict) finding.List {
	if verdict.Failure != "" {
		return finding.List{finding.Errorf("", "the rehearsal failed: %s", verdict.Failure)}
	}

	var findings finding.List
	if verdict.Probe.Outcome == probe.NotCarried {
		findings = append(findings, finding.Errorf("", "the image would be refused: in a probe %s, so it %s",
			verdict.Probe.Detail, fixes.SchedulerError.Lacking()))
	}
	if verdict.Harm != "" {
		findings = append(findings, finding.Errorf("", "it would be refused with %s. %s "+
			"If that is meant, use `oc scheduler apply --accept-harm`.", rollout.HarmsWorkloads, verdict.Harm))
	}
	for _, warning := range verdict.Warnings {
		findings = append(findings, finding.Warnf("", "%s", warning))
	}
	return findings
}
