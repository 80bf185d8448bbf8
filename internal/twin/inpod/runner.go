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

// statusLimit is how long the kubelet gets to say why a twin has fallen silent.
const statusLimit = 10 * time.Second

// Runner is the twin.Runner that gives each Task a pod, with no credentials and no part in the node's network.
type Runner struct {
	run.Cluster
	Config *rest.Config
	// IdleNodes holds the nodes that run no Task. Each takes one at a time.
	IdleNodes chan string
}

// Run leaves nothing behind.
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

// startForTask returns once the twin's container runs.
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

// explainStop tells a scheduler that refuses its settings from an error of the twin.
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
