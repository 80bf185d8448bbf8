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

// hostInterval is short, since pods may be waiting for the settings to return to a new manifest.
const hostInterval = 200 * time.Millisecond

// Standalone is an agent with a pod of its own. It serves whichever scheduler its node's manifest describes.
type Standalone struct {
	Node   string
	Layout *distribution.Layout
	// Manifest is the scheduler's, and Dir holds the revisions' folders.
	Manifest, Dir string
	// Client writes the Report, and watches it.
	Client  kubernetes.Interface
	Monitor *Monitor
	Mirror  *Mirror

	current report.Report
	// folderVersion changes with any file that the kubelet reads.
	folderVersion string
	filesChecked  time.Time
	binder        *binder.Supervisor
	stopBinder    func()
}

// Run keeps any binder up, and reports, until the context ends.
func (h *Standalone) Run(ctx context.Context) error {
	hostname, err := os.Hostname()
	if err != nil {
		return err
	}
	h.current.Started = time.Now().UTC().Truncate(time.Second)
	h.current.Host.Name = hostname
	h.stopBinder = func() {}
	defer func() { h.stopBinder() }()

	// The binder must follow the manifest also while the API server is away, so writing has a goroutine of its own.
	latest := make(chan report.Report, 1)
	go func() {
		reports := newPublisher(ctx, h.Client, h.Layout.Namespace, h.Node)
		for current := range latest {
			reports.publish(ctx, current, writeLimit)
		}
	}()
	defer close(latest)

	wait.UntilWithContext(ctx, func(ctx context.Context) {
		h.look(ctx, time.Now())
		select {
		case <-latest:
		default:
		}
		latest <- h.current
	}, hostInterval)
	return nil
}

// look brings the Report up to date.
func (h *Standalone) look(ctx context.Context, now time.Time) {
	found := &h.current.Host
	if now.Sub(found.Heartbeat).Abs() >= report.HostHeartbeat {
		found.Heartbeat = now.UTC().Truncate(time.Second)
	}

	// In this order the manifest is never older than the mirror pod that the Report names.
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
		return // Its scheduler may run for a moment yet, and another manifest is likely on its way.
	}
	found.SecondManifests = manifests.Duplicates(h.Manifest, found.Manifest)
	h.serve(ctx, found.Manifest)
}

// serve turns to the scheduler of a manifest. The binder restarts only for another install.
func (h *Standalone) serve(ctx context.Context, manifest *corev1.Pod) {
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
