package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// hostInterval is how often the manifest is checked.
// It is short, since pods may stay unscheduled until the operator has put the settings back into a replaced manifest.
const hostInterval = 200 * time.Millisecond

// Standalone is an agent that runs in its own pod, and reports on whichever scheduler its node's manifest describes.
type Standalone struct {
	Node   string
	Layout *distribution.Layout
	// Manifest is the path of the scheduler's manifest, and Dir holds the revisions' folders.
	Manifest, Dir string
	// Client writes the Report, and watches it.
	Client  kubernetes.Interface
	Monitor *Monitor
	Mirror  *MirrorPodWatcher

	current report.Report
	// folderVersion changes whenever a file that the kubelet reads in the manifest's folder does.
	folderVersion string
	filesChecked  time.Time
	binder        *binder.Supervisor
	stopBinder    func()
}

// Run publishes the node's Report until the context ends. It also keeps the binder running, if the revision has one.
func (h *Standalone) Run(ctx context.Context) error {
	hostname, err := os.Hostname()
	if err != nil {
		return err
	}
	h.current.Started = time.Now().UTC().Truncate(time.Second)
	h.current.Host.Name = hostname
	h.stopBinder = func() {}
	defer func() { h.stopBinder() }()

	// Publish from another goroutine, so that the binder still follows the manifest while the API server is down.
	latest := make(chan report.Report, 1)
	go func() {
		reports := newPublisher(ctx, h.Client, h.Layout.Namespace, h.Node)
		for current := range latest {
			reports.publish(ctx, current, writeLimit)
		}
	}()
	defer close(latest)

	wait.UntilWithContext(ctx, func(ctx context.Context) {
		h.updateReport(ctx, time.Now())
		select {
		case <-latest:
		default:
		}
		latest <- h.current
	}, hostInterval)
	return nil
}

// updateReport reads the node's manifest, mirror pod and binder into h.current.
func (h *Standalone) updateReport(ctx context.Context, now time.Time) {
	found := &h.current.Host
	if now.Sub(found.Heartbeat).Abs() >= report.HostHeartbeat {
		found.Heartbeat = now.UTC().Truncate(time.Second)
	}

	// Read the mirror pod first, so that the Report's manifest is never older than the mirror pod that it names.
	mirror := h.Mirror.get()
	if version := versionOf(filepath.Dir(h.Manifest)); version != h.folderVersion {
		h.folderVersion = version
		h.readFolder(ctx)
	}

	found.Mirror = ""
	if mirror != nil {
		found.Mirror = mirror.UID
	}
	found.ReadyContainer = h.Mirror.follow(ctx, mirror, found.Manifest, now)

	if h.binder != nil {
		h.current.Binder = h.binder.Status()
		if now.Sub(h.filesChecked) >= lookInterval {
			h.current.Changed = report.ChangedFiles("", h.binder.Dir)
			h.filesChecked = now
		}
	}
	h.Monitor.addTo(&h.current)
}

func versionOf(dir string) (version string) {
	for _, path := range manifests.Files(dir) {
		if info, err := os.Stat(path); err == nil {
			version += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
	}
	return version
}

func (h *Standalone) readFolder(ctx context.Context) {
	found := &h.current.Host
	found.Manifest = manifests.Read(h.Manifest)
	found.SecondManifests = nil
	if found.Manifest == nil {
		return // Keep the binder: the scheduler may run a moment longer, and a new manifest is likely to follow.
	}
	found.SecondManifests = manifests.Duplicates(h.Manifest, found.Manifest)
	h.switchTo(ctx, found.Manifest)
}

// switchTo points the Monitor at the manifest's scheduler. It restarts the binder if the revision or attempt changed.
func (h *Standalone) switchTo(ctx context.Context, manifest *corev1.Pod) {
	install := overlay.InstallOf(manifest)
	dir := filepath.Join(h.Dir, bundle.Revisioned(bundle.RevisionConfigMap, install.Revision))
	h.Monitor.scheduler.Store(&monitored{
		address: overlay.Address(manifest), dir: dir, skipsElection: overlay.SkipsElection(manifest),
	})
	if install == (overlay.ID{Revision: h.current.Revision, Attempt: h.current.Attempt}) {
		return
	}

	h.stopBinder()
	h.Monitor.failedPod.Store(nil)
	h.current.Revision = install.Revision
	h.current.Attempt = install.Attempt
	h.binder = nil
	h.current.Binder = nil
	h.current.Changed = nil
	h.filesChecked = time.Time{}
	if install.Revision == 0 {
		return
	}

	var supervision wait.Group
	ctx, stop := context.WithCancel(ctx)
	h.binder = &binder.Supervisor{Program: os.Args[0], Dir: dir}
	supervision.StartWithContext(ctx, h.binder.Run)
	h.stopBinder = func() {
		stop()
		supervision.Wait()
	}
}
