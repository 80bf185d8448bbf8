// Package agent runs on each control-plane node, and reports which revision is installed and how its scheduler is
// doing.
package agent

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

const (
	lookInterval = 3 * time.Second
	// probeInterval is short enough to notice a restart, which the kubelet cannot report without a mirror pod.
	probeInterval = time.Second
	// lastReportTimeout is how long writing the final Report may delay the pod's termination.
	lastReportTimeout = time.Second
)

// Agent is an agent that runs as a sidecar in the scheduler's pod, and reports on that scheduler.
type Agent struct {
	report.Assignment
	Layout *distribution.Layout
	// Dir is the revision's folder.
	Dir string
	// Client writes the Report, and watches the reports' config map and the mirror pod.
	Client  kubernetes.Interface
	Monitor *Monitor

	mirrors corelisters.PodNamespaceLister

	started  time.Time
	ownProbe schedulerProbe
	binder   binder.Supervisor
}

// Run publishes the node's Report until the context ends. It also keeps the binder running, if the revision has one.
func (a *Agent) Run(ctx context.Context) {
	var supervision sync.WaitGroup
	a.binder.Program = os.Args[0]
	a.binder.Dir = a.Dir
	supervision.Go(func() { a.binder.Run(ctx) })

	address := fmt.Sprint("127.0.0.1:", a.Port)
	a.Monitor.scheduler.Store(&monitored{address: address, dir: a.Dir})
	a.ownProbe.url = "https://" + address + a.ReadyPath
	a.started = time.Now().UTC().Truncate(time.Second)

	namespace := a.Layout.Namespace
	reports := newPublisher(ctx, a.Client, namespace, a.Node)
	mirrors := narrow.Informers(a.Client, namespace, narrow.Named(a.Layout.MirrorPod(a.Node)))
	a.mirrors = mirrors.Core().V1().Pods().Lister().Pods(namespace)
	mirrors.Start(ctx.Done())
	mirrors.WaitForCacheSync(ctx.Done())

	for ctx.Err() == nil {
		current := a.currentReport()
		interval := lookInterval
		if !a.isMirrored() {
			current.AgentProbe = a.ownProbe.look(ctx, time.Now())
			interval = probeInterval
		}
		reports.publish(ctx, current, writeLimit)

		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}

	supervision.Wait()
	// Publish a final Report without a probe result, which would be stale once this container has gone.
	// The Report also shows an edit of the manifest, if that is why the container is stopping.
	reports.publish(context.WithoutCancel(ctx), a.currentReport(), lastReportTimeout)
}

func (a *Agent) currentReport() report.Report {
	current := report.Report{
		Revision: a.Revision,
		Attempt:  a.Attempt,
		Started:  a.started,
		Changed:  report.ChangedFiles(a.Manifest, a.Dir),
		Binder:   a.binder.Status(),
	}
	a.Monitor.addTo(&current)
	return current
}

func (a *Agent) isMirrored() bool {
	mirror, err := a.mirrors.Get(a.Layout.MirrorPod(a.Node))
	if err != nil {
		return false
	}
	revision, attempt := bundle.InstallOf(mirror)
	return revision == a.Revision && attempt == a.Attempt
}
