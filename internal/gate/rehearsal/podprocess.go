package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// kubeletLimit is how long a kubelet may take to notice a pod before its node is given up on.
const kubeletLimit = 20 * time.Second

type podProcess struct {
	PodRunner
	name    string
	created time.Time
}

// Stop has nothing to do: the pod carries the rehearsal's labels and goes with its canaries.
func (p *podProcess) Stop() {}

func (p *podProcess) State(ctx context.Context) (State, error) {
	statuses, err := p.containers(ctx)
	if err != nil || len(statuses) == 0 {
		return State{}, err
	}
	if err := binderError(statuses[binder.Command]); err != nil {
		return State{}, err
	}
	return containerState(statuses[schedulerContainer])
}

func (p *podProcess) FirstOutput(ctx context.Context) (string, error) {
	return p.firstOutput(ctx, schedulerContainer)
}

func (p *podProcess) firstOutput(ctx context.Context, container string) (string, error) {
	options := &corev1.PodLogOptions{Container: container, LimitBytes: new(int64(1 << 20))}
	text, err := p.Client.CoreV1().Pods(p.Layout.Namespace).GetLogs(p.name, options).DoRaw(ctx)
	if err != nil {
		return "", fmt.Errorf("cannot read a pod's log from the kubelet on %s: %w", p.Node, err)
	}
	return string(text), nil
}

// containers is empty until the kubelet has reported.
func (p *podProcess) containers(ctx context.Context) (map[string]corev1.ContainerStatus, error) {
	pod, err := p.Client.CoreV1().Pods(p.Layout.Namespace).Get(ctx, p.name, metav1.GetOptions{})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the rehearsal's pod: %w", err)
	case !slices.Contains(p.ReadyNodes(), p.Node):
		return nil, fmt.Errorf("the node %s is not ready", p.Node)
	case pod.DeletionTimestamp != nil:
		return nil, errors.New("something deleted the rehearsal's pod")
	case pod.Status.Reason != "":
		return nil, fmt.Errorf("the node %s ended the rehearsal's pod (%s): %s",
			p.Node, pod.Status.Reason, pod.Status.Message)
	case len(pod.Status.ContainerStatuses) == 0 && time.Since(p.created) > kubeletLimit:
		return nil, fmt.Errorf("the kubelet on %s does not start the rehearsal's pod", p.Node)
	}

	statuses := map[string]corev1.ContainerStatus{}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		statuses[status.Name] = status
	}
	return statuses, nil
}

// unusableImage matches a registry's definite answer, as opposed to its absence.
// With mirrors, one message holds several registries' answers, and any absence makes it indefinite.
var (
	unusableImage = regexp.MustCompile(`manifest unknown|name unknown|: not found|no match for platform|` +
		`no image found in (manifest list|image index)|SignatureValidationFailed|Source image rejected`)
	registryAbsent = regexp.MustCompile(
		`(?i)timeout|deadline exceeded|dial tcp|connection re|\b50[0234] |too ?many ?requests|RegistryUnavailable`)
)

var errPull = errors.New("cannot be pulled")

func containerState(status corev1.ContainerStatus) (State, error) {
	if ended := status.State.Terminated; ended != nil {
		killed := slices.Contains([]int32{137, 143}, ended.ExitCode)
		if killed || observation.Interrupted(ended) {
			return State{}, fmt.Errorf("the rehearsal's container %s was killed (%s), with %s",
				status.Name, ended.Reason, observation.ErrorLine(ended.Message, ended.ExitCode))
		}
		if ended.Reason == "StartError" && !noSuchProgram.MatchString(ended.Message) {
			detail := finding.Clip(ended.Message, 600)
			return State{}, fmt.Errorf("the rehearsal's container cannot be started: %s", detail)
		}
		return State{Exit: observation.ErrorLine(ended.Message, ended.ExitCode)}, nil
	}

	waiting := status.State.Waiting
	if waiting == nil {
		return State{Running: true, Ready: status.Ready}, nil
	}

	detail := finding.Clip(waiting.Message, 600)
	if observation.IsPullFailure(waiting.Reason) {
		printed := waiting.Reason + ": " + waiting.Message
		if unusableImage.MatchString(printed) && !registryAbsent.MatchString(printed) {
			return State{Exit: "the image does not exist, or is not one that this node may run: " + detail}, nil
		}
		return State{}, fmt.Errorf("the image %s %w: %s", status.Image, errPull, cmp.Or(detail, waiting.Reason))
	}

	switch waiting.Reason {
	case "InvalidImageName":
		return State{Exit: detail}, nil
	case "CreateContainerError", "RunContainerError":
		if noSuchProgram.MatchString(waiting.Message) {
			return State{Exit: detail}, nil
		}
		return State{}, fmt.Errorf("the rehearsal's container cannot be created: %s", detail)
	}
	return State{}, nil
}

var noSuchProgram = regexp.MustCompile(`executable file|exec format error|exec: "`)
