package inpod

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// statusLimit is how long Run waits for the pod's status to explain why a twin gave no result.
const statusLimit = 10 * time.Second

// Runner is a twin.Runner that runs each Task in a pod of its own, with no credentials and no host network.
type Runner struct {
	run.Cluster
	Config *rest.Config
	// IdleNodes holds the nodes that run no Task. A node runs one Task at a time.
	IdleNodes chan string
}

// Run runs a Task in a pod on an idle node, and then deletes everything that it created.
func (r Runner) Run(ctx context.Context, task twin.Task, progress twin.Progress) (twin.Result, error) {
	if err := CheckWeight(task.Cluster.Weight(), MaxWeight); err != nil {
		return twin.Result{}, err
	}
	var node string
	select {
	case node = <-r.IdleNodes:
		defer func() { r.IdleNodes <- node }()
	case <-ctx.Done():
		return twin.Result{}, ctx.Err()
	}

	group := r.NewGroup()
	defer group.CleanUp(ctx)
	pod, err := startForTask(ctx, group, node, task.Scheduler)
	if err != nil {
		return twin.Result{}, explainStop(err)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		if _, err := pod.Await(ctx, twinHasEnded); err != nil {
			stop(explainStop(err))
		}
	}()

	result, err := r.exchangeTask(ctx, group.Name, task, progress)
	if err == nil {
		return result, nil
	}
	select {
	case <-ctx.Done():
		return twin.Result{}, context.Cause(ctx)
	case <-time.After(statusLimit):
		return twin.Result{}, err
	}
}

// startForTask creates the pod for a Task, and waits until the twin's container is running.
func startForTask(ctx context.Context, group run.Group, node string, scheduler twin.Scheduler) (*run.Pod, error) {
	parts, err := forTask(group.Layout, group.OperatorImage, scheduler)
	if err != nil {
		return nil, err
	}
	owner, err := group.CreateConfigMap(ctx, nil)
	if err != nil {
		return nil, err
	}
	wanted := group.NewPod(node)
	wanted.Spec.HostNetwork = false
	if err := parts.AddTo(ctx, group, wanted, owner); err != nil {
		return nil, err
	}
	pod, err := group.Start(ctx, wanted)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, run.PullLimit)
	defer cancel()
	_, err = pod.Await(ctx, func(statuses run.Statuses) (bool, error) {
		return statuses[TwinContainer].State.Running != nil, statuses.FirstError(TwinContainer)
	})
	return pod, err
}

func (r Runner) exchangeTask(
	ctx context.Context, pod string, task twin.Task, progress twin.Progress,
) (twin.Result, error) {
	options := &corev1.PodAttachOptions{Container: TwinContainer, Stdin: true, Stdout: true}
	location := r.Client.CoreV1().RESTClient().Get().Namespace(r.Layout.Namespace).Resource("pods").Name(pod).
		SubResource("attach").VersionedParams(options, scheme.ParameterCodec).Timeout(0).URL()
	attachment, err := remotecommand.NewWebSocketExecutor(r.Config, http.MethodGet, location.String())
	if err != nil {
		return twin.Result{}, err
	}

	stdin, toTwin := io.Pipe()
	fromTwin, stdout := io.Pipe()
	defer stdin.Close()
	defer fromTwin.Close()
	go func() { toTwin.CloseWithError(Send(toTwin, task)) }()
	go func() {
		streams := remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout}
		stdout.CloseWithError(attachment.StreamWithContext(ctx, streams))
	}()
	return Receive(fromTwin, progress)
}

// explainStop rewrites the error of a pod that has stopped. An exit of the scheduler becomes a twin.ExitError,
// so that callers can tell refused settings from a failure of the twin.
func explainStop(err error) error {
	stopped, hasStopped := run.AsStopped(err)
	switch {
	case errors.Is(err, run.ErrTooLong):
		return fmt.Errorf("a twin may run on a control-plane node for only %s; use --scheduler-binary", run.Lifetime)
	case !hasStopped:
		return err
	case stopped.Container == CandidateContainer:
		return &twin.ExitError{Line: stopped.Line}
	}
	return fmt.Errorf("the twin stopped: %s", stopped.Line)
}
