package rollout

import (
	"slices"
	"time"
)

// Action is one of the types in this file.
type Action interface{ isAction() }

// Install asks for the installer pod of one attempt to exist on a node.
type Install struct {
	Node     string
	Revision int32
	// Attempt counts from 0. Each attempt gives the node a new pod, which carries the number.
	Attempt int

	// Base is the base that the revision was rehearsed on, or AnyBase.
	Base string
	// Removes asks for the overlay to be removed instead of installed.
	Removes bool
}

// TestOnBase asks that a revision is tried on a node's base. The answer is a Compatibility.
type TestOnBase struct {
	Node     string
	Revision int32
}

// CheckAccess asks for a request with the scheduler's own credentials. The answer is an Access.
type CheckAccess struct{}

// TestLeader asks that the leader is given a canary pod. The answer is a LeaderTest.
type TestLeader struct {
	// Subject is the ID of the failed pod that prompted the test, or "".
	Subject string
	Profile string
}

// Compare asks for rehearsals of State.Fallbacks, and then of the approved Bundle. The answer is a Comparison.
type Compare struct {
	Revision int32
	Node     string
	Profile  string
}

// ReleaseLease asks that the schedulers' lease is freed, unless it has changed since it was observed.
type ReleaseLease struct{ Lease Lease }

// TakeLease asks that the lease is taken from a leader without the settings, unless its holder has changed.
// The lease must stay held for one more lease duration, during which that leader notices and stops.
type TakeLease struct{ Lease Lease }

// ReserveLease asks that a scheduler without the settings may take the lease only when LeaseReservation has passed,
// both since this time and since the lease was last renewed.
type ReserveLease struct{ Since time.Time }

// HoldBack asks that leader election is turned on for a scheduler that has no settings and binds pods without the
// lease. The scheduler then waits, because the lease is reserved.
type HoldBack struct {
	Node string
	// Since identifies the request, so that a repeat can be told from a new one.
	Since time.Time
}

// EndLeaseReservation asks that any scheduler may take the lease.
type EndLeaseReservation struct{}

// Announce asks for a log line and a Kubernetes event that explain a decision.
type Announce struct {
	Event Event
	// Node is empty for a decision about the whole cluster.
	Node    string
	Message string
}

func (Install) isAction()             {}
func (TestOnBase) isAction()          {}
func (CheckAccess) isAction()         {}
func (TestLeader) isAction()          {}
func (Compare) isAction()             {}
func (ReleaseLease) isAction()        {}
func (Announce) isAction()            {}
func (TakeLease) isAction()           {}
func (ReserveLease) isAction()        {}
func (EndLeaseReservation) isAction() {}
func (HoldBack) isAction()            {}

// Event names a kind of decision. These values are public, as the reasons of Kubernetes events.
type Event string

// The events of a rollout that goes well.
const (
	EventInstalling Event = "NodeTargetRevisionChanged"
	EventConfirmed  Event = "NodeCurrentRevisionChanged"
	EventComplete   Event = "RolloutComplete"
	EventProven     Event = "ProbationPassed"
	EventRecovered  Event = "AttemptsRecovered"
)

// The events that are warnings.
const (
	EventInstallFailed      Event = "InstallerPodFailed"
	EventReinstalling       Event = "SchedulerReinstalled"
	EventNodeAlreadyFailing Event = "NodeAlreadyFailing"
	EventAttemptsFailing    Event = "AttemptsFailing"
	EventProtectionOff      Event = "ProtectionOff"
	EventLeaseReleased      Event = "LeaseReleased"
	EventRollingBack        Event = "RollingBack"
	EventRolledBack         Event = "RolledBack"
)

// IsWarning reports whether the event is about a fault.
func (e Event) IsWarning() bool {
	return !slices.Contains([]Event{EventInstalling, EventConfirmed, EventComplete, EventProven, EventRecovered}, e)
}
