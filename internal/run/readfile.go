package run

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
)

// ReadFileCommand is the subcommand of the operator's program that ReadFile runs.
const ReadFileCommand = "read-file"

// ReadConfiguration reads the file that a scheduler pod's --config names on a node, and returns it as a Bundle.
// Without that flag it returns bundle.NoSettings.
func (c Cluster) ReadConfiguration(ctx context.Context, node string, pod *corev1.Pod) (bundle.Bundle, error) {
	path := overlay.Flag(pod, "config")
	if path == "" {
		return bundle.NoSettings(), nil
	}
	file, err := c.ReadFile(ctx, node, pod, path)
	if err != nil {
		return nil, err
	}
	configuration, err := bundle.OfNodeFile(c.Layout, file)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s on node %s: %w", path, node, err)
	}
	return configuration, nil
}

// ReadFile returns a file as a base's scheduler sees it, from a pod with the same mounts on its node.
func (c Cluster) ReadFile(ctx context.Context, node string, base *corev1.Pod, path string) ([]byte, error) {
	group := c.NewGroup()
	defer group.CleanUp(ctx)

	reader := c.Subcommand(ReadFileCommand, "--", path)
	for _, mount := range base.Spec.Containers[0].VolumeMounts {
		mount.ReadOnly = true
		reader.VolumeMounts = append(reader.VolumeMounts, mount)
	}
	wanted := group.NewPod(node, reader)
	wanted.Spec.Volumes = base.Spec.Volumes

	pod, err := group.Complete(ctx, wanted)
	if stopped, hasFailed := AsStopped(err); hasFailed {
		return nil, fmt.Errorf("cannot read %s on node %s: %s", path, node, stopped.Line)
	}
	if err != nil {
		return nil, err
	}
	content, err := pod.Output(ctx, reader.Name)
	return []byte(content), err
}
