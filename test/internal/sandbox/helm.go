package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/charts"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
)

// InstallChart installs or upgrades the operator with Helm, and returns when it has reported on the schedulers.
func (s *Sandbox) InstallChart(ctx context.Context, operatorBinary string) error {
	if err := s.ApplyChart(ctx, operatorBinary); err != nil {
		return err
	}
	return await(ctx, "the operator", 5*time.Minute, func(ctx context.Context) error {
		return errors.Join(s.operatorHasReported(ctx), s.agentsHaveReported(ctx))
	})
}

// ApplyChart waits for the operator's pod, but not for a healthy status. Its flags for Helm come after the manual's.
func (s *Sandbox) ApplyChart(ctx context.Context, operatorBinary string, flags ...string) error {
	return s.ApplyChartOf(ctx, charts.Files, operatorBinary, flags...)
}

// ApplyChartOf is ApplyChart for the folder charts of any commit.
func (s *Sandbox) ApplyChartOf(ctx context.Context, files fs.FS, operatorBinary string, flags ...string) error {
	helm, helmErr := s.Tools.Helm(ctx)
	image, imageErr := s.OperatorImage(ctx, operatorBinary)
	if err := errors.Join(helmErr, imageErr); err != nil {
		return err
	}
	s.record.Releases++
	version := fmt.Sprintf("0.%d.0-sandbox", s.record.Releases)
	chart := release.Chart{Helm: helm, Version: version, Image: image, Files: files}
	archive, err := chart.Package(ctx, string(s.Dir))
	if err := errors.Join(err, s.save()); err != nil {
		return err
	}

	s.say("helm upgrade --install %s", kubeadm.Operator)
	install := exec.CommandContext(ctx, helm, "upgrade", "--install", kubeadm.Operator, archive,
		"--namespace=kube-system", "--wait", "--kubeconfig="+s.Kubeconfig())
	install.Args = append(install.Args, flags...)
	install.Env = append(os.Environ(), "KUBECACHEDIR="+s.Dir.Path("client-cache"))
	if _, err := output(install); err != nil {
		return fmt.Errorf("helm: %w", err)
	}
	return nil
}

func (s *Sandbox) agentsHaveReported(ctx context.Context) error {
	reports, err := s.Kube.CoreV1().ConfigMaps(kubeadm.Operator).Get(ctx, report.ConfigMap, metav1.GetOptions{})
	if err == nil && len(reports.Data) < s.record.Nodes {
		err = fmt.Errorf("%d agents have reported", len(reports.Data))
	}
	return err
}

func (s *Sandbox) operatorHasReported(ctx context.Context) error {
	stored, err := s.Kube.CoreV1().ConfigMaps(kubeadm.Operator).Get(ctx, kubeadm.StatusConfigMap, metav1.GetOptions{})
	if err != nil {
		return err
	}
	status := kubeadm.StatusIn(stored)
	if status.Available.Reason != rollout.AsExpected || status.Progressing.True {
		return fmt.Errorf("it says: %s %s", status.Available.Message, status.Progressing.Message)
	}
	return nil
}
