package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

const (
	bindingPods    = 2000
	bindingWorkers = 20
	bindingPool    = "binding"
)

// bindings takes turns with and without the binder, so that both meet the same machine.
func (b *bench) bindings(ctx context.Context) error {
	operator, err := filepath.Abs(b.operator)
	if err != nil {
		return err
	}
	err = inParallel(ctx, bindingWorkers, func(ctx context.Context, i int) error {
		worker := sandbox.Worker(fmt.Sprint(bindingPool, "-", i), bindingPool)
		_, err := b.Kube.CoreV1().Nodes().Create(ctx, worker, metav1.CreateOptions{})
		return err
	})
	if err != nil {
		return err
	}

	for range b.runs {
		for _, limit := range []struct {
			name string
			qps  float32
		}{{"default rate limit", 0}, {"no rate limit", -1}} {
			scheduler := sandbox.HostScheduler{
				Version: tools.KubernetesVersion,
				Limits:  settingsv1.ClientConnection{QPS: limit.qps},
			}
			without, withoutErr := b.timeBinding(ctx, scheduler)
			scheduler.Binder = &binder.Supervisor{Program: operator}
			with, withErr := b.timeBinding(ctx, scheduler)
			if err := errors.Join(withoutErr, withErr); err != nil {
				return err
			}

			figure := fmt.Sprintf("binding %d pods, %s: ", bindingPods, limit.name)
			b.results.add(figure+"without the binder, s", without.Seconds())
			b.results.add(figure+"with it, s", with.Seconds())
			b.results.add(figure+"its speed, %", 100*without.Seconds()/with.Seconds())
		}
	}
	return nil
}

// timeBinding has every pod wait for the scheduler, and measures from the first binding to the last.
func (b *bench) timeBinding(ctx context.Context, scheduler sandbox.HostScheduler) (_ time.Duration, err error) {
	pods := b.Kube.CoreV1().Pods(metav1.NamespaceDefault)
	start := time.Now()
	defer func() {
		err = errors.Join(err, pods.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	}()
	err = inParallel(ctx, bindingPods, func(ctx context.Context, i int) error {
		_, err := pods.Create(ctx, sandbox.WorkerPod(fmt.Sprint("pod-", i), bindingPool), metav1.CreateOptions{})
		return err
	})
	if err != nil {
		return 0, err
	}

	stop, err := b.RunScheduler(ctx, scheduler)
	if err != nil {
		return 0, err
	}
	defer stop()

	// A watch would be cut off at this pace, so the audit log is the clock.
	areBound := func(ctx context.Context) (bool, error) {
		unbound, err := pods.List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=", Limit: 1})
		return err == nil && len(unbound.Items) == 0, err
	}
	if err := wait.PollUntilContextTimeout(ctx, 3*time.Second, 10*time.Minute, false, areBound); err != nil {
		return 0, err
	}
	return b.bindingSpan(ctx, start, scheduler.Binder != nil)
}

// bindingSpan fails if a binder was passed over, which would make it look fast.
func (b *bench) bindingSpan(ctx context.Context, since time.Time, byBinder bool) (time.Duration, error) {
	var bindings []observe.Request
	// A request is logged after its pod is bound.
	areLogged := func(context.Context) (bool, error) {
		requests, err := observe.Requests(b.Sandbox, since)
		bindings = slices.DeleteFunc(requests, func(r observe.Request) bool {
			return r.Resource != "pods/binding" || r.Code != http.StatusCreated
		})
		return len(bindings) == bindingPods, err
	}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, areLogged); err != nil {
		return 0, fmt.Errorf("the audit log has %d of %d bindings: %w", len(bindings), bindingPods, err)
	}

	var times []time.Time
	for _, binding := range bindings {
		if binding.ByBinder() == byBinder {
			times = append(times, binding.Time)
		}
	}
	if passedOver := len(bindings) - len(times); passedOver > 0 {
		return 0, fmt.Errorf("%d bindings passed the binder over", passedOver)
	}
	return slices.MaxFunc(times, time.Time.Compare).Sub(slices.MinFunc(times, time.Time.Compare)), nil
}
