package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

// statusLimit is how long the kubelet gets to say why a twin has fallen silent.
const statusLimit = 10 * time.Second

// TaskRunner is the twin.Runner that gives each Task a pod, with no credentials and no part in the node's network.
type TaskRunner struct {
	PodRunner
	Config *rest.Config
	// IdleNodes holds the nodes that run no Task. Each takes one at a time.
	IdleNodes chan string
}

// Run leaves nothing behind.
func (r TaskRunner) Run(ctx context.Context, task twin.Task, progress twin.Progress) (twin.Result, error) {
	if err := inpod.CheckWeight(task.Cluster.Weight(), inpod.MaxWeight); err != nil {
		return twin.Result{}, err
	}
	select {
	case r.Node = <-r.IdleNodes:
		defer func() { r.IdleNodes <- r.Node }()
	case <-ctx.Done():
		return twin.Result{}, ctx.Err()
	}

	name, labels := newRun(r.Layout, CommandLine)
	defer cleanUp(ctx, r.Client, r.Layout, name)
	process, err := r.start(ctx, name, labels, task.Scheduler)
	if err != nil {
		return twin.Result{}, explainStop(err)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		if _, err := process.awaitEnd(ctx, inpod.TwinContainer); err != nil {
			stop(explainStop(err))
		}
	}()

	result, err := r.exchangeTask(ctx, name, task, progress)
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

// start returns once the twin's container runs.
func (r TaskRunner) start(
	ctx context.Context, name string, labels map[string]string, scheduler twin.Scheduler,
) (*podProcess, error) {
	parts, err := inpod.ForTask(r.Layout, r.OperatorImage, scheduler)
	if err != nil {
		return nil, err
	}
	owner, err := r.createConfigMap(ctx, name, labels, nil)
	if err != nil {
		return nil, err
	}
	pod := r.newPod(name, labels)
	pod.Spec.HostNetwork = false
	if err := r.addTwin(ctx, pod, parts, owner); err != nil {
		return nil, err
	}
	process, err := r.create(ctx, pod)
	if err != nil {
		return nil, err
	}

	isRunning := func(ctx context.Context) (bool, error) {
		statuses, err := process.containers(ctx)
		if err != nil {
			return false, err
		}
		return statuses[inpod.TwinContainer].State.Running != nil, failureOf(statuses, inpod.TwinContainer)
	}
	return process, wait.PollUntilContextTimeout(ctx, probe.PollInterval, pullLimit, false, isRunning)
}

func (r TaskRunner) exchangeTask(
	ctx context.Context, pod string, task twin.Task, progress twin.Progress,
) (twin.Result, error) {
	options := &corev1.PodAttachOptions{Container: inpod.TwinContainer, Stdin: true, Stdout: true}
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
	go func() { toTwin.CloseWithError(inpod.Send(toTwin, task)) }()
	go func() {
		streams := remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout}
		stdout.CloseWithError(attachment.StreamWithContext(ctx, streams))
	}()
	return inpod.Receive(fromTwin, progress)
}

// explainStop tells a scheduler that refuses its settings from an error of the twin.
func explainStop(err error) error {
	var stopped *stopError
	switch {
	case strings.Contains(err.Error(), "DeadlineExceeded"):
		return fmt.Errorf("a twin may run on a control-plane node for only %s; use --scheduler-binary", lifetime)
	case !errors.As(err, &stopped):
		return err
	case stopped.container == inpod.CandidateContainer:
		return &twin.ExitError{Line: stopped.line}
	}
	return fmt.Errorf("the twin stopped: %s", stopped.line)
}
