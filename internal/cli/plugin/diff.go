package plugin

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/openshift/library-go/pkg/operator/management"
	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settings"
)

type diffResult struct {
	Findings finding.List `json:"findings"`
	// Config and Pod are unified diffs.
	Config  string `json:"config"`
	Pod     string `json:"pod"`
	Rollout bool   `json:"rollout"`
	Summary string `json:"summary"`
}

// proposal is files laid over a cluster's settings.
type proposal struct {
	client   *inspect.Client
	current  inspect.Settings
	set      settings.Set
	rendered bundle.Bundle
	findings finding.List
}

func (a *app) propose(ctx context.Context, files []string) (p proposal, err error) {
	p.set, p.findings, err = a.readItems(files, bundle.ConfigKey)
	if err != nil {
		return p, err
	}
	if err := p.set.Conflict(); err != nil {
		return p, err
	}

	p.client, err = a.connect()
	if err != nil {
		return p, err
	}
	p.current, err = p.client.Settings(ctx)
	if err != nil || p.findings.Refuses() {
		return p, err
	}

	rendered, findings := p.set.Render(p.current.Inputs)
	p.rendered, p.findings = rendered, append(p.findings, findings...)
	return p, nil
}

func (a *app) newDiff() *cobra.Command {
	var files []string
	command := &cobra.Command{
		Use:   "diff -f FILE...",
		Short: "Show what would change in the configuration and the pod",
		Example: `  oc scheduler diff -f config.yaml
  oc scheduler diff -f config.yaml -f scheduler.yaml -o json`,
		RunE: func(command *cobra.Command, more []string) error {
			p, err := a.propose(command.Context(), slices.Concat(files, more))
			if err != nil {
				return err
			}

			result := p.diff()
			isUnchanged := p.current.State.Approved.Is(p.rendered.Hash())
			return report(a, result, isUnchanged, func() {
				printFindings(a.out, result.Findings)
				for line := range strings.Lines(result.Config + result.Pod) {
					colour := map[byte]term.Colour{'+': term.Green, '-': term.Red}[line[0]]
					a.out.Raw(colour, strings.TrimSuffix(line, "\n"))
				}
				a.out.Say("%s", result.Summary)
			})
		},
	}

	addFilesFlag(command, &files)
	a.addOutputFlag(command)
	return command
}

func (p proposal) diff() diffResult {
	result := diffResult{Findings: p.findings, Summary: "The operator would refuse this, and no rollout would follow."}
	if p.rendered == nil {
		return result
	}

	state := p.current.State
	approved := state.ApprovedBundle()
	result.Config = udiff.Unified("cluster/config.yaml", "proposed/config.yaml",
		approved.ConfigText(), p.rendered.ConfigText())
	result.Pod = udiff.Unified("cluster/pod.yaml", "proposed/pod.yaml", approved.PodText(), p.rendered.PodText())

	policy, managed := p.current.Policy, p.current.Managed
	for _, item := range p.set {
		if item.Scheduler != nil {
			policy = item.Scheduler.Spec.Policy.Name
		} else if item.Operator != nil {
			managed = management.IsOperatorManaged(item.Operator.Spec.ManagementState)
		}
	}

	switch {
	case p.rendered.Hash() == approved.Hash():
		result.Summary = "No difference, so no rollout would follow."
	case policy != "":
		result.Summary = "No rollout would follow until spec.policy is cleared."
	case !managed:
		result.Summary = "No rollout would follow until spec.managementState is Managed."
	case state.Failure != nil && state.Failure.Key == p.rendered.Hash():
		result.Summary = "No rollout would follow, because this has failed before. " + state.Failure.Cause
	default:
		result.Rollout = true
		result.Summary = "A rollout would follow, once the rehearsal passes: " +
			bundle.Change(approved, p.rendered) + "."
	}
	return result
}
