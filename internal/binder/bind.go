// Package binder is a scheduler extender that binds pods.
// It retries a failed binding, because a pod keeps its room on the node only while its binding is in flight.
package binder

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	// A pod whose retries have timed out is not retried again until none of its bindings has failed for podPause.
	podPause = time.Hour
	// nodePause is how long after a timeout no binding to that node is retried.
	// Otherwise pods that can never be bound could hold the node's room one after another.
	nodePause  = time.Minute
	remembered = 10_000

	// retryCost is the number of requests in one retry: get the pod, get the node, and bind.
	retryCost = 3
	// retryShare is the fraction of the rate limit that retries get even under a backlog.
	retryShare = 0.1
	// requestLimit is the timeout of one attempt.
	// It is longer than a webhook's default timeout of 10 s, and short enough to leave time for a retry.
	requestLimit = 12 * time.Second
)

var backoff = wait.Backoff{
	Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.2, Cap: 2 * time.Second, Steps: math.MaxInt,
}

// Binder binds the pods of one scheduler.
type Binder struct {
	client   corev1client.CoreV1Interface
	retryFor time.Duration
	// limiter counts all requests. share lets some retries through while limiter has no tokens to spare.
	limiter, share *rate.Limiter
	// pausedPods is by UID, and pausedNodes by name.
	pausedPods, pausedNodes *cache.LRUExpireCache

	mutex  sync.Mutex
	counts binderconfig.Counts
	// isRefused is set while the API server does not accept the binder's credentials.
	isRefused atomic.Bool
}

// New returns a Binder that keeps to the scheduler's rate limit. The client must have no rate limit of its own.
func New(client corev1client.CoreV1Interface, limits settingsv1.ClientConnection, retryFor time.Duration) *Binder {
	const (
		defaultQPS   = 50
		defaultBurst = 100
	)
	qps := rate.Limit(cmp.Or(limits.QPS, defaultQPS))
	if qps < 0 {
		qps = rate.Inf
	}

	return &Binder{
		client:      client,
		retryFor:    retryFor,
		limiter:     rate.NewLimiter(qps, int(cmp.Or(limits.Burst, defaultBurst))),
		share:       rate.NewLimiter(qps*retryShare, retryCost),
		pausedPods:  cache.NewLRUExpireCache(remembered),
		pausedNodes: cache.NewLRUExpireCache(remembered),
	}
}

// Bind binds a pod, with retries. It returns nil once the pod with the Binding's UID is on the target node.
func (b *Binder) Bind(ctx context.Context, binding *corev1.Binding) error {
	reason, err := b.bind(ctx, binding)
	if reason == "" || ctx.Err() != nil {
		return ctx.Err()
	}

	b.count(binderconfig.Counts{GiveUps: map[binderconfig.Reason]int64{reason: 1}})
	klog.InfoS("Gave a pod back", "pod", klog.KObj(binding), "node", binding.Target.Name, "reason", reason, "err", err)
	return fmt.Errorf("%s gave up (%s): %w", binderconfig.Verb, reason, err)
}

// bind returns an empty Reason if the pod is bound. Otherwise it returns why it gave up, and the last error.
func (b *Binder) bind(ctx context.Context, binding *corev1.Binding) (binderconfig.Reason, error) {
	inQueue, cancel := context.WithTimeout(ctx, binderconfig.QueueLimit)
	defer cancel()
	if err := b.limiter.Wait(inQueue); err != nil {
		return binderconfig.Overloaded, err
	}

	holding, cancel := context.WithTimeout(ctx, b.retryFor)
	defer cancel()
	failure := b.attempt(holding, binding)
	if failure == nil {
		return "", nil
	}
	if apierrors.IsUnauthorized(failure) && b.checkCredentials(holding, binding) {
		return binderconfig.Unauthorized, failure
	}
	if b.isPaused(binding) {
		return b.lookOnce(holding, binding), failure
	}

	reason, failure := b.retry(holding, binding, failure)
	if callerWaits := ctx.Err() == nil; reason == binderconfig.TimedOut && callerWaits {
		b.pausedPods.Add(binding.UID, true, podPause)
		b.pausedNodes.Add(binding.Target.Name, true, nodePause)
	}
	return reason, failure
}

