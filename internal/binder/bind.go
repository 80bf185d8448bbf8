// Package binder is the extender that binds a scheduler's pods, and retries so that they keep their room.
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
	// A pod that has held its room in vain holds none until it has not been seen for podPause.
	podPause = time.Hour
	// nodePause keeps a queue of such pods from holding one node's room in turn.
	nodePause  = time.Minute
	remembered = 10_000

	// retryCost is the requests of one retry: the pod, the node and the binding.
	retryCost = 3
	// retryShare is the part of the rate limit that retries have even under a backlog.
	retryShare = 0.1
	// requestLimit leaves time for a retry after a silent server. It outlasts a webhook's default of 10 s.
	requestLimit = 12 * time.Second
)

var backoff = wait.Backoff{
	Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.2, Cap: 2 * time.Second, Steps: math.MaxInt,
}

// Binder binds for one scheduler.
type Binder struct {
	client   corev1client.CoreV1Interface
	retryFor time.Duration
	// limiter is for all requests, and share for the retries that do not wait for it.
	limiter, share *rate.Limiter
	// pausedPods is by UID, and pausedNodes by name.
	pausedPods, pausedNodes *cache.LRUExpireCache

	mutex  sync.Mutex
	counts binderconfig.Counts
	// isRefused is set while the API server does not accept the binder's credentials.
	isRefused atomic.Bool
}

// New takes a client with no rate limit of its own, and keeps to the scheduler's.
func New(client corev1client.CoreV1Interface, limits settingsv1.ClientConnection, retryFor time.Duration) *Binder {
	const defaultQPS, defaultBurst = 50, 100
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

// Bind returns nil once the pod with the Binding's UID is on its node.
func (b *Binder) Bind(ctx context.Context, binding *corev1.Binding) error {
	reason, err := b.bind(ctx, binding)
	if reason == "" || ctx.Err() != nil {
		return ctx.Err()
	}

	b.count(binderconfig.Counts{GiveUps: map[binderconfig.Reason]int64{reason: 1}})
	klog.InfoS("Gave a pod back", "pod", klog.KObj(binding), "node", binding.Target.Name, "reason", reason, "err", err)
	return fmt.Errorf("%s gave up (%s): %w", binderconfig.Verb, reason, err)
}

// bind returns no Reason for a pod that is bound, and otherwise the last error too.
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

// checkCredentials reports whether they are refused. A webhook may deny with the same status, but not a read.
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

// lookOnce is for a pod that is not retried, whose one answer may still have been lost.
func (b *Binder) lookOnce(ctx context.Context, binding *corev1.Binding) binderconfig.Reason {
	if b.mayRetry() {
		if reason, isOver, _ := b.look(ctx, binding); isOver {
			return reason
		}
	}
	return binderconfig.HeldBefore
}

// retry takes no error for final, since admission's denials come with every status. Only the objects can tell.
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

// mayRetry takes what the rate limit has to spare, or else a small share, so that retries starve no first attempt.
func (b *Binder) mayRetry() bool {
	now := time.Now()
	cost := min(retryCost, b.limiter.Burst())
	if b.limiter.AllowN(now, cost) {
		return true
	}
	if !b.share.AllowN(now, retryCost) {
		return false
	}

	b.limiter.ReserveN(now, cost) // Later pods pay for it.
	return true
}

func (b *Binder) count(more binderconfig.Counts) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.counts = b.counts.Plus(more)
}

// Counts are those since New.
func (b *Binder) Counts() binderconfig.Counts {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.counts
}

// Status has a binder for down that can bind nothing.
func (b *Binder) Status() binderconfig.Status {
	if b.isRefused.Load() {
		const refused = "the API server refuses its credentials; delete the agent's pod, so that it reads them again"
		return binderconfig.Status{Error: refused, Counts: b.Counts()}
	}
	return binderconfig.Status{Up: true, Counts: b.Counts()}
}
