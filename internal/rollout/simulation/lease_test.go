package simulation

import (
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const (
	leaseDuration second = 137
	leaseRetry    second = 26
)

var failedPod = &rollout.FailedPod{ID: "1", Name: "shop/cart", Profile: "default-scheduler", Error: "no answer"}

// lease is never taken from a dead holder, as if its standbys kept restarting. Only the engine frees it.
type lease struct {
	// holder is the node that the lease names, and isAlive says that the process which took it still runs.
	holder  *node
	isAlive bool
	renewed second
	// dueAt is when it is next renewed or taken.
	dueAt second
	// errorsShowAt is when the leader's agent reports its failing attempts.
	errorsShowAt second
}

func (l *lease) advance(w *world) {
	switch {
	case l.isAlive && w.now >= l.dueAt:
		l.renewed, l.dueAt = w.now, w.now+leaseRetry
	case l.holder != nil || w.working() == 0:
	case l.dueAt == 0:
		l.dueAt = w.now + w.between(1, 2*leaseRetry)
	case w.now >= l.dueAt:
		l.elect(w)
	}

	if !l.failsOnEveryPod(w) {
		l.errorsShowAt = 0
	} else if l.errorsShowAt == 0 {
		l.errorsShowAt = w.now + w.between(1, 30)
	}
}

func (l *lease) elect(w *world) {
	winner := pick(w, w.nodes...)
	for !winner.works() {
		winner = pick(w, w.nodes...)
	}
	*l = lease{holder: winner, isAlive: true, renewed: w.now, dueAt: w.now + leaseRetry}
	w.say("%s leads", winner.name)

	flaw := winner.flaw(w)
	if flaw == panicsAsLeader || flaw == crashesAsLeader {
		winner.pod.dueAt = w.now + w.between(1, 10)
	}
}

// giveUp is what a scheduler does when it is told to stop.
func (l *lease) giveUp(n *node) {
	if l.holder == n && l.isAlive {
		l.free()
	}
}

func (l *lease) free() { *l = lease{renewed: l.renewed} }

func (l *lease) dieWith(n *node) {
	if l.holder == n {
		l.isAlive, l.dueAt = false, 0
	}
}

func (l *lease) failsOnEveryPod(w *world) bool {
	return l.isAlive && (l.holder.flaw(w) == bindsNothing || w.now < w.bindingsDeniedUntil)
}

func (l *lease) failedPodOn(w *world, n *node) *rollout.FailedPod {
	if l.holder == n && l.errorsShowAt != 0 && w.now >= l.errorsShowAt {
		return failedPod
	}
	return nil
}

func (l *lease) observe() rollout.Lease {
	seen := rollout.Lease{Renewed: l.renewed.time(), Duration: time.Duration(leaseDuration) * time.Second}
	if l.holder != nil {
		seen.Holder = l.holder.name
	}
	return seen
}
