// Package agent reports what a node really has, and how its scheduler is doing. It runs beside the scheduler.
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
	// probeInterval is short enough to catch a restart, which no kubelet tells of without a mirror pod.
	probeInterval = time.Second
	// lastReportTimeout is how long the last Report may hold up the pod's end.
	lastReportTimeout = time.Second
)

// Agent serves the scheduler's pod that it runs in.
type Agent struct {
	report.Assignment
	Layout *distribution.Layout
	// Dir is the revision's folder.
	Dir string
	// Client writes the Report, and watches it and the mirror pod.
	Client  kubernetes.Interface
	Monitor *Monitor

	mirrors corelisters.PodNamespaceLister

	started time.Time
	standIn schedulerProbe
	binder  binder.Supervisor
}

// Run keeps any binder up, and reports, until the context ends.
func (a *Agent) Run(ctx context.Context) {
	var supervision sync.WaitGroup
	a.binder.Program = os.Args[0]
	a.binder.Dir = a.Dir
	supervision.Go(func() { a.binder.Run(ctx) })

	address := fmt.Sprint("127.0.0.1:", a.Port)
	a.Monitor.scheduler.Store(&monitored{address: address, dir: a.Dir})
	a.standIn.url = "https://" + address + a.ReadyPath
	a.started = time.Now().UTC().Truncate(time.Second)

	namespace := a.Layout.Namespace
	reports := newPublisher(ctx, a.Client, namespace, a.Node)
	mirrors := narrow.Informers(a.Client, namespace, narrow.Named(a.Layout.MirrorPod(a.Node)))
	a.mirrors = mirrors.Core().V1().Pods().Lister().Pods(namespace)
	mirrors.Start(ctx.Done())
	mirrors.WaitForCacheSync(ctx.Done())

	for ctx.Err() == nil {
		current := a.look()
		interval := lookInterval
		if !a.isMirrored() {
			current.AgentProbe = a.standIn.look(ctx, time.Now())
			interval = probeInterval
		}
		reports.publish(ctx, current, writeLimit)

		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}

	supervision.Wait()
	// An edit of the manifest may be what ends this container. The last probe must not be believed after that.
	reports.publish(context.WithoutCancel(ctx), a.look(), lastReportTimeout)
}

func (a *Agent) look() report.Report {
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
