// Package inpod runs a twin in one container of a pod, and each of its schedulers in another.
// Only the twin's container can have credentials for the cluster.
package inpod

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// arrivalLimit is how long Run waits for the scheduler's first request.
const arrivalLimit = 45 * time.Second

// Endpoint describes one scheduler's container, and how that scheduler reaches the twin.
type Endpoint struct {
	Container string         `json:"container"`
	Scheduler twin.Scheduler `json:"scheduler"`
	Access    api.Access     `json:"access"`
}

// containerRunner is a twin.Runner whose scheduler the kubelet starts in another container. It can run only one Task.
type containerRunner struct {
	Endpoint
	server *api.Server
}

// listen starts a server for each endpoint. It must come before any other work, because a scheduler backs off when its
// connection is refused, but not while its request is blocked.
func listen(ctx context.Context, endpoints []Endpoint) (runners []containerRunner, err error) {
	for _, endpoint := range endpoints {
		server, err := api.Listen(ctx, endpoint.Access)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, server.Close)
		runners = append(runners, containerRunner{endpoint, server})
	}
	if len(runners) == 0 {
		return nil, errors.New("the request names no scheduler")
	}
	return runners, nil
}

func (r containerRunner) side() harm.SchedulerUnderTest {
	return harm.SchedulerUnderTest{Scheduler: r.Scheduler, Runner: r}
}

func (r containerRunner) Run(ctx context.Context, task twin.Task, progress twin.Progress) (twin.Result, error) {
	select {
	case <-r.server.Called():
		return twin.RunTask(ctx, r.server, task, progress)
	case <-time.After(arrivalLimit):
		return twin.Result{}, fmt.Errorf("the scheduler in the container %s has not started", r.Container)
	case <-ctx.Done():
		return twin.Result{}, ctx.Err()
	}
}
