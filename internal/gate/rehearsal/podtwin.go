package rehearsal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

// addTwin puts a twin's containers around those of a pod, and its files in a secret that goes with the config map.
func (r PodRunner) addTwin(ctx context.Context, pod *corev1.Pod, parts inpod.Parts, owner *corev1.ConfigMap) error {
	if err := r.createSecret(ctx, pod.Name, parts.Files, owner); err != nil {
		return err
	}

	for i := range parts.Schedulers {
		r.mountFiles(pod, &parts.Schedulers[i], parts.FilesCopies[i])
	}

	const volume = "twin"
	equip := func(containers ...corev1.Container) []corev1.Container {
		for i := range containers {
			files := corev1.VolumeMount{Name: volume, MountPath: inpod.Dir, ReadOnly: true}
			containers[i].VolumeMounts = append(slices.Clip(containers[i].VolumeMounts), files)
			containers[i].SecurityContext = probe.Confined()
		}
		return containers
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: volume, VolumeSource: secretFiles(pod.Name)})
	pod.Spec.Containers = slices.Concat(equip(parts.Twin), pod.Spec.Containers, equip(parts.Schedulers...))
	return nil
}

func (p *podProcess) TwinReport(ctx context.Context) (harm.Report, error) {
	return awaitReport[harm.Report](ctx, p, inpod.TwinContainer)
}

// awaitReport waits for a container of the operator's program to end, and reads its termination message.
func awaitReport[Report harm.Report | reach.Report](
	ctx context.Context, p *podProcess, container string,
) (report Report, err error) {
	message, err := p.awaitEnd(ctx, container)
	if err != nil {
		return report, err
	}
	if err := json.Unmarshal([]byte(message), &report); err != nil {
		return report, fmt.Errorf("the report of the container %s cannot be read: %w", container, err)
	}
	return report, nil
}

// awaitEnd returns the message of a container that has succeeded. It gives up if a twin's candidate stops first.
func (p *podProcess) awaitEnd(ctx context.Context, container string) (message string, _ error) {
	err := wait.PollUntilContextCancel(ctx, probe.PollInterval, true, func(ctx context.Context) (bool, error) {
		statuses, err := p.containers(ctx)
		if err != nil {
			return false, err
		}
		ended := statuses[container].State.Terminated
		if ended != nil && ended.ExitCode == 0 {
			message = ended.Message
			return true, nil
		}
		hasFailed := ended != nil
		lacksRunningScheduler := statuses[inpod.RunningContainer].State.Running == nil
		if hasFailed && lacksRunningScheduler {
			// The running configuration's scheduler matters only to a twin that has waited for it in vain.
			return false, errors.Join(failureOf(statuses, container), failureOf(statuses, inpod.RunningContainer))
		}
		return false, failureOf(statuses, container, inpod.CandidateContainer)
	})
	return message, err
}

// stopError is a container that has stopped by itself, or cannot start.
type stopError struct{ container, line string }

func (e *stopError) Error() string { return "the container " + e.container + " stopped: " + e.line }

func failureOf(statuses map[string]corev1.ContainerStatus, containers ...string) error {
	for _, name := range containers {
		state, err := containerState(statuses[name])
		if err != nil {
			return err
		}
		if state.Exit != "" {
			return &stopError{name, state.Exit}
		}
	}
	return nil
}
