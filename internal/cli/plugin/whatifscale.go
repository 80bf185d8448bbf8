package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/planned"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/whatif"
)

type scaleOptions struct {
	whatIfOptions
	// Either kind and name are set, or file.
	kind, name, file string
	// replicas is the total that is wanted, if hasReplicas is true.
	replicas    int
	hasReplicas bool
}

func (a *app) newScale() *cobra.Command {
	var options scaleOptions
	command := &cobra.Command{
		Use:   "scale (KIND/NAME | -f FILE) [--replicas N]",
		Short: "Count how many more replicas of a workload fit",
		Long: `Count how many more replicas of a workload fit, without preemption and with it, and show where they go
and what runs out first. The exit status is 1 if the replicas asked for do not fit, or without a number, if none does.`,
		Example: a.examples(`  %[1]s scheduler what-if scale -n shop deploy/cart
  %[1]s scheduler what-if scale -n shop deploy/cart --replicas 40
  %[1]s scheduler what-if scale -f training-job.yaml`),
		RunE: func(command *cobra.Command, arguments []string) error {
			options.hasReplicas = command.Flags().Changed("replicas")
			if err := options.addArguments(arguments); err != nil {
				return err
			}
			return a.scale(command.Context(), options)
		},
	}
	a.addWhatIfFlags(command, &options.whatIfOptions)
	command.Flags().VarP(once(&options.file), "filename", "f", "A file with a new workload, or - for standard input")
	command.Flags().IntVar(&options.replicas, "replicas", 0,
		"Ask about this many replicas in all, as for kubectl scale")
	return command
}

func (o *scaleOptions) addArguments(arguments []string) error {
	// kubectl takes both KIND/NAME and KIND NAME.
	o.kind, o.name, _ = strings.Cut(strings.Join(arguments, "/"), "/")
	namesOneWorkload := o.kind != "" && o.name != "" && !strings.Contains(o.name, "/")
	switch {
	case o.file != "" && len(arguments) > 0:
		return errors.New("a workload's name cannot be combined with -f; give one or the other")
	case o.file == "" && !namesOneWorkload:
		return errors.New("name one workload, as in deploy/cart, or give a new one with -f")
	case o.hasReplicas && (o.replicas < 1 || o.replicas > planned.MaxPods):
		return fmt.Errorf("--replicas must be from 1 to %d, but is %d", planned.MaxPods, o.replicas)
	}
	if o.file != "" {
		o.otherInputs = []string{o.file}
	}
	return nil
}

func (a *app) scale(ctx context.Context, options scaleOptions) error {
	plan, err := untilInterrupted(ctx, func() (*planned.Plan, error) { return a.readPlan(options.otherInputs) })
	if err != nil {
		return err
	}
	return ask(ctx, a, options.whatIfOptions, func(c whatif.Cluster) (whatif.Scale, error) {
		question, err := options.question(plan, c.Snapshot)
		if err != nil {
			return whatif.Scale{}, err
		}
		question.AsDefaultScheduler = options.asDefaultScheduler
		return c.Scale(ctx, question)
	})
}

func (o scaleOptions) question(plan *planned.Plan, cluster *snapshot.Snapshot) (q whatif.ScaleQuestion, err error) {
	if o.file == "" {
		q.Replicas, err = planned.ReplicasOf(cluster, o.kind, plan.Namespace, o.name)
	} else if q.Replicas, err = plan.Replicas(cluster); err != nil {
		err = fmt.Errorf("%s cannot be scaled: %w", o.file, err)
	}
	if err != nil {
		return q, err
	}

	q.Wanted = max(q.Replicas.InFile, 1)
	if o.hasReplicas {
		q.Wanted = o.replicas - q.Replicas.Current
		q.StopsAtWanted = true
	}
	if q.Wanted < 1 {
		return q, fmt.Errorf("%s has %d placed replicas already; --replicas is the total, so give a larger number",
			q.Replicas.Workload, q.Replicas.Current)
	}
	return q, nil
}
