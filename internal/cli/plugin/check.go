package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settings"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

type checkResult struct {
	OK         bool         `json:"ok"`
	Findings   finding.List `json:"findings"`
	NotChecked string       `json:"notChecked,omitempty"`
}

// judge is what a check compares files with.
type judge struct {
	base bundle.Inputs
	// ask puts a rendered Bundle to a real scheduler. It is nil when there is none.
	ask        func(context.Context, bundle.Bundle, bundle.Inputs) (finding.List, error)
	notChecked string
}

func (a *app) newCheck() *cobra.Command {
	var files []string
	var binary string
	var serverSide, strict bool
	command := &cobra.Command{
		Use:   "check -f FILE...",
		Short: "Find faults in a configuration before it is applied",
		Long: `Check a KubeSchedulerConfiguration, the config map that holds one, or Scheduler
and KubeScheduler objects, with the operator's own checks. No cluster is needed.`,
		Example: `  oc scheduler check -f config.yaml
  oc scheduler check -f config.yaml --scheduler-binary ./kube-scheduler
  oc scheduler check -f config.yaml --server-side`,
		RunE: func(command *cobra.Command, more []string) error {
			ctx := command.Context()
			items, findings, err := a.readItems(slices.Concat(files, more), bundle.ConfigKey)
			if err != nil {
				return err
			}

			j := judge{base: bundle.Inputs{Layout: a.layout}}
			j.notChecked = "the names of flags, feature gates and added plugins, " +
				"most plugin arguments' values, and whether pods get bound. " +
				"--scheduler-binary and --server-side ask a real scheduler."
			if binary != "" {
				j, err = a.localJudge(ctx, binary)
			} else if serverSide {
				j, err = a.clusterJudge(ctx)
			}
			if err != nil {
				return err
			}

			for _, set := range settings.Sets(items) {
				faults, err := j.check(ctx, set)
				if err != nil {
					return err
				}
				findings = append(findings, faults...)
			}

			failsStrictly := strict && len(findings) > 0
			isOK := !findings.Refuses() && !failsStrictly
			result := checkResult{isOK, findings, j.notChecked}
			return report(a, result, result.OK, func() { a.printCheck(result) })
		},
	}

	addFilesFlag(command, &files)
	a.addOutputFlag(command)
	command.Flags().StringVar(&binary, "scheduler-binary", "",
		"Also have this kube-scheduler program load the configuration")
	command.Flags().BoolVar(&serverSide, "server-side", false, "Also rehearse on the cluster; nothing is published")
	command.Flags().BoolVar(&strict, "strict", false, "Exit with 1 for warnings too")
	command.MarkFlagsMutuallyExclusive("scheduler-binary", "server-side")
	return command
}

func (j judge) check(ctx context.Context, set settings.Set) (finding.List, error) {
	rendered, findings := set.Render(j.base)
	hasSomethingToAsk := rendered != nil && len(set) > 0
	if !hasSomethingToAsk || j.ask == nil {
		return findings, nil
	}

	faults, err := j.ask(ctx, rendered, set.Over(j.base))
	for _, f := range faults {
		findings = append(findings, set.Fault(f))
	}
	return findings, err
}

func (a *app) localJudge(ctx context.Context, binary string) (judge, error) {
	runner := rehearsal.LocalRunner{Binary: binary, Layout: a.layout}
	image, err := runner.Inspect(ctx)

	return judge{
		base:       bundle.Inputs{Layout: a.layout, Image: image},
		notChecked: "whether pods get bound, extenders answer, and the TLS flags work. --server-side rehearses that.",
		ask: func(ctx context.Context, rendered bundle.Bundle, _ bundle.Inputs) (finding.List, error) {
			missing := fixes.Missing(image.ParsedVersion())
			if missing != "" {
				refusal := finding.Errorf("", "kube-scheduler %s would be refused: it %s", image.Version, missing)
				return finding.List{refusal}, nil
			}

			complaint, err := runner.Validate(ctx, rendered)
			if complaint == "" {
				return nil, err
			}
			return finding.List{finding.Errorf("", "kube-scheduler %s refuses it: %s", image.Version, complaint)}, err
		},
	}, err
}

func (a *app) clusterJudge(ctx context.Context) (judge, error) {
	client, err := a.connect()
	if err != nil {
		return judge{}, err
	}

	current, err := client.Settings(ctx)
	if err != nil {
		return judge{}, err
	}

	nodes, err := client.Rollout(ctx)
	if err != nil {
		return judge{}, err
	}

	secrets := client.Kube.CoreV1().Secrets(a.layout.Namespace)
	_, err = secrets.Get(ctx, a.layout.Files.ServingCert.Name, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return judge{}, err
	}

	runner := podRunner(client, &nodes)
	runner.ServingCert = err == nil
	ask := func(ctx context.Context, rendered bundle.Bundle, in bundle.Inputs) (finding.List, error) {
		trouble := errors.New("no control-plane node is ready")
		for _, runner.Node = range nodes.Cluster.ReadyNodes() {
			a.err.Mark()
			if a.err.Terminal {
				a.err.Say("Rehearsing on %s...", runner.Node)
			}

			stage := rehearsal.Rehearsal{
				Client: client.Kube,
				Layout: a.layout,
				Runner: runner,
				Owner:  rehearsal.CommandLine,
			}
			verdict, err := stage.Run(ctx, rehearsal.NewCandidate(rendered, current.State.LastGoodBundle(), in))
			a.err.Erase()
			if err == nil {
				return verdictFindings(verdict), nil
			}
			trouble = err
		}

		return nil, fmt.Errorf("the rehearsal could not run: %w", trouble)
	}
	return judge{base: current.Inputs, ask: ask}, nil
}

func podRunner(client *inspect.Client, now *inspect.Rollout) rehearsal.PodRunner {
	return rehearsal.PodRunner{
		Client:        client.Kube,
		Layout:        client.Layout,
		ReadyNodes:    now.Cluster.ReadyNodes,
		OperatorImage: now.State.Release.OperatorImage,
	}
}

func verdictFindings(verdict rehearsal.Verdict) finding.List {
	if verdict.Failure != "" {
		return finding.List{finding.Errorf("", "the rehearsal failed: %s", verdict.Failure)}
	}

	var findings finding.List
	if verdict.Harm != "" {
		findings = append(findings, finding.Errorf("", "it would be refused with %s. %s "+
			"If that is meant, use `oc scheduler apply --accept-harm`.", rollout.HarmsWorkloads, verdict.Harm))
	}
	for _, warning := range verdict.Warnings {
		findings = append(findings, finding.Warnf("", "%s", warning))
	}
	return findings
}

func (a *app) printCheck(result checkResult) {
	printFindings(a.out, result.Findings)

	errorCount := len(result.Findings.Only(finding.Error))
	counts := plural(errorCount, "error") + ", " + plural(len(result.Findings)-errorCount, "warning") + "."
	if !result.OK {
		a.out.Field(term.Red, "Failed: ", counts)
		return
	}

	a.out.Field(term.Green, "OK: ", counts)
	if result.NotChecked != "" {
		a.out.Say("Not checked: %s", result.NotChecked)
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
