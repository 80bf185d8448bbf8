package plugin

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/whatif"
)

// nodeQuestion is a question about some nodes, with its flags.
type nodeQuestion struct {
	whatIfOptions
	selector string
}

func (a *app) addNodeFlags(command *cobra.Command, q *nodeQuestion) *cobra.Command {
	a.addWhatIfFlags(command, &q.whatIfOptions)
	command.Flags().VarP(once(&q.selector), "selector", "l", "Choose the nodes with these labels")
	// An unset shell variable must not choose the whole cluster.
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if command.Flags().Changed("selector") && q.selector == "" {
			return errors.New("-l is empty; give a selector such as pool=small, or leave the flag out")
		}
		return nil
	}
	return command
}

// nodes takes names as kubectl does, with or without node/ before them. With no name and no selector, it chooses all.
func (q *nodeQuestion) nodes(arguments []string) (whatif.Nodes, error) {
	if len(arguments) > 0 && q.selector != "" {
		return whatif.Nodes{}, errors.New("names cannot be combined with -l; give one or the other")
	}
	selector, err := parseSelector(q.selector)
	nodes := whatif.Nodes{Selector: selector}
	for _, argument := range arguments {
		nodes.Names = append(nodes.Names, strings.TrimPrefix(argument, "node/"))
	}
	return nodes, err
}

func (a *app) newDrain() *cobra.Command {
	var q nodeQuestion
	return a.addNodeFlags(&cobra.Command{
		Use:   "drain (NODE... | -l SELECTOR)",
		Short: "Show where the pods of some nodes would go if those were drained",
		Long: `Show where each evicted pod would land, which find no node, which disruption budgets block,
what would be lost, and in which order to drain. The exit status is 1 if the drain would not succeed.`,
		Example: a.examples(`  %[1]s scheduler what-if drain worker-1 worker-2
  %[1]s scheduler what-if drain -l pool=old --scheduler-version auto`),
		RunE: func(command *cobra.Command, names []string) error {
			if len(names) == 0 && q.selector == "" {
				return errors.New("name the nodes to drain, or choose them with -l")
			}
			nodes, err := q.nodes(names)
			if err != nil {
				return err
			}
			ctx := command.Context()
			return ask(ctx, a, q.whatIfOptions, func(c whatif.Cluster) (whatif.Drain, error) {
				return c.Drain(ctx, nodes)
			})
		},
	}, &q)
}

func (a *app) newLose() *cobra.Command {
	var q nodeQuestion
	var each string
	command := &cobra.Command{
		Use:   "lose (NODE... | -l SELECTOR | --each LABEL)",
		Short: "Show what would follow the sudden loss of some nodes",
		Long: `Show where the pods of some lost nodes would be replaced, which find no node, and which workloads
have no replica meanwhile. The exit status is 1 if a pod would be left without a node.`,
		Example: a.examples(`  %[1]s scheduler what-if lose -l topology.kubernetes.io/zone=a
  %[1]s scheduler what-if lose --each topology.kubernetes.io/zone
  %[1]s scheduler what-if lose --each node -l pool=gpu`),
		RunE: func(command *cobra.Command, names []string) error {
			if len(names) == 0 && q.selector == "" && each == "" {
				return errors.New("name the nodes to lose, choose them with -l, or try each with --each LABEL")
			}
			nodes, err := q.nodes(names)
			if err != nil {
				return err
			}

			ctx := command.Context()
			if each != "" {
				return ask(ctx, a, q.whatIfOptions, func(c whatif.Cluster) (whatif.LoseEach, error) {
					return c.LoseEach(ctx, nodes, each)
				})
			}
			return ask(ctx, a, q.whatIfOptions, func(c whatif.Cluster) (whatif.Lose, error) {
				return c.Lose(ctx, nodes)
			})
		},
	}
	command.Flags().Var(once(&each), "each", "Try every value of this label in turn; also node, pool or zone")
	return a.addNodeFlags(command, &q)
}

func (a *app) newShrink() *cobra.Command {
	var q nodeQuestion
	return a.addNodeFlags(&cobra.Command{
		Use:   "shrink [-l SELECTOR]",
		Short: "Find nodes that can be emptied together",
		Long: `Find nodes that can be emptied together by safe moves alone, and print the commands that do it.
The exit status is 1 if there is none.`,
		Example: a.examples(`  %[1]s scheduler what-if shrink -l pool=small`),
		RunE: func(command *cobra.Command, names []string) error {
			nodes, err := q.nodes(names)
			if err != nil {
				return err
			}
			ctx := command.Context()
			return ask(ctx, a, q.whatIfOptions, func(c whatif.Cluster) (whatif.Shrink, error) {
				return c.Shrink(ctx, nodes)
			})
		},
	}, &q)
}
