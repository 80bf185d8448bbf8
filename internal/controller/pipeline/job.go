package pipeline

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
)

const (
	retryWait        = 5 * time.Second
	longestRetryWait = 30 * time.Second
)

// attempt is one try at a job. Its number counts from 0.
type attempt[T any] func(ctx context.Context, number int) (T, error)

// job is an inspection or a rehearsal. It runs in the background, so that a rollback never waits for it.
// The zero value is idle.
type job[T any] struct {
	key    string
	cancel context.CancelFunc
	latest *atomic.Pointer[jobProgress[T]]
}

type jobProgress[T any] struct {
	result  *T
	retries gate.Retries
}

// result returns the result of the job for a key, and starts that job first if needed, stopping any other.
// While the job runs, it returns nil and the retries so far.
func (j *job[T]) result(ctx context.Context, key string, wake func(time.Duration), try attempt[T]) (*T, gate.Retries) {
	if !j.isStarted() || j.key != key {
		j.stop()
		ctx, cancel := context.WithCancel(ctx)
		latest := &atomic.Pointer[jobProgress[T]]{}
		latest.Store(&jobProgress[T]{})
		*j = job[T]{key: key, cancel: cancel, latest: latest}

		go retry(ctx, try, func(progress jobProgress[T]) {
			latest.Store(&progress)
			wake(0)
		})
	}
	progress := j.latest.Load()
	return progress.result, progress.retries
}

func (j *job[T]) isStarted() bool { return j.cancel != nil }

func (j *job[T]) stop() {
	if j.isStarted() {
		j.cancel()
		*j = job[T]{}
	}
}

// retry repeats an attempt until one ends without an error, and passes the outcome of each to tell.
func retry[T any](ctx context.Context, try attempt[T], tell func(jobProgress[T])) {
	for number := 0; ctx.Err() == nil; number++ {
		result, err := try(ctx, number)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			tell(jobProgress[T]{result: &result})
			return
		}

		klog.ErrorS(err, "The rehearsal will be retried", "attempt", number+1)
		tell(jobProgress[T]{retries: gate.Retries{Count: number + 1, Last: finding.Clip(err.Error(), 800)}})
		pause(ctx, min(time.Duration(number+1)*time.Second, longestRetryWait))
	}
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// backgroundCheck runs a check that the engine keeps asking for until it has a fresh answer.
// One run is active at a time.
type backgroundCheck[T any] struct {
	running atomic.Bool
	answer  atomic.Pointer[T]
	retries atomic.Pointer[gate.Retries]
	// isUnread keeps a sync that began before the answer came from asking again.
	isUnread atomic.Bool
}

func (q *backgroundCheck[T]) ask(ctx context.Context, wake func(time.Duration), find func(context.Context) (T, error)) {
	if q.running.Load() || q.isUnread.Load() {
		return
	}
	q.running.Store(true)
	go func() {
		answer, err := find(ctx)
		if err == nil {
			q.answer.Store(&answer)
			q.retries.Store(nil)
			q.isUnread.Store(true)
		} else {
			klog.ErrorS(err, "A background check has failed, and will be repeated")
			q.retries.Store(&gate.Retries{Count: q.lastRetries().Count + 1, Last: finding.Clip(err.Error(), 800)})
			pause(ctx, retryWait)
		}
		q.running.Store(false)
		wake(0)
	}()
}

func (q *backgroundCheck[T]) isRunning() bool { return q.running.Load() }

// lastAnswer returns the latest answer, or the zero value if there is none, and marks it as read.
func (q *backgroundCheck[T]) lastAnswer() T {
	q.isUnread.Store(false)
	var none T
	return ptr.Deref(q.answer.Load(), none)
}

// lastRetries returns the failed attempts since the last answer.
func (q *backgroundCheck[T]) lastRetries() gate.Retries {
	return ptr.Deref(q.retries.Load(), gate.Retries{})
}
