package rehearsal

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// BinderTimeout has a canary answered well within answerLimit.
const BinderTimeout = 2 * time.Second

// WithOwnBinder names a binder that the scheduler cannot pass over, so that a bound canary has gone through it.
func WithOwnBinder(config settingsv1.Configuration, port int, dir string) settingsv1.Configuration {
	own := binderconfig.Extender(port, dir)
	own.Ignorable = false
	config = binderconfig.Without(config)
	config.Extenders = append(config.Extenders, own)
	return config
}

// isBindingError reports whether a scheduler's message is about the last step, which the API server has a say in.
func isBindingError(message string) bool {
	return strings.Contains(message, `running Bind plugin "DefaultBinder"`) ||
		strings.Contains(message, binderconfig.Verb)
}

// privatePort is below the node ports and the ephemeral ports. A collision is a transient error.
func privatePort() int { return 20000 + rand.IntN(2000) }

// addBinder gives the pod's scheduler a sidecar, which the kubelet starts first.
func addBinder(ctx context.Context, group run.Group, pod *corev1.Pod, port int, owner *corev1.ConfigMap) error {
	keys, err := binder.NewKeys()
	if err != nil {
		return err
	}
	secret := pod.Name + "-" + binder.Command
	if err := group.CreateSecret(ctx, secret, keys, owner); err != nil {
		return err
	}

	scheduler := &pod.Spec.Containers[0]
	run.Mount(pod, scheduler, path.Join(check.ResourceDir, binderconfig.KeysSubdir), run.SecretFiles(secret))
	listens := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Host: loopback, Port: intstr.FromInt(port)}}
	sidecar := group.Subcommand(binder.Command, check.ResourceDir, "--retry-for="+BinderTimeout.String())
	sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	sidecar.StartupProbe = &corev1.Probe{ProbeHandler: listens, PeriodSeconds: 1, FailureThreshold: 60}
	sidecar.VolumeMounts = slices.Clone(scheduler.VolumeMounts)
	pod.Spec.InitContainers = []corev1.Container{sidecar}
	return nil
}

// binderError is never a StoppedError, because the sidecar's program is not the candidate's.
func binderError(status corev1.ContainerStatus) error {
	if ended := status.LastTerminationState.Terminated; ended != nil {
		return fmt.Errorf("the rehearsal's binder stopped: %s", observation.ErrorLine(ended.Message, ended.ExitCode))
	}
	_, err := run.StateOf(status)
	if _, hasStopped := run.AsStopped(err); hasStopped {
		return nil // It is restarted, and then has a last state.
	}
	return err
}
