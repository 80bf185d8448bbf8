package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// PollInterval is how often pods are read while an answer is awaited.
	PollInterval = 200 * time.Millisecond
	// PullLimit bounds the wait for a container to start. Exceeding it is never the program's fault.
	PullLimit = 5 * time.Minute
	// kubeletLimit is how long a kubelet may take to notice a pod before its node is given up on.
	kubeletLimit = 20 * time.Second
)

// ErrTooLong says that the kubelet has killed a pod for exceeding its Lifetime.
var ErrTooLong = errors.New("the rehearsal's pod has run for too long")

// Pod is a Group's pod, once it has been created.
type Pod struct {
	Group
	node    string
	created time.Time
}

// Statuses are a pod's container statuses, by name. There are none until the kubelet has reported.
type Statuses map[string]corev1.ContainerStatus

// FirstError returns the first error that StateOf gives for the named containers.
func (s Statuses) FirstError(containers ...string) error {
	for _, name := range containers {
		if _, err := StateOf(s[name]); err != nil {
			return err
		}
	}
	return nil
}

// HasSucceeded reports whether a container has ended with the exit status 0.
func (s Statuses) HasSucceeded(container string) bool {
	ended := s[container].State.Terminated
	return ended != nil && ended.ExitCode == 0
}

// Report decodes the JSON termination message of a container, which must have succeeded.
func Report[T any](statuses Statuses, container string) (report T, _ error) {
	if err := json.Unmarshal([]byte(statuses[container].State.Terminated.Message), &report); err != nil {
		return report, fmt.Errorf("the report of the container %s cannot be read: %w", container, err)
	}
	return report, nil
}

// Statuses reads the pod's container statuses. It returns an error if the pod or its node can no longer run it.
func (p *Pod) Statuses(ctx context.Context) (Statuses, error) {
	pod, err := p.Client.CoreV1().Pods(p.Layout.Namespace).Get(ctx, p.Name, metav1.GetOptions{})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the rehearsal's pod: %w", err)
	case !slices.Contains(p.ReadyNodes(), p.node):
		return nil, fmt.Errorf("the node %s is not ready", p.node)
	case pod.DeletionTimestamp != nil:
		return nil, errors.New("something deleted the rehearsal's pod")
	case pod.Status.Reason == "DeadlineExceeded":
		return nil, ErrTooLong
	case pod.Status.Reason != "":
		return nil, fmt.Errorf("the node %s ended the rehearsal's pod (%s): %s",
			p.node, pod.Status.Reason, pod.Status.Message)
	case len(pod.Status.ContainerStatuses) == 0 && time.Since(p.created) > kubeletLimit:
		return nil, fmt.Errorf("the kubelet on %s does not start the rehearsal's pod", p.node)
	}

	statuses := Statuses{}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		statuses[status.Name] = status
	}
	return statuses, nil
}

// Await polls the statuses until isDone returns true or an error, and returns the last that it read.
func (p *Pod) Await(ctx context.Context, isDone func(Statuses) (bool, error)) (statuses Statuses, _ error) {
	err := wait.PollUntilContextCancel(ctx, PollInterval, true, func(ctx context.Context) (_ bool, err error) {
		if statuses, err = p.Statuses(ctx); err != nil {
			return false, err
		}
		return isDone(statuses)
	})
	return statuses, err
}

func (p *Pod) awaitSuccess(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, PullLimit)
	defer cancel()

	_, err := p.Await(ctx, func(statuses Statuses) (bool, error) {
		unfinished := slices.DeleteFunc(slices.Sorted(maps.Keys(statuses)), statuses.HasSucceeded)
		return len(statuses) > 0 && len(unfinished) == 0, statuses.FirstError(unfinished...)
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("the image did not run on %s in time: %w", p.node, err)
	}
	return err
}

// Output returns the first 2 MiB that a container has printed.
func (p *Pod) Output(ctx context.Context, container string) (string, error) {
	options := &corev1.PodLogOptions{Container: container, LimitBytes: new(int64(2 << 20))}
	text, err := p.Client.CoreV1().Pods(p.Layout.Namespace).GetLogs(p.Name, options).DoRaw(ctx)
	if err != nil {
		return "", fmt.Errorf("cannot read a pod's log from the kubelet on %s: %w", p.node, err)
	}
	return string(text), nil
}
