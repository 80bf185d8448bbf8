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

// BinderTimeout is how long a rehearsal's binder retries. It is short, so that a canary is answered within answerLimit.
const BinderTimeout = 2 * time.Second

// WithOwnBinder points a configuration at the rehearsal's own binder.
// That extender is not ignorable, so a bound canary proves that the binder works.
func WithOwnBinder(config settingsv1.Configuration, port int, dir string) settingsv1.Configuration {
	own := binderconfig.Extender(port, dir)
	own.Ignorable = false
	config = binderconfig.Without(config)
	config.Extenders = append(config.Extenders, own)
	return config
}

// isBindingError reports whether a scheduler's message is about binding, which can also fail because of the API server.
func isBindingError(message string) bool {
	return strings.Contains(message, `running Bind plugin "DefaultBinder"`) ||
		strings.Contains(message, binderconfig.Verb)
}

// privatePort picks a random port below the node ports and the ephemeral ports. A collision is a transient error.
func privatePort() int { return 20000 + rand.IntN(2000) }

// addBinder adds the binder to the pod as a sidecar, which the kubelet starts before the scheduler.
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

// binderError returns the binder sidecar's error, if any.
// It is never a StoppedError, since the candidate is not at fault.
func binderError(status corev1.ContainerStatus) error {
	if ended := status.LastTerminationState.Terminated; ended != nil {
		return fmt.Errorf("the rehearsal's binder stopped: %s", observation.ErrorLine(ended.Message, ended.ExitCode))
	}
	_, err := run.StateOf(status)
	if _, hasStopped := run.AsStopped(err); hasStopped {
		return nil // The kubelet restarts the sidecar, and a later call reports its last state.
	}
	return err
}
