package observe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

// Stream creates pods at a steady rate, and times their binding.
type Stream struct {
	sandbox  *sandbox.Sandbox
	pool     string
	started  time.Time
	stop     context.CancelFunc
	creating sync.WaitGroup
	unwatch  context.CancelFunc

	mutex          sync.Mutex
	created, bound map[string]time.Time
}

// StreamResult sums up a Stream whose pods were all bound.
type StreamResult struct {
	Pods        int
	LongestWait time.Duration
}

// StartStream creates a pod at each interval, for a worker of its own.
func StartStream(ctx context.Context, s *sandbox.Sandbox, interval time.Duration) (*Stream, error) {
	stream := &Stream{
		sandbox: s,
		pool:    "stream-" + rand.String(5),
		started: time.Now(),
		created: map[string]time.Time{},
		bound:   map[string]time.Time{},
	}
	worker := sandbox.Worker(stream.pool, stream.pool)
	if _, err := s.Kube.CoreV1().Nodes().Create(ctx, worker, metav1.CreateOptions{}); err != nil {
		return nil, err
	}

	ctx, stream.unwatch = context.WithCancel(ctx)
	onWorker := informers.WithTweakListOptions(func(o *metav1.ListOptions) {
		o.FieldSelector = "spec.nodeName=" + stream.pool
	})
	pods := informers.NewSharedInformerFactoryWithOptions(s.Kube, 0, onWorker).Core().V1().Pods().Informer()
	noteBound := func(pod *corev1.Pod, _ bool) { stream.note(stream.bound, pod.Name, time.Now()) }
	if err := follow(ctx, pods, noteBound); err != nil {
		return nil, err
	}

	creating, stop := context.WithCancel(ctx)
	stream.stop = stop
	count := 0
	stream.creating.Go(func() {
		wait.UntilWithContext(creating, func(context.Context) {
			count++
			pod := sandbox.WorkerPod(fmt.Sprint(stream.pool, "-", count), stream.pool)
			now := time.Now()
			if _, err := s.Kube.CoreV1().Pods(pod.Namespace).Create(ctx, pod, metav1.CreateOptions{}); err == nil {
				stream.note(stream.created, pod.Name, now)
			}
		}, interval)
	})
	return stream, nil
}

func (s *Stream) note(times map[string]time.Time, pod string, now time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if times[pod].IsZero() {
		times[pod] = now
	}
}

func (s *Stream) tally() (result StreamResult, waiting int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for pod, created := range s.created {
		if bound, ok := s.bound[pod]; ok {
			result.Pods++
			result.LongestWait = max(result.LongestWait, bound.Sub(created))
		} else {
			waiting++
		}
	}
	return result, waiting
}

// Finish stops creating pods, and fails unless each gets bound, by exactly one request.
func (s *Stream) Finish(ctx context.Context, patience time.Duration) (StreamResult, error) {
	defer s.unwatch()
	s.stop()
	s.creating.Wait()

	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		_, waiting := s.tally()
		return waiting == 0, nil
	})
	result, waiting := s.tally()
	if waiting > 0 || result.Pods == 0 {
		return result, fmt.Errorf("%d pods of the stream were bound, and %d were not", result.Pods, waiting)
	}

	requests, err := Requests(s.sandbox, s.started)
	return result, errors.Join(err, BoundTwice(requests),
		s.sandbox.DeletePodsOfPool(ctx, s.pool, *metav1.NewDeleteOptions(0)),
		s.sandbox.Kube.CoreV1().Nodes().Delete(ctx, s.pool, metav1.DeleteOptions{}))
}

// ErrBoundTwice is what BoundTwice finds.
var ErrBoundTwice = errors.New("a pod was bound a second time")

// BoundTwice finds a pod in the default namespace that two schedulers at work tried to bind.
// The API server refuses the second attempt, so only its log shows them. Both see a new pod at the same moment.
// A request that comes later is a retry, or the next leader's after the last one's was stuck in an outage.
func BoundTwice(requests []Request) error {
	const shortestBackoff = time.Second
	byArrival := func(a, b Request) int { return a.Time.Compare(b.Time) }
	last := map[string]Request{}
	for _, r := range slices.SortedStableFunc(slices.Values(requests), byArrival) {
		isBinding := r.Resource == "pods/binding" && r.Namespace == metav1.NamespaceDefault
		wasHeard := r.Code == http.StatusCreated || r.Code == http.StatusConflict
		if !isBinding || !wasHeard {
			continue
		}
		if before, isRepeated := last[r.Name]; isRepeated && r.Time.Sub(before.Time) < shortestBackoff {
			return fmt.Errorf("%w: %+v, after %+v", ErrBoundTwice, r, before)
		}
		last[r.Name] = r
	}
	return nil
}
