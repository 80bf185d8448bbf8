package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
)

const maxNodes = 9

func (p *program) up(command *cobra.Command, _ []string) error {
	ctx := command.Context()
	if p.nodes < 0 || p.nodes > maxNodes {
		return fmt.Errorf("--nodes must be from 0 to %d", maxNodes)
	}
	isKubeadm := p.platform == kubeadm.Layout().Name
	switch {
	case !isKubeadm && p.platform != openshift.Layout().Name:
		return fmt.Errorf("--platform must be openshift or kubeadm, but is %q", p.platform)
	case isKubeadm && p.nodes == 0:
		return errors.New("kubeadm runs the control plane on nodes, so --nodes must be at least 1")
	}
	if host.Running(p.options.Dir) {
		return errors.New("a sandbox is already running; `sandbox down` removes it")
	}
	if p.nodes > 0 {
		missing := sandbox.Missing(ctx, p.options.Program)
		if missing != "" && isKubeadm {
			return fmt.Errorf("kubeadm runs the control plane on nodes, which need %s", missing)
		} else if missing != "" {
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
	install := p.install
	if isKubeadm {
		install = p.installOnKubeadm
	}
	if err := install(ctx); err != nil {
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

func (p *program) installOnKubeadm(ctx context.Context) error {
	cluster := sandbox.Cluster{Kubeadm: true, Nodes: p.nodes, Kubernetes: p.schedulerVersion}
	s, err := sandbox.Start(ctx, p.options, cluster)
	if err != nil {
		return err
	}
	kubectl, kubectlErr := s.Tools.Kubectl(ctx)
	helm, helmErr := s.Tools.Helm(ctx)
	if err := errors.Join(kubectlErr, helmErr, s.InstallChart(ctx, p.operatorBinary)); err != nil {
		return err
	}

	fmt.Printf(`
The operator is installed, and has changed no scheduler.

To use the cluster:
  export KUBECONFIG=%s
  export PATH=%s:%s:%s:$PATH

Three things to try:
  kubectl scheduler status
  echo '{apiVersion: %s, kind: SchedulerSettings,
    metadata: {name: cluster}, spec: {preset: HighNodeUtilization}}' | kubectl scheduler apply -f -
  kubectl scheduler undo

To remove it:
  sandbox down
`, s.Kubeconfig(), filepath.Dir(s.Program), filepath.Dir(kubectl), filepath.Dir(helm), settingsv1.APIVersion)
	return nil
}
