package operator

import (
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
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
			return inpod.Serve(ctx)
		},
	}
}

func newTwinHost() *cobra.Command {
	return &cobra.Command{
		Use:    inpod.HostCommand + " -- SCHEDULER...",
		Short:  "Run twins for the command line, which calls on standard input",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, scheduler []string) error {
			stream := struct {
				io.Reader
				io.WriteCloser
			}{os.Stdin, os.Stdout}
			return inpod.ServeHost(command.Context(), scheduler, stream)
		},
	}
}

func newCopyProgram() *cobra.Command {
	return &cobra.Command{
		Use:    inpod.CopyCommand + " FILE",
		Short:  "Copy this program, so that it can run in another image",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			program, err := os.ReadFile("/proc/self/exe")
			if err != nil {
				return err
			}
			return os.WriteFile(args[0], program, 0o755)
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
			report, err := json.Marshal(reach.Check(command.Context(), args[0], args[1:]))
			if err != nil {
				return err
			}
			return os.WriteFile(corev1.TerminationMessagePathDefault, report, 0o600)
		},
	}
}
