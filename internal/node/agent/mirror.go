package agent

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
)

const (
	// nudgeLimit is the kubelet's longest back-off, after which it starts a new pod without a nudge.
	nudgeLimit = 15 * time.Second
	// stepLimit keeps a slow nudge or probe from holding up the agent's other work.
	stepLimit = time.Second
)

// MirrorPodWatcher watches a scheduler's mirror pod, and shortens two delays of 10 s after a change of manifest: the
// kubelet's back-off before it starts the new pod, and the wait for the kubelet's first probe.
type MirrorPodWatcher struct {
	Name types.NamespacedName

	// connection is nil until the scheduler's credentials can be used.
	connection atomic.Pointer[mirrorConnection]

	awaited      overlay.ID
	awaitedSince time.Time
	// readyContainer is the ID of the last container that passed the agent's probe, and has not failed it since.
	readyContainer string
}

type mirrorConnection struct {
	client corev1client.PodInterface
	cache  corelisters.PodNamespaceLister
}

// Watch starts to watch the mirror pod, until the context ends. The client must have the scheduler's credentials.
func (m *MirrorPodWatcher) Watch(ctx context.Context, client kubernetes.Interface) {
	namespace := m.Name.Namespace
	watched := narrow.Informers(client, namespace, narrow.Named(m.Name.Name))
	cache := watched.Core().V1().Pods().Lister().Pods(namespace)
	watched.Start(ctx.Done())
	watched.WaitForCacheSync(ctx.Done())
	if ctx.Err() == nil {
		m.connection.Store(&mirrorConnection{client: client.CoreV1().Pods(namespace), cache: cache})
	}
}

// get returns the cached mirror pod, or nil if there is none or the watch has not started.
func (m *MirrorPodWatcher) get() *corev1.Pod {
	connection := m.connection.Load()
	if connection == nil {
		return nil
	}
	pod, _ := connection.cache.Get(m.Name.Name) // A lister's only error is NotFound, which leaves it nil.
	return pod
}

// follow nudges the kubelet until the mirror pod matches the manifest, and then probes the scheduler.
// It returns the ID of the scheduler's container if that passes the probe, and "" otherwise.
func (m *MirrorPodWatcher) follow(ctx context.Context, mirror, manifest *corev1.Pod, now time.Time) string {
	if mirror == nil || manifest == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()

	wanted := overlay.InstallOf(manifest)
	if wanted != m.awaited {
		m.awaited = wanted
		m.awaitedSince = now
	}
	if wanted == overlay.InstallOf(mirror) {
		m.probe(ctx, mirror, manifest)
		return m.readyContainer
	}

	// Do not nudge for a manifest without the settings, since they may be put back before its scheduler starts.
	if wanted != (overlay.ID{}) && now.Sub(m.awaitedSince) < nudgeLimit {
		m.nudge(ctx, now)
	}
	return ""
}

// nudge has the kubelet start the new pod as soon as the old one has gone.
//
// The kubelet starts no static pod while its namesake runs, and then looks again only after 10 to 15 s,
// or when the mirror pod of that name is updated. Of a pod, a scheduler may write only the status and annotations.
// Failing is harmless.
func (m *MirrorPodWatcher) nudge(ctx context.Context, now time.Time) {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"%d"}}}`, overlay.NudgeAnnotation, now.UnixMilli())
	pods := m.connection.Load().client
	_, err := pods.Patch(ctx, m.Name.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	if err != nil {
		klog.V(2).InfoS("Leaving it to the kubelet to start the revision", "err", err)
	}
}

// probe checks the readiness of the scheduler's running container, until the kubelet reports it ready too.
// Only that container can answer on the port, since the kubelet stopped the previous pod before starting it.
func (m *MirrorPodWatcher) probe(ctx context.Context, mirror, manifest *corev1.Pod) {
	statuses := mirror.Status.ContainerStatuses
	i := slices.IndexFunc(statuses, func(c corev1.ContainerStatus) bool { return c.Name == bundle.SchedulerContainer })
	if i < 0 || statuses[i].State.Running == nil {
		m.readyContainer = ""
		return
	}
	if statuses[i].Ready {
		return
	}

	m.readyContainer = ""
	if ready, _ := probeReadiness(ctx, "https://"+overlay.Address(manifest)+overlay.ReadyPath(manifest)); ready {
		m.readyContainer = statuses[i].ContainerID
	}
}
