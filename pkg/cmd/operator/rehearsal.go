package operator

import (
	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

func newTwin() *cobra.Command {
	return &cobra.Command{
		Use:    inpod.TwinContainer,
		Short:  "Serve a twin of the cluster to the schedulers in this pod",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := untilSignal(command)
			defer stop()
			return inpod.Serve(ctx, command.InOrStdin(), command.OutOrStdout())
		},
	}
}

func newReach() *cobra.Command {
	return &cobra.Command{
		Use:    reach.Command + " NODE HOST:PORT...",
		Short:  "Report the extenders that this node cannot connect to",
		Hidden: true,
		Args:   cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return inpod.Conclude(harm.Report{Warnings: reach.Check(command.Context(), args[0], args[1:])})
		},
	}
}
