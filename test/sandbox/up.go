package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/tools"
)

const maxNodes = 9

func (p *program) up(command *cobra.Command, _ []string) error {
	ctx := command.Context()
	if p.nodes < 0 || p.nodes > maxNodes {
		return fmt.Errorf("--nodes must be from 0 to %d", maxNodes)
	}
	if host.Running(p.options.Dir) {
		return errors.New("a sandbox is already running; `sandbox down` removes it")
	}
	if p.nodes > 0 {
		missing := sandbox.Missing(ctx, p.options.Program)
		if missing != "" {
			fmt.Fprintf(os.Stderr,
				"Nodes need %s.\nStarting the control plane alone, with no operator and no scheduler.\n", missing)
			p.nodes = 0
		}
	}

	var err error
	p.operatorBinary, err = filepath.Abs(p.operatorBinary)
	if err != nil {
		return err
	}

	_, err = os.Stat(p.operatorBinary)
	if err != nil && p.nodes > 0 {
		return fmt.Errorf("there is no operator to run; `make build` writes it: %w", err)
	}

	// What a crash or a reboot left.
	if err := sandbox.Down(p.options); err != nil {
		return err
	}
	if err := p.install(ctx); err != nil {
		return errors.Join(err, sandbox.Down(p.options))
	}
	return nil
}

func (p *program) install(ctx context.Context) error {
	s, err := sandbox.Start(ctx, p.options, sandbox.Cluster{Nodes: p.nodes, Kubernetes: tools.KubernetesVersion})
	if err != nil {
		return err
	}

	oc, err := s.Tools.OC(ctx)
	if err != nil {
		return err
	}

	environment := fmt.Sprintf("  export KUBECONFIG=%s\n  export PATH=%s:%s:$PATH\n",
		s.Kubeconfig(), filepath.Dir(s.Program), filepath.Dir(oc))
	if p.nodes == 0 {
		fmt.Printf("\nTo use the control plane:\n%s", environment)
		return nil
	}

	release, err := s.NewRelease(ctx, p.operatorBinary, p.schedulerVersion)
	if err != nil {
		return err
	}
	if err := s.Install(ctx, release); err != nil {
		return err
	}

	getOperators := exec.CommandContext(ctx, oc,
		"--kubeconfig", s.Kubeconfig(), "--cache-dir", s.Dir.Path("oc-cache"), "get", "clusteroperator")
	table, err := getOperators.CombinedOutput()
	if err != nil {
		return fmt.Errorf("oc: %s: %w", table, err)
	}

	fmt.Printf(`
%s
To use the cluster:
%s
Three things to try:
  oc patch scheduler cluster --type=merge -p '{"spec":{"profile":"HighNodeUtilization"}}'
  oc scheduler status --watch
  oc patch scheduler cluster --type=merge -p '{"spec":{"policy":{"name":"old"}}}' && oc get clusteroperator --watch

To remove it:
  sandbox down
`, table, environment)
	return nil
}
