package inpod

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// Host is the twin.Host whose schedulers run in a pod on a control-plane node, one at a time.
// It starts one pod for each image when that is first needed, and keeps it until Close.
type Host struct {
	run.Cluster
	Config *rest.Config
	Node   string

	mutex sync.Mutex
	pods  map[string]*hostPod
	// sent is the last cluster that was encoded, and objects is its encoding.
	sent    *snapshot.Snapshot
	objects []byte
}

// Close deletes the pods.
func (h *Host) Close(ctx context.Context) {
	for _, pod := range h.pods {
		pod.close(ctx)
	}
}

// Run waits for any other Task to end first.
func (h *Host) Run(ctx context.Context, task twin.Task, progress twin.Progress) (twin.Result, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	pod, work, err := h.prepare(ctx, task)
	if err != nil {
		return twin.Result{}, err
	}

	whileRunning, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		wait.UntilWithContext(whileRunning, func(context.Context) {
			var done int
			if pod.client.Call("Service.Progress", struct{}{}, &done) == nil && done > 0 && progress != nil {
				progress(done, len(task.Replay))
			}
		}, 300*time.Millisecond)
	})
	reply, err := pod.call(ctx, "Run", work)
	stop()
	if err != nil {
		return twin.Result{}, err
	}
	following.Wait()
	if len(task.Replay) > 0 {
		progress(len(task.Replay), len(task.Replay))
	}
	return reply.Result, nil
}

// Open keeps all other work waiting until the Twin is closed.
func (h *Host) Open(ctx context.Context, cluster *snapshot.Snapshot, scheduler twin.Scheduler) (twin.Twin, error) {
	h.mutex.Lock()
	pod, work, err := h.prepare(ctx, twin.Task{Cluster: cluster, Scheduler: scheduler})
	if err == nil {
		_, err = pod.call(ctx, "Open", work)
	}
	if err != nil {
		h.mutex.Unlock()
		return nil, err
	}
	return remoteTwin{pod, &h.mutex}, nil
}

type remoteTwin struct {
	pod  *hostPod
	turn *sync.Mutex
}

func (t remoteTwin) Apply(ctx context.Context, change twin.Change) (twin.Effect, error) {
	reply, err := t.pod.call(ctx, "Apply", change)
	return reply.Effect, err
}

func (t remoteTwin) Close() { t.turn.Unlock() }

func (h *Host) prepare(ctx context.Context, task twin.Task) (*hostPod, Work, error) {
	work := Work{Task: task, Weight: task.Cluster.Weight(), Served: task.Cluster.Served}
	if err := checkWeight(work.Weight, MaxWeight); err != nil {
		return nil, work, err
	}
	if h.sent != task.Cluster {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if err := errors.Join(task.Cluster.WriteStream(packer), packer.Close()); err != nil {
			return nil, work, err
		}
		h.sent = task.Cluster
		h.objects = packed.Bytes()
	}
	work.Objects = h.objects

	scheduler := task.Scheduler
	key := fmt.Sprintf("%q", append([]string{scheduler.Image, scheduler.FilesCopy}, scheduler.Command...))
	if h.pods == nil {
		h.pods = map[string]*hostPod{}
	}
	if h.pods[key] == nil {
		pod, err := startHostPod(ctx, h, scheduler)
		if err != nil {
			return nil, work, err
		}
		h.pods[key] = pod
	}
	return h.pods[key], work, nil
}

func (p *hostPod) call(ctx context.Context, method string, argument any) (Reply, error) {
	var reply Reply
	call := p.client.Go("Service."+method, argument, &reply, nil)
	select {
	case <-ctx.Done():
		return Reply{}, context.Cause(ctx)
	case <-call.Done:
	}

	_, isServicesError := errors.AsType[rpc.ServerError](call.Error)
	switch {
	case call.Error != nil && !isServicesError:
		return Reply{}, p.explainSilence(ctx, call.Error)
	case reply.Exit != nil:
		return Reply{}, reply.Exit
	}
	return reply, call.Error
}
