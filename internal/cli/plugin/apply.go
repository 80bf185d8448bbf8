package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

type applyOptions struct {
	clearPolicy, untilProven, acceptHarm bool
	timeout                              time.Duration
}

type applyResult struct {
	Findings finding.List `json:"findings"`
	Stored   bool         `json:"stored"`
	// RolledOut says that every node runs the configuration, as Revision.
	RolledOut bool  `json:"rolledOut"`
	Revision  int32 `json:"revision,omitempty"`
	// OnProbation says that a crash would still roll it back.
	OnProbation bool           `json:"onProbation"`
	Reason      rollout.Reason `json:"reason,omitempty"`
	Message     string         `json:"message"`
	Warnings    []string       `json:"warnings,omitempty"`
}

func (a *app) newApply() *cobra.Command {
	var files []string
	var options applyOptions
	command := &cobra.Command{
		Use:   "apply -f FILE",
		Short: "Check and store a configuration, and follow its rollout",
		Example: `  oc scheduler apply -f config.yaml
  oc scheduler migrate --from-cluster | oc scheduler apply --clear-policy -f -`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			p, err := a.propose(ctx, files)
			if err != nil {
				return err
			}

			holdsOtherObjects := len(p.set) == 1 && p.set[0].Config == nil
			if len(p.set) > 1 || holdsOtherObjects {
				return errors.New("apply takes one configuration; " +
					"use `oc apply` for Scheduler and KubeScheduler objects")
			}

			if a.format == "" {
				printFindings(a.out, p.findings)
			}
			result, err := a.apply(ctx, p, options)
			if err != nil {
				return err
			}
			return report(a, result, result.RolledOut, func() { a.printApply(result) })
		},
	}

	addFilesFlag(command, &files)
	a.addOutputFlag(command)
	command.Flags().BoolVar(&options.clearPolicy, "clear-policy", false,
		"Also clear the removed spec.policy of the Scheduler object")
	command.Flags().BoolVar(&options.untilProven, "until-proven", false,
		"Also wait out the probation, in which a crash rolls the change back")
	command.Flags().BoolVar(&options.acceptHarm, "accept-harm", false,
		"Roll this one change out even if the twin finds that it harms workloads")
	command.Flags().DurationVar(&options.timeout, "timeout", 15*time.Minute, "How long to follow the rollout")
	return command
}

func (a *app) apply(ctx context.Context, p proposal, options applyOptions) (applyResult, error) {
	result := applyResult{Findings: p.findings}
	stopWith := func(reason rollout.Reason, message string) (applyResult, error) {
		now, err := p.client.Rollout(ctx)
		result.Reason, result.Message = reason, message+" "+now.Cluster.Running()
		return result, err
	}

	if p.rendered == nil {
		return stopWith(rollout.ConfigurationInvalid, "The configuration has errors.")
	}

	// Accepted beforehand, the harm never shows as Degraded.
	if options.acceptHarm {
		if err := acceptHarm(ctx, p.client, gate.Acceptance(&p.current.State, p.rendered)); err != nil {
			return result, err
		}
	}

	config, policyName := p.set[0].Config, p.current.Policy
	if err := store(ctx, p.client, p.current.Inputs.Config, config); err != nil {
		return result, err
	}
	result.Stored = true

	if options.clearPolicy && policyName != "" {
		if err := p.client.Platform.ClearPolicy(ctx); err != nil {
			return result, fmt.Errorf("the configuration is stored, but spec.policy could not be cleared: %w", err)
		}
		policyName = ""
	}

	if !p.current.Managed {
		return stopWith(rollout.Unmanaged,
			"Nothing is rolled out until spec.managementState of "+a.layout.Sources.Operator+" is Managed.")
	}

	f := follower{
		client:      p.client,
		screen:      a.err,
		edit:        gate.EditDigest(config, policyName),
		policy:      policyName,
		untilProven: options.untilProven,
		acceptHarm:  options.acceptHarm,
	}
	if err := f.follow(ctx, options.timeout); err != nil {
		return result, fmt.Errorf("the configuration is stored, but its rollout was not seen to end: %s. %s "+
			"See `oc scheduler status`", explain(err), f.last.Cluster.Running())
	}
	result.takeOutcome(&f.last)
	return result, nil
}

func acceptHarm(ctx context.Context, client *inspect.Client, acceptance string) error {
	return client.Platform.Annotate(ctx, gate.AcceptHarmAnnotation, acceptance)
}

func (r *applyResult) takeOutcome(last *inspect.Rollout) {
	decision := last.State.Decision
	if decision.Refusal != "" {
		r.Reason, r.Message = decision.Reason, decision.Refusal
		return
	}

	r.RolledOut, r.Revision = true, last.Cluster.Latest
	r.OnProbation = last.State.MayRollBack()
	r.Message, r.Warnings = last.Cluster.Running(), last.State.Approved.Warnings
}

// store replaces the version of the config map that was read, so that it overwrites nobody's edit.
func store(ctx context.Context, client *inspect.Client, existing, wanted *corev1.ConfigMap) (err error) {
	api := client.Kube.CoreV1().ConfigMaps(client.Layout.UserConfig.Namespace)
	stored := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: client.Layout.UserConfig.Name},
		Data:       wanted.Data,
		BinaryData: wanted.BinaryData,
	}

	if existing == nil {
		_, err = api.Create(ctx, stored, metav1.CreateOptions{})
	} else {
		stored.ObjectMeta = existing.ObjectMeta
		_, err = api.Update(ctx, stored, metav1.UpdateOptions{})
	}
	return err
}

func (a *app) printApply(result applyResult) {
	for _, warning := range result.Warnings {
		a.out.Field(term.Yellow, "warning: ", warning)
	}

	if result.RolledOut {
		a.out.Field(term.Green, "Applied: ", result.Message)
		if result.OnProbation {
			a.out.Field(term.Yellow, "Note:    ", probationNote+" --until-proven waits for that.")
		}
		return
	}

	a.out.Field(term.Red, "Failed:  ", string(result.Reason)+". "+result.Message)
	if result.Stored {
		a.out.Field(term.Bold, "Stored:  ", "The file is in the "+a.layout.Sources.Config+", but is not running.")
	} else {
		a.out.Field(term.Bold, "Stored:  ", "Nothing; the cluster is unchanged.")
	}
}
