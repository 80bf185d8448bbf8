// Command sandbox runs the operator on a real cluster on this machine.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/version"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/standin"
)

func main() {
	var err error
	switch {
	case len(os.Args) > 3 && os.Args[1] == "host":
		err = host.Main(os.Args[2], host.Dir(os.Args[3]), os.Args[4:])
	case len(os.Args) > 3 && os.Args[1] == standin.Command:
		err = standin.Run(context.Background(), os.Args[2], os.Args[3], os.Args[4:])
	default:
		err = run()
	}

	//nolint:errorlint // Only `node` returns one unwrapped, to pass its status on.
	if exit, ok := err.(*exec.ExitError); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

type program struct {
	options          sandbox.Options
	platform         string
	nodes            int
	schedulerVersion string
	operatorBinary   string
}

func run() error {
	klog.LogToStderr(false)
	klog.SetOutput(io.Discard)

	self, selfErr := os.Executable()
	cache, cacheErr := tools.NewCache(os.Stderr)
	if err := errors.Join(selfErr, cacheErr); err != nil {
		return err
	}

	p := &program{options: sandbox.Options{Program: self, Progress: os.Stderr}}
	dir := ""
	root := &cobra.Command{
		Use: "sandbox", Short: "Run the operator on a real cluster on this machine", Version: version.Version,
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			absolute, err := filepath.Abs(dir)
			p.options.Dir = host.Dir(absolute)
			return err
		},
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().StringVar(&dir, "dir", filepath.Join(cache.Dir, "sandbox"), "The sandbox's folder")

	up := &cobra.Command{
		Use:   "up",
		Short: "Start a cluster and install the operator",
		Args:  cobra.NoArgs,
		RunE:  p.up,
	}
	up.Flags().IntVar(&p.nodes, "nodes", 3, "Control-plane nodes; 0 starts the control plane alone")
	up.Flags().StringVar(&p.platform, "platform", "openshift", "The kind of cluster: openshift or kubeadm")
	upgrade := &cobra.Command{
		Use:   "upgrade",
		Short: "Apply a new release as the cluster version operator would, or run `kubeadm upgrade` on each node",
		Args:  cobra.NoArgs,
		RunE:  p.opened(p.upgrade),
	}

	builtOperator := filepath.Join(filepath.Dir(self), openshift.OperatorProgram)
	for _, command := range []*cobra.Command{up, upgrade} {
		command.Flags().StringVar(&p.schedulerVersion, "scheduler-version", tools.KubernetesVersion,
			"The Kubernetes version of the scheduler")
		command.Flags().StringVar(&p.operatorBinary, "operator-binary", builtOperator, "The operator to run")
	}

	if err := upgrade.MarkFlagRequired("scheduler-version"); err != nil {
		return err
	}

	root.AddCommand(up, upgrade,
		&cobra.Command{Use: "kubeconfig", Short: "Print the path of an administrator's kubeconfig", Args: cobra.NoArgs,
			RunE: p.opened(func(_ context.Context, s *sandbox.Sandbox, _ []string) error {
				fmt.Println(s.Kubeconfig())
				return nil
			})},
		&cobra.Command{Use: "node NAME -- COMMAND...", Short: "Run a command on a node", Args: cobra.MinimumNArgs(2),
			RunE: p.opened(func(ctx context.Context, s *sandbox.Sandbox, args []string) error {
				command := s.Command(ctx, args[0], args[1:]...)
				command.Stdin = os.Stdin
				command.Stdout = os.Stdout
				command.Stderr = os.Stderr
				return command.Run()
			})},
		&cobra.Command{Use: "down", Short: "Remove the sandbox", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return sandbox.Down(p.options) }})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return root.ExecuteContext(ctx)
}

func (p *program) opened(
	do func(context.Context, *sandbox.Sandbox, []string) error,
) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		s, err := sandbox.Open(command.Context(), p.options)
		if err != nil {
			return err
		}
		return do(command.Context(), s, args)
	}
}

func (p *program) upgrade(ctx context.Context, s *sandbox.Sandbox, _ []string) error {
	if len(s.Nodes()) == 0 {
		return errors.New("this sandbox has no nodes, so no operator runs on it")
	}
	if s.IsKubeadm() {
		if err := s.InstallChart(ctx, p.operatorBinary); err != nil {
			return err
		}
		return s.UpgradeWithKubeadm(ctx, p.schedulerVersion)
	}
	release, err := s.NewRelease(ctx, p.operatorBinary, p.schedulerVersion)
	if err != nil {
		return err
	}
	return s.ApplyRelease(ctx, release)
}
