package rehearsal

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
)

// ReadFileCommand is the subcommand of the operator's program that ReadFile runs.
const ReadFileCommand = "read-file"

// ReadConfiguration returns what a scheduler's pod on the runner's node runs, by the file that its --config names.
// Without that flag it is bundle.NoSettings.
func (r PodRunner) ReadConfiguration(ctx context.Context, owner Owner, pod *corev1.Pod) (bundle.Bundle, error) {
	path := overlay.Flag(pod, "config")
	if path == "" {
		return bundle.NoSettings(), nil
	}
	file, err := r.ReadFile(ctx, owner, pod, path)
	if err != nil {
		return nil, err
	}
	configuration, err := bundle.OfNodeFile(r.Layout, file)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s on node %s: %w", path, r.Node, err)
	}
	return configuration, nil
}

// ReadFile returns a file as a base's scheduler sees it, from a pod with the same mounts on the runner's node.
func (r PodRunner) ReadFile(ctx context.Context, owner Owner, base *corev1.Pod, path string) ([]byte, error) {
	name, labels := newRun(r.Layout, owner)
	defer cleanUp(ctx, r.Client, r.Layout, name)

	reader := corev1.Container{
		Name:                     ReadFileCommand,
		Image:                    r.OperatorImage,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		Command:                  []string{r.Layout.Operator.Program, ReadFileCommand, "--", bundle.Literal(path)},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          probe.Confined(),
	}
	for _, mount := range base.Spec.Containers[0].VolumeMounts {
		mount.ReadOnly = true
		reader.VolumeMounts = append(reader.VolumeMounts, mount)
	}

	pod := r.newPod(name, labels, reader)
	pod.Spec.Volumes = base.Spec.Volumes
	process, err := r.create(ctx, pod)
	if err != nil {
		return nil, err
	}

	failure, err := process.complete(ctx)
	if err != nil {
		return nil, err
	} else if failure != "" {
		return nil, fmt.Errorf("cannot read %s on node %s: %s", path, r.Node, failure)
	}
	return r.Client.CoreV1().Pods(r.Layout.Namespace).GetLogs(name, &corev1.PodLogOptions{}).DoRaw(ctx)
}
