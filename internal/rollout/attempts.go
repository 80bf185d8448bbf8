package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

// FailingAttempts describes a leader that is up, but fails on the pods that it is given.
type FailingAttempts struct {
	Node string `json:"node"`
	// Pod is the real pod that the leader failed on. Only its Profile is set if a canary found the fault.
	Pod FailedPod `json:"pod"`
	// CanaryError is set once a canary has failed too, which shows that the fault is not specific to Pod.
	CanaryError string `json:"canaryError,omitempty"`
}

// StopsEveryPod reports whether the leader has been shown to fail on the simplest pod. The receiver may be nil.
func (a *FailingAttempts) StopsEveryPod() bool { return a != nil && a.CanaryError != "" }

// LeaderTest is what the leader did with a canary.
type LeaderTest struct {
	Subject string
	At      time.Time
	Failed  bool
	// Error is the scheduler's message. It is empty if the canary failed by getting no answer.
	Error string
}

// Comparison is the outcome of rehearsing a revision's Bundle beside its Fallbacks.
type Comparison struct {
	Revision int32
	At       time.Time
	// WorkingFallback is the hash of the first fallback that bound a canary when the revision's Bundle did not, or "".
	WorkingFallback string
}

// failedCanaryLifetime is how long a failed canary counts as evidence against the leader.
const failedCanaryLifetime = 10 * time.Second

// judgeAttempts finds out whether a leader's errors stop every pod, and whether the latest change is their cause.
func (p *pass) judgeAttempts() {
	leader := p.leader()
	if p.state.UnknownLeader != "" {
		// The leader's node is unknown, so use any node that runs the latest revision well in its place.
		leader = p.cluster.find(func(n *Node) bool { return n.RunsWell(p.cluster.Latest) })
	}

	switch {
	case p.state.Attempts.StopsEveryPod():
		p.awaitRecovery()
	case leader != nil && p.leaderIsUnmonitored():
		p.testUnmonitoredLeader(leader)
	default:
		p.examineFailedPod(leader)
	}
	if p.state.Attempts.StopsEveryPod() && leader != nil && !p.state.IsSuspended {
		p.rollBackIfChangeIsCause(leader)
	}
}

// examineFailedPod asks for a canary when the leader fails on a real pod.
// That pod alone proves nothing, because anyone who may create pods can create one that the scheduler fails on.
func (p *pass) examineFailedPod(leader *Node) {
	if leader == nil || leader.Scheduler.FailedPod == nil {
		p.state.Attempts = nil
		return
	}

	pod := *leader.Scheduler.FailedPod
	test := p.observed.LeaderTest
	failingSince := p.state.Timers.Since(TimerKey{"failed pod", pod.ID, int64(leader.Scheduler.Revision)})
	hasPassedSince := !test.Failed && test.Subject == pod.ID && !test.At.Before(failingSince)
	if p.canaryHasJustFailed(leader) {
		p.noteFailingLeader(leader, pod, cmp.Or(test.Error, pod.Error))
		return
	}

	if !hasPassedSince {
		p.request(TestLeader{Subject: pod.ID, Profile: pod.Profile})
	}
	p.state.Attempts = &FailingAttempts{Node: leader.Name, Pod: pod}
}

// testUnmonitoredLeader keeps giving the leader canaries, since no agent would report a failed pod.
func (p *pass) testUnmonitoredLeader(leader *Node) {
	pod := FailedPod{Profile: schedconfig.DefaultProfile}
	test := p.observed.LeaderTest
	if p.canaryHasJustFailed(leader) {
		p.noteFailingLeader(leader, pod, cmp.Or(test.Error, "it gives a test pod no answer"))
		return
	}

	p.state.Attempts = nil
	if test.Failed || p.state.Timers.Reached(test.At.Add(p.timings.CanaryInterval)) {
		p.request(TestLeader{Profile: pod.Profile})
	}
}

func (p *pass) noteFailingLeader(leader *Node, pod FailedPod, canaryError string) {
	p.state.Attempts = &FailingAttempts{Node: leader.Name, Pod: pod, CanaryError: canaryError}
	p.announce(EventAttemptsFailing, leader.Name, "The leader on node %s binds no pod with revision %d: %s",
		leader.Name, leader.Scheduler.Revision, canaryError)
}

func (p *pass) canaryHasJustFailed(leader *Node) bool {
	test := p.observed.LeaderTest
	gotNoAnswer := test.Failed && test.Error == ""
	if gotNoAnswer && !p.leaderIsUpButSilent(leader) {
		return false
	}
	return test.Failed && p.now.Sub(test.At) < failedCanaryLifetime
}

// leaderIsUpButSilent reports whether the leader was seen to be up between two canaries that got no answer.
// Until then there may simply be no leader, which is reported from the lease.
func (p *pass) leaderIsUpButSilent(leader *Node) bool {
	timers := &p.state.Timers
	holder := p.observed.Lease.Holder
	silentSince := timers.Since(TimerKey{What: "silent", Subject: holder})
	isUp := p.leaseUnchangedSince.After(silentSince)
	if leader.Scheduler.SkipsElection {
		isUp = leader.Serving()
	}
	return isUp && p.observed.LeaderTest.At.After(timers.Since(TimerKey{What: "silent while up", Subject: holder}))
}

// awaitRecovery tests a leader that binds nothing until a canary passes.
// Only a canary ends the fault, so that a change of leader does not make the status flap.
func (p *pass) awaitRecovery() {
	pod := p.state.Attempts.Pod
	test := p.observed.LeaderTest
	hasPassed := !test.At.IsZero() && !test.Failed
	switch {
	case hasPassed:
		p.state.Attempts = nil
		p.announce(EventRecovered, "", "The leader binds pods again, at revision %d", p.cluster.Latest)
	case p.state.Timers.Reached(test.At.Add(p.timings.FailingCanaryInterval)):
		p.request(TestLeader{Subject: pod.ID, Profile: pod.Profile})
	}
}

func (p *pass) rollBackIfChangeIsCause(leader *Node) {
	leaderRunsIt := p.latestIsApproved() && leader.HasIntact(p.cluster.Latest)
	fallbacks := p.state.Fallbacks()
	if !leaderRunsIt || fallbacks == nil {
		return
	}

	isProven := !p.state.MayRollBack()
	if isProven && !p.state.Timers.Lasted(TimerKey{What: "binding nothing"}, p.timings.ProvenGracePeriod) {
		return
	}

	comparison := p.observed.Comparison
	attempts := p.state.Attempts
	isAnswered := comparison.Revision == p.cluster.Latest &&
		!p.state.Timers.Reached(comparison.At.Add(p.timings.ComparisonInterval))
	working := slices.IndexFunc(fallbacks, func(a *Approval) bool { return a.Is(comparison.WorkingFallback) })
	switch {
	case !isAnswered:
		p.request(Compare{Revision: p.cluster.Latest, Node: leader.Name, Profile: attempts.Pod.Profile})
	case working >= 0:
		why := fmt.Sprintf("on node %s it binds no pod, while the configuration before it does: %s",
			leader.Name, attempts.CanaryError)
		p.rollBack(fallbacks[working], why)
	}
}
