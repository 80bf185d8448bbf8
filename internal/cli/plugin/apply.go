package plugin

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const followInterval = 500 * time.Millisecond

type applyResult struct {
	Findings finding.List `json:"findings"`
	Stored   bool         `json:"stored"`
	// RolledOut says that every node runs the configuration, as Revision.
	RolledOut bool           `json:"rolledOut"`
	Revision  int32          `json:"revision,omitempty"`
	Reason    rollout.Reason `json:"reason,omitempty"`
	Message   string         `json:"message"`
	Warnings  []string       `json:"warnings,omitempty"`
}

func (a *app) newApply() *cobra.Command {
	var files []string
	var clearPolicy bool
	var timeout time.Duration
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
			if len(p.set) > 1 || len(p.set) == 1 && p.set[0].Config == nil {
				return errors.New("apply takes one configuration; use `oc apply` for Scheduler and KubeScheduler objects")
			}
			if a.format == "" {
				printFindings(a.out, p.findings)
			}
			result, err := a.apply(ctx, p, clearPolicy, timeout)
			if err != nil {
				return err
			}
			return report(a, result, result.RolledOut, func() { a.printApply(result) })
		},
	}
	addFilesFlag(command, &files)
	a.addOutputFlag(command)
	command.Flags().BoolVar(&clearPolicy, "clear-policy", false, "Also clear the removed spec.policy of the Scheduler object")
	command.Flags().DurationVar(&timeout, "timeout", 15*time.Minute, "How long to follow the rollout")
	return command
}

func (a *app) apply(ctx context.Context, p proposal, clearPolicy bool, timeout time.Duration) (applyResult, error) {
	result := applyResult{Findings: p.findings}
	if p.rendered == nil {
		now, err := p.client.Rollout(ctx)
		result.Reason, result.Message = rollout.ConfigurationInvalid, "The configuration has errors. "+now.Cluster.Running()
		return result, err
	}
	config, policy := p.set[0].Config, p.current.Policy
	if err := store(ctx, p.client, p.current.Inputs.Config, config); err != nil {
		return result, err
	}
	result.Stored = true
	if clearPolicy && policy != "" {
		if _, err := p.client.Config.Schedulers().Patch(ctx, openshift.Singleton, types.MergePatchType, []byte(`{"spec":{"policy":null}}`), metav1.PatchOptions{}); err != nil {
			return result, fmt.Errorf("the configuration is stored, but spec.policy could not be cleared: %w", err)
		}
		policy = ""
	}
	if !p.current.Managed {
		now, err := p.client.Rollout(ctx)
		result.Reason, result.Message = rollout.Unmanaged, "Nothing is rolled out until spec.managementState of "+bundle.OperatorSource+" is Managed. "+now.Cluster.Running()
		return result, err
	}
	last, err := a.follow(ctx, p.client, config, policy, timeout)
	if err != nil {
		return result, fmt.Errorf("the configuration is stored, but its rollout was not seen to end: %s. %s See `oc scheduler status`", explain(err), last.Cluster.Running())
	}
	if decision := last.State.Decision; decision.Refusal != "" {
		result.Reason, result.Message = decision.Reason, decision.Refusal
		return result, nil
	}
	result.RolledOut, result.Revision, result.Message, result.Warnings = true, last.Cluster.Latest, last.Cluster.Running(), last.State.Approved.Warnings
	return result, nil
}

// store replaces the version of the config map that was read, so that it overwrites nobody's edit.
func store(ctx context.Context, client *inspect.Client, existing, wanted *corev1.ConfigMap) (err error) {
	api := client.Kube.CoreV1().ConfigMaps(openshift.UserNamespace)
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: openshift.UserConfigMap}, Data: wanted.Data, BinaryData: wanted.BinaryData}
	if existing == nil {
		_, err = api.Create(ctx, stored, metav1.CreateOptions{})
	} else {
		stored.ObjectMeta = existing.ObjectMeta
		_, err = api.Update(ctx, stored, metav1.UpdateOptions{})
	}
	return err
}

// follow returns when the operator has refused the edit or every node runs it, and after a rollback is complete.
func (a *app) follow(ctx context.Context, client *inspect.Client, config *corev1.ConfigMap, policy string, timeout time.Duration) (last inspect.Rollout, err error) {
	edit := rollout.EditDigest(config, policy)
	var shown inspect.Status
	var trouble error
	a.err.Mark()
	defer a.err.Erase()
	err = wait.PollUntilContextTimeout(ctx, followInterval, timeout, true, func(ctx context.Context) (bool, error) {
		now, err := client.Rollout(ctx)
		if trouble = err; err != nil {
			return false, nil //nolint:nilerr // The API server may be restarting.
		}
		last = now
		if status := now.Status(); a.err.Terminal && !reflect.DeepEqual(status, shown) {
			shown = status
			a.err.Erase()
			a.err.Say("%s", progressLine(now, edit))
			printNodes(a.err, status.Nodes)
		}
		decision := now.State.Decision
		if decision.Edit != edit {
			if stored, err := client.UserConfig(ctx); err == nil && rollout.EditDigest(stored, policy) != edit {
				return false, errors.New("someone else has changed the configuration since")
			}
			return false, nil
		}
		if decision.Reason == rollout.RolledBack || decision.Reason == "" {
			// A rollback's message says what is running, and may be a moment behind the nodes.
			return now.Delivered() && (decision.Refusal == "" || strings.Contains(decision.Refusal, now.Cluster.Running())), nil
		}
		return decision.Refusal != "", nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.Join(trouble, fmt.Errorf("%s have passed (%s)", timeout, progressLine(last, edit)))
	}
	return last, err
}

func progressLine(now inspect.Rollout, edit string) string {
	switch status := now.Status(); {
	case now.State.Decision.Edit != edit:
		return "Waiting for the operator to see the change."
	case now.State.Decision.Reason == rollout.RolledBack:
		return "The new revision failed. Rolling back."
	case status.Progress != "":
		return status.Progress
	}
	return "Waiting for every node to be ready."
}

func (a *app) printApply(result applyResult) {
	for _, warning := range result.Warnings {
		a.out.Field(term.Yellow, "warning: ", warning)
	}
	if result.RolledOut {
		a.out.Field(term.Green, "Applied: ", result.Message)
		return
	}
	a.out.Field(term.Red, "Failed:  ", string(result.Reason)+". "+result.Message)
	if result.Stored {
		a.out.Field(term.Bold, "Stored:  ", "The file is in the "+bundle.ConfigSource+", but is not running.")
	} else {
		a.out.Field(term.Bold, "Stored:  ", "Nothing; the cluster is unchanged.")
	}
}