func (b *Binder) attempt(ctx context.Context, binding *corev1.Binding) error {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()

	err := b.client.Pods(binding.Namespace).Bind(ctx, binding, metav1.CreateOptions{})
	if err == nil {
		b.isRefused.Store(false)
	}
	return err
}

// checkCredentials reports whether the API server refuses the binder's credentials, and records that for Status.
// It tests with a read, because a webhook can also deny a binding with Unauthorized.
func (b *Binder) checkCredentials(ctx context.Context, binding *corev1.Binding) (isRefused bool) {
	_, _, err := b.look(ctx, binding)
	b.isRefused.Store(apierrors.IsUnauthorized(err))
	return apierrors.IsUnauthorized(err)
}

func (b *Binder) isPaused(binding *corev1.Binding) bool {
	_, podIsPaused := b.pausedPods.Get(binding.UID)
	if podIsPaused {
		b.pausedPods.Add(binding.UID, true, podPause)
	}
	_, nodeIsPaused := b.pausedNodes.Get(binding.Target.Name)
	return podIsPaused || nodeIsPaused
}

// lookOnce returns the Reason for a binding that is not retried. If the rate limit allows, it reads the pod first,
// since the binding may have succeeded and only its response been lost.
func (b *Binder) lookOnce(ctx context.Context, binding *corev1.Binding) binderconfig.Reason {
	if b.mayRetry() {
		if reason, isOver, _ := b.look(ctx, binding); isOver {
			return reason
		}
	}
	return binderconfig.TimedOutBefore
}

// retry repeats a binding until it succeeds, look finds a reason to stop, or the context ends.
// No error counts as final, since admission can deny a binding with any status code.
func (b *Binder) retry(ctx context.Context, binding *corev1.Binding, failure error) (binderconfig.Reason, error) {
	delay := backoff.DelayFunc()
	for {
		select {
		case <-ctx.Done():
			return binderconfig.TimedOut, failure
		case <-time.After(delay()):
		}
		if !b.mayRetry() {
			continue
		}

		b.count(binderconfig.Counts{Retries: 1})
		reason, isOver, err := b.look(ctx, binding)
		if isOver {
			return reason, failure
		}
		if err == nil {
			err = b.attempt(ctx, binding)
		}
		if err == nil {
			return "", nil
		}
		if ctx.Err() == nil {
			failure = err
		}
	}
}

// mayRetry reports whether the rate limit allows a retry now, and takes the tokens if so.
// Retries use spare tokens, or else the small retryShare, so that they cannot starve first attempts.
func (b *Binder) mayRetry() bool {
	now := time.Now()
	cost := min(retryCost, b.limiter.Burst())
	if b.limiter.AllowN(now, cost) {
		return true
	}
	if !b.share.AllowN(now, retryCost) {
		return false
	}

	b.limiter.ReserveN(now, cost) // Later requests wait longer to make up for this one.
	return true
}

func (b *Binder) count(more binderconfig.Counts) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.counts = b.counts.Plus(more)
}

// Counts returns the totals since the Binder was created.
func (b *Binder) Counts() binderconfig.Counts {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.counts
}

// Status returns the binder's counts. It reports the binder as down while the API server refuses its credentials.
func (b *Binder) Status() binderconfig.Status {
	if b.isRefused.Load() {
		const refused = "the API server refuses its credentials; delete the agent's pod, so that it reads them again"
		return binderconfig.Status{Error: refused, Counts: b.Counts()}
	}
	return binderconfig.Status{Up: true, Counts: b.Counts()}
}
