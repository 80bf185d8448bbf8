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

// arrivalLimit is how long a scheduler may take to call its twin, from when it is needed.
const arrivalLimit = 45 * time.Second

// Endpoint is a scheduler's container, and the twin that it calls.
type Endpoint struct {
	Container string         `json:"container"`
	Scheduler twin.Scheduler `json:"scheduler"`
	Access    api.Access     `json:"access"`
}

// containerRunner is the twin.Runner for the one Task of a scheduler that the kubelet starts.
type containerRunner struct {
	Endpoint
	server *api.Server
}

// listen comes before any other work: a scheduler that finds nobody backs off, while one that is held does not.
func listen(ctx context.Context, endpoints []Endpoint) (hosts []containerRunner, err error) {
	for _, endpoint := range endpoints {
		server, err := api.Listen(ctx, endpoint.Access)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, server.Close)
		hosts = append(hosts, containerRunner{endpoint, server})
	}
	if len(hosts) == 0 {
		return nil, errors.New("the request names no scheduler")
	}
	return hosts, nil
}

func (h containerRunner) side() harm.Side { return harm.Side{Scheduler: h.Scheduler, Runner: h} }

func (h containerRunner) Run(ctx context.Context, task twin.Task, progress twin.Progress) (twin.Result, error) {
	select {
	case <-h.server.Called():
		return twin.Perform(ctx, h.server, task, progress)
	case <-time.After(arrivalLimit):
		return twin.Result{}, fmt.Errorf("the scheduler in the container %s has not started", h.Container)
	case <-ctx.Done():
		return twin.Result{}, ctx.Err()
	}
}
