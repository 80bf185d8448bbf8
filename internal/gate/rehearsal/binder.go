package rehearsal

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// binderTimeout has a canary answered well within answerLimit.
const binderTimeout = 2 * time.Second

// withOwnBinder names a binder that the scheduler cannot pass over, so that a bound canary has gone through it.
func withOwnBinder(config settingsv1.Configuration, port int, dir string) settingsv1.Configuration {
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
func (r PodRunner) addBinder(ctx context.Context, pod *corev1.Pod, port int, owner *corev1.ConfigMap) error {
	keys, err := binder.NewKeys()
	if err != nil {
		return err
	}
	secret := pod.Name + "-" + binder.Command
	if err := r.createSecret(ctx, secret, keys, owner); err != nil {
		return err
	}

	scheduler := &pod.Spec.Containers[0]
	mount(pod, scheduler, path.Join(check.ResourceDir, binderconfig.KeysSubdir), secretFiles(secret))
	listens := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Host: loopback, Port: intstr.FromInt(port)}}
	pod.Spec.InitContainers = []corev1.Container{{
		Name:                     binder.Command,
		Image:                    r.OperatorImage,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		Command:                  []string{r.Layout.Operator.Program, binder.Command, check.ResourceDir},
		Args:                     []string{"--retry-for=" + binderTimeout.String()},
		RestartPolicy:            new(corev1.ContainerRestartPolicyAlways),
		StartupProbe:             &corev1.Probe{ProbeHandler: listens, PeriodSeconds: 1, FailureThreshold: 60},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          probe.Confined(),
		VolumeMounts:             slices.Clone(scheduler.VolumeMounts),
	}}
	return nil
}

// binderError takes the sidecar's status, which may be empty. Its program is not the candidate's.
func binderError(status corev1.ContainerStatus) error {
	if status.Name == "" {
		return nil
	}
	if ended := status.LastTerminationState.Terminated; ended != nil {
		return fmt.Errorf("the rehearsal's binder stopped: %s", observation.ErrorLine(ended.Message, ended.ExitCode))
	}
	_, err := containerState(status)
	return err
}

// serveBinder runs the binder of a local scheduler's folder in this process, until the context ends.
func serveBinder(ctx context.Context, dir string) error {
	keys, err := binder.NewKeys()
	if err != nil {
		return err
	}
	for name, content := range keys {
		if err := writePrivate(filepath.Join(dir, binderconfig.KeysSubdir, name), content); err != nil {
			return err
		}
	}

	server, err := binder.Listen(ctx, dir, binderTimeout)
	if err != nil {
		return fmt.Errorf("cannot start the rehearsal's binder: %w", err)
	}
	go func() { _ = server.Serve(ctx) }() // If it stops early, the canaries show that.
	return nil
}

func writePrivate(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}
