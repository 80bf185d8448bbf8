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

// TimerKey identifies a condition that is timed. A change of Version restarts its timer.
type TimerKey struct {
	What, Subject string
	Version       int64
}

type timer struct {
	key   TimerKey
	since time.Time
}

// Begin starts a pass. The timer of any key that the pass does not ask about is reset.
func (t *Timers) Begin(now time.Time) {
	*t = Timers{now: now, previous: t.running}
}

// Since records that a key's condition is true now, and returns since when it has been true.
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

// Lasted records that a key's condition is true now, and reports whether it has been true for long enough.
func (t *Timers) Lasted(key TimerKey, enough time.Duration) bool {
	return t.Reached(t.Since(key).Add(enough))
}

// WasTrue reports whether the previous pass recorded a key.
func (t *Timers) WasTrue(key TimerKey) bool {
	return slices.ContainsFunc(t.previous, func(earlier timer) bool { return earlier.key == key })
}

// IsFirstPass reports whether nothing is known of earlier passes, as when the operator has just started.
func (t *Timers) IsFirstPass() bool { return len(t.previous) == 0 }

// Reached reports whether the deadline has passed. If it has not, Wake takes it into account.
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

// Wake returns the time until the earliest deadline that this pass has not reached, or 0 if there is none.
func (t *Timers) Wake() time.Duration { return t.wake }
