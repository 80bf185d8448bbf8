package rollout

import "time"

// Timers measures how long things have been true without a break, on the operator's own clock:
// the nodes' clocks may differ from it. The zero value is ready to use.
type Timers struct {
	now             time.Time
	previous, since map[string]time.Time
	wake            time.Duration
}

// Begin starts a pass. A key that the pass does not ask about starts from zero the next time.
func (t *Timers) Begin(now time.Time) {
	t.now, t.previous, t.since, t.wake = now, t.since, map[string]time.Time{}, 0
}

// Lasted notes that key is true now, and reports whether it has been for at least d.
func (t *Timers) Lasted(key string, d time.Duration) bool {
	start, ok := t.previous[key]
	if !ok {
		start = t.now
	}
	t.since[key] = start
	return t.Reached(start.Add(d))
}

// Reached reports whether the deadline has come.
func (t *Timers) Reached(deadline time.Time) bool {
	left := deadline.Sub(t.now)
	if left > 0 && (t.wake == 0 || left < t.wake) {
		t.wake = left
	}
	return left <= 0
}

// Wake is the time until the first answer of this pass changes, or 0 if none will.
func (t *Timers) Wake() time.Duration { return t.wake }
