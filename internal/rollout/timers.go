package rollout

import (
	"slices"
	"time"
)

// Timers measures how long things have been true without a break, on the operator's own clock:
// the nodes' clocks may differ from it. The zero value is ready to use, and a copy is independent after Begin.
type Timers struct {
	now               time.Time
	previous, running []timer
	wake              time.Duration
}

// TimerKey is something that can be timed. A change of Version starts its time again.
type TimerKey struct {
	What, Subject string
	Version       int64
}

type timer struct {
	key   TimerKey
	since time.Time
}

// Begin starts a pass. A key that the pass does not ask about starts from zero the next time.
func (t *Timers) Begin(now time.Time) {
	*t = Timers{now: now, previous: t.running}
}

// Since notes that what a key stands for is true now, and returns since when it has been.
func (t *Timers) Since(key TimerKey) time.Time {
	since := t.now
	for i := range t.previous {
		if t.previous[i].key == key {
			since = t.previous[i].since
			break
		}
	}
	t.running = append(t.running, timer{key, since})
	return since
}

// Lasted notes that what a key stands for is true now, and reports whether it has been for long enough.
func (t *Timers) Lasted(key TimerKey, enough time.Duration) bool {
	return t.Reached(t.Since(key).Add(enough))
}

// WasTrue reports whether the pass before this one has noted a key.
func (t *Timers) WasTrue(key TimerKey) bool {
	return slices.ContainsFunc(t.previous, func(earlier timer) bool { return earlier.key == key })
}

// IsFirstPass reports whether nothing is known of earlier passes, as when the operator has just started.
func (t *Timers) IsFirstPass() bool { return len(t.previous) == 0 }

// Reached reports whether the deadline has come.
func (t *Timers) Reached(deadline time.Time) bool {
	left := deadline.Sub(t.now)
	if left <= 0 {
		return true
	}
	if t.wake == 0 || left < t.wake {
		t.wake = left
	}
	return false
}

// Wake is the time until the first answer of this pass changes, or 0 if none will.
func (t *Timers) Wake() time.Duration { return t.wake }
