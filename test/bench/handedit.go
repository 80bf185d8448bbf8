package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// handEdits times what an administrator does without the operator: edit a manifest, wait for Ready, go to the next.
func (b *bench) handEdits(ctx context.Context) error {
	for run := range b.runs {
		if err := rest(ctx, 15*time.Second); err != nil {
			return err
		}
		begun := time.Now()
		for _, node := range b.Nodes() {
			if err := b.editByHand(ctx, node, fmt.Sprint(6+run, "s")); err != nil {
				return fmt.Errorf("the edit on %s: %w", node, err)
			}
		}
		b.results.add("kubeadm: three manifests edited by hand, s", time.Since(begun).Seconds())
	}
	return nil
}

func (b *bench) editByHand(ctx context.Context, node, value string) error {
	const flag = "log-flush-frequency"
	edit := fmt.Sprintf(`/--%[1]s/d; s/- --leader-elect=true/&\n    - --%[1]s=%[2]s/`, flag, value)
	if _, err := b.Exec(ctx, node, "sed", "-i", edit, kubeadm.Manifest); err != nil {
		return err
	}

	mirrors := b.Kube.CoreV1().Pods(metav1.NamespaceSystem)
	isReady := func(ctx context.Context) (bool, error) {
		pod, err := mirrors.Get(ctx, b.Layout().MirrorPod(node), metav1.GetOptions{})
		return err == nil && overlay.Flag(pod, flag) == value && observation.PodReady(pod), nil
	}
	return wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, 5*time.Minute, false, isReady)
}
