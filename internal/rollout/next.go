// Package rollout decides what each node gets, when to go on and when to go back.
// It does no I/O and knows no platform.
package rollout

import (
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// Observed is all that the engine knows of the world at one moment. Any of it may be a little stale.
type Observed struct {
	// CanaryObstacle is the error that has kept the last TestLeader from an answer.
	CanaryObstacle string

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

	// cluster is the observed one, joined with the State. Its nodes are in the order of state.Nodes.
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

// timestamp is the present, as it is stored.
func (p *pass) timestamp() time.Time {
	return p.now.UTC().Truncate(time.Second)
}

// latestIsApproved is false between a decision and the revision that carries it.
func (p *pass) latestIsApproved() bool {
	return p.state.Approved != nil && p.cluster.LatestHash == p.state.Approved.Hash
}

// latestIsLastGood reports whether every node has run the latest revision's Bundle before.
func (p *pass) latestIsLastGood() bool {
	return p.state.LastGood.Is(p.cluster.LatestHash)
}
