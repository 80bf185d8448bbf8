// Package rollout decides which revision each node gets, when a rollout continues and when it is rolled back.
// It does no I/O and is the same for every platform.
package rollout

import (
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// Observed is everything that the engine knows of the cluster at one moment. Any of it may be slightly stale.
type Observed struct {
	// CanaryCreationError is the error that kept the last TestLeader from completing, or "".
	CanaryCreationError string

	Cluster Cluster
	Lease   Lease

	// These are the latest answers to the actions CheckAccess, TestLeader, Compare and TestOnBase.
	Access        Access
	LeaderTest    LeaderTest
	Comparison    Comparison
	Compatibility Compatibility
}

// Next returns the State to store and the actions to take once it is stored. It changes neither argument.
// Call it whenever anything changes, and again after State.Timers.Wake. Any action may be lost or taken twice.
func Next(state State, observed Observed, timings timing.Rollout, now time.Time) (State, []Action) {
	p := pass{state: state, observed: observed, timings: timings, now: now}
	p.state.Timers.Begin(now)

	p.followNodes()
	p.followLease()
	if p.state.Approved == nil || p.cluster.Latest == 0 {
		return p.state, p.actions
	}

	p.recordRevision()
	p.followBases()
	p.followAgents()
	p.noteAlreadyFailingNodes()
	p.judgeNodes()
	p.judgeAttempts()
	p.followRollback()

	p.confirmNodes()
	p.recordCompletion()
	p.followProbation()
	p.followReservation()
	p.startInstalls()
	p.holdBackSchedulersWithoutSettings()

	return p.state, p.actions
}

// pass is one call of Next. It replaces the State's slices and pointers, and never writes through the caller's.
type pass struct {
	state    State
	observed Observed
	timings  timing.Rollout
	now      time.Time

	// cluster is the observed Cluster after State.Join. Its nodes are in the order of state.Nodes.
	cluster Cluster
	// leaseIsRenewed says that some scheduler is leading.
	leaseIsRenewed      bool
	leaseUnchangedSince time.Time
	actions             []Action
}

func (p *pass) request(action Action) {
	p.actions = append(p.actions, action)
}

func (p *pass) announce(event Event, node, format string, args ...any) {
	p.request(Announce{Event: event, Node: node, Message: fmt.Sprintf(format, args...)})
}

// timestamp returns the current time as the State stores it: in UTC and whole seconds.
func (p *pass) timestamp() time.Time {
	return p.now.UTC().Truncate(time.Second)
}

// latestIsApproved reports whether the latest revision holds the approved Bundle.
// It is false from an approval or a rollback until the next revision is created.
func (p *pass) latestIsApproved() bool {
	return p.state.Approved != nil && p.cluster.LatestHash == p.state.Approved.Hash
}

// latestIsLastGood reports whether every node has run the latest revision's Bundle before.
func (p *pass) latestIsLastGood() bool {
	return p.state.LastGood.Is(p.cluster.LatestHash)
}
