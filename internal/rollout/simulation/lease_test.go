package simulation

import (
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const (
	leaseDuration second = 137
	leaseRetry    second = 26

	kubeadmLeaseDuration second = 15
	kubeadmLeaseRetry    second = 2
)

var failedPod = &rollout.FailedPod{ID: "1", Name: "shop/cart", Profile: "default-scheduler", Error: "no answer"}

// lease is, on OpenShift, never taken from a dead holder, as if its standbys kept restarting. Only the engine frees it.
// On kubeadm it also stands for a scheduler that binds pods without one.
type lease struct {
	// holder is the node that the lease names, and isAlive says that the process which took it still runs.
	holder  *node
	isAlive bool
	renewed second
	// dueAt is when it is next renewed or taken.
	dueAt second
	// errorsShowAt is when the leader's agent reports its failing attempts.
	errorsShowAt second
	// reservedSince is the annotation that the chart's admission policy goes by.
	reservedSince second
}

func (l *lease) advance(w *world) {
	switch {
	case w.site != nil:
		l.advanceOnKubeadm(w)
	case l.isAlive && w.now >= l.dueAt:
		l.renewed = w.now
		l.dueAt = w.now + leaseRetry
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

func (l *lease) advanceOnKubeadm(w *world) {
	if l.isAlive {
		l.dueAt = 0
		if !l.holder.host.skipsElection() {
			l.renewed = w.now
		}
		return
	}

	// Each working scheduler tries every few seconds.
	hasRunOut := l.holder == nil || w.now >= l.renewed+kubeadmLeaseDuration
	candidates := slices.DeleteFunc(slices.Clone(w.nodes), func(n *node) bool {
		return !n.works() || !n.host.skipsElection() && (!hasRunOut || l.refuses(w, n))
	})
	switch {
	case len(candidates) > 0:
		l.give(w, pick(w, candidates...))
		w.checkLeaderHasSettings(l.holder)
	case w.working() > 0:
		l.dueAt = w.now + kubeadmLeaseRetry
	}
}

// refuses is the chart's admission policy.
func (l *lease) refuses(w *world, n *node) bool {
	lapsesAt := max(l.reservedSince, l.renewed) + second(rollout.LeaseReservation/time.Second)
	return l.reservedSince != 0 && !n.host.hasSettings() && w.now < lapsesAt
}

// canLead is false for a scheduler that the reservation holds back.
func (w *world) canLead(n *node) bool {
	return n.works() && (n.host == nil || w.lease.holder == n || w.lease.reservedSince == 0 || n.host.hasSettings())
}

func (l *lease) elect(w *world) {
	winner := pick(w, w.nodes...)
	for !winner.works() {
		winner = pick(w, w.nodes...)
	}
	l.give(w, winner)
}

func (l *lease) give(w *world, winner *node) {
	l.holder = winner
	l.isAlive = true
	l.dueAt = w.now + leaseRetry
	l.errorsShowAt = 0
	if winner.host == nil || !winner.host.skipsElection() {
		l.renewed = w.now
	}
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

func (l *lease) free() { *l = lease{renewed: l.renewed, reservedSince: l.reservedSince} }

func (l *lease) dieWith(n *node) {
	if l.holder == n {
		l.isAlive = false
		l.dueAt = 0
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
	if l.holder != nil && (l.holder.host == nil || !l.holder.host.skipsElection()) {
		seen.Holder = l.holder.name
	}
	if l.reservedSince != 0 {
		seen.ReservedSince = l.reservedSince.time()
	}
	return seen
}
