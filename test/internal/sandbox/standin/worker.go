package standin

import (
	"cmp"
	"context"
	"log"
	"os"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

// worker runs one pod.
type worker struct {
	node
	pod                        *corev1.Pod
	started                    metav1.Time
	initContainers, containers []*container

	stop    context.CancelFunc
	stopped chan struct{}
}

// workers holds one for each name of a pod, so that a pod starts only when its namesake has stopped.
type workers struct{ byName sync.Map }

func (ws *workers) named(name types.NamespacedName) *worker {
	stored, _ := ws.byName.Load(name)
	w, _ := stored.(*worker)
	return w
}

func (ws *workers) of(pod *corev1.Pod) *worker {
	w := ws.named(nameOf(pod))
	if w == nil || w.pod.UID != uidOnNode(pod) {
		return nil
	}
	return w
}

// runOnly starts the pods that are wanted, and stops all others. A worker that has stopped stays for its logs.
func (ws *workers) runOnly(ctx context.Context, n node, wanted map[types.NamespacedName]*corev1.Pod) {
	for _, stored := range ws.byName.Range {
		w, _ := stored.(*worker)
		name := nameOf(w.pod)
		if pod := wanted[name]; pod != nil && pod.UID == w.pod.UID && !w.hasStopped() {
			continue
		}
		w.stop()
		isStatic := w.pod.ResourceVersion == ""
		if w.hasStopped() && (isStatic || wanted[name] != nil) {
			ws.byName.Delete(name)
		}
	}
	for name, pod := range wanted {
		if ws.named(name) == nil {
			ws.byName.Store(name, startWorker(ctx, n, pod))
		}
	}
}

func startWorker(ctx context.Context, n node, pod *corev1.Pod) *worker {
	w := &worker{node: n, pod: pod.DeepCopy(), started: now(), stopped: make(chan struct{})}
	w.pod.Spec.RestartPolicy = cmp.Or(pod.Spec.RestartPolicy, corev1.RestartPolicyAlways)
	for _, spec := range pod.Spec.InitContainers {
		w.initContainers = append(w.initContainers, newContainer(w, spec))
	}
	for _, spec := range pod.Spec.Containers {
		w.containers = append(w.containers, newContainer(w, spec))
	}

	ctx, w.stop = context.WithCancel(ctx)
	go func() {
		defer close(w.stopped)
		w.run(ctx)
		<-ctx.Done()
	}()
	return w
}

func (w *worker) hasStopped() bool {
	select {
	case <-w.stopped:
		return true
	default:
		return false
	}
}

func (w *worker) dir(names ...string) string {
	return filepath.Join(podsDir, string(w.pod.UID), filepath.Join(names...))
}

func (w *worker) run(ctx context.Context) {
	hasVolumes := func(ctx context.Context) (bool, error) {
		err := w.prepareVolumes(ctx)
		if err != nil {
			log.Printf("the volumes of %s: %v", nameOf(w.pod), err)
		}
		return err == nil, nil
	}
	_ = os.RemoveAll(w.dir()) // The same static pod may have run before.
	if wait.PollUntilContextCancel(ctx, time.Second, true, hasVolumes) != nil {
		return
	}

	var sidecars, containers sync.WaitGroup
	whileContainersRun, stopSidecars := context.WithCancel(ctx)
	defer sidecars.Wait()
	defer stopSidecars()

	for _, c := range w.initContainers {
		if c.RestartPolicy == nil {
			c.keepRunning(ctx, corev1.RestartPolicyOnFailure)
			continue
		}
		sidecars.Go(func() { c.keepRunning(whileContainersRun, corev1.RestartPolicyAlways) })
		isReady := func(context.Context) (bool, error) { return c.currentStatus().Ready, nil }
		_ = wait.PollUntilContextCancel(ctx, syncInterval, false, isReady) // Once the context ends, nothing starts.
	}
	for _, c := range w.containers {
		containers.Go(func() { c.keepRunning(ctx, w.pod.Spec.RestartPolicy) })
	}
	containers.Wait()
}
