// Package timing holds the operator's timeouts, grace periods and intervals that tests may shorten.
// One that follows from another program's behaviour, such as the kubelet's back-off, is a constant beside its use.
package timing

import "time"

// Timings holds all of them in one value, so that tests can run the real operator with shorter waits.
type Timings struct {
	Rollout Rollout
	Status  Status
}

// Rollout holds the timings of the rollout engine.
type Rollout struct {
	// MinReady is how long a new Bundle must stay ready on its first node before any other node gets it.
	MinReady time.Duration
	// MinReadyAfterRestart replaces MinReady, on any node, for a scheduler that has restarted.
	// It is longer than a crash-looping scheduler stays ready.
	MinReadyAfterRestart time.Duration
	// Probation is how long a Bundle must run without a restart on every node, with a working leader, to be proven.
	// A rollout takes only seconds, so a slow crash shows only after every node has the Bundle.
	Probation time.Duration

	// ReadyTimeout is the least time that a new scheduler gets to become ready. A slow rehearsal extends it.
	// It is longer than the 55 s for which a node that has lost power can still be Ready.
	ReadyTimeout time.Duration
	// PodTimeout is how long the pod may take to appear after its manifest is written, before the revision has failed.
	PodTimeout time.Duration
	// InstallTimeout is when an install whose pod has not appeared is abandoned.
	// It is longer than PodTimeout, so that a rollback comes first.
	InstallTimeout time.Duration
	// AlreadyFailing is how long a node must fail on the last good Bundle before it stops counting against a new one.
	AlreadyFailing time.Duration

	// These are how long a node may differ from its revision, or have no scheduler pod, before it is repaired.
	// Both are long enough for a stale cache to catch up.
	DriftGracePeriod, MissingPodGracePeriod time.Duration
	// CrashGracePeriod is how long a scheduler may crash on a proven Bundle before its files are installed again.
	CrashGracePeriod time.Duration
	// LastSchedulerGracePeriod is how long the other nodes get to bring up a scheduler before the last one is replaced.
	LastSchedulerGracePeriod time.Duration
	// ProvenGracePeriod is how long the leader may bind nothing before a proven Bundle can be rolled back.
	// It gives a dependency, such as an extender, time to restart.
	ProvenGracePeriod time.Duration

	// The wait before a failed install is retried doubles from FirstRetry up to LongestRetry.
	FirstRetry, LongestRetry time.Duration
	// UnseenPodRetry is the wait before another install of a pod that keeps failing to appear in the API.
	// It is long because that pod may be working, and each attempt restarts it.
	UnseenPodRetry time.Duration

	// CanaryInterval is how often the leader is given a canary pod while no agent reads its metrics.
	CanaryInterval time.Duration
	// FailingCanaryInterval is how often a leader that binds nothing is given another canary pod.
	FailingCanaryInterval time.Duration
	// ComparisonInterval is how often the Bundle of a leader that binds nothing is compared with the previous one.
	ComparisonInterval time.Duration
}

// Status is how long each kind of problem must last before the status reports it.
type Status struct {
	// Unavailable applies when no scheduler is ready. It is longer than a restart of the only scheduler.
	Unavailable time.Duration
	// Replacement applies to a missing input or a second manifest. It is longer than it takes to replace either.
	Replacement time.Duration
	// PodStart applies to an installer or scheduler pod that does not start. It is longer than an ordinary start.
	PodStart time.Duration
	// Default applies to a problem that none of the others covers.
	Default time.Duration
	// Reboot applies to whatever a control-plane node's reboot can cause.
	Reboot time.Duration
}

// Default returns the timings that docs/architecture.md and docs/conditions.md describe.
func Default() Timings {
	return Timings{
		Rollout: Rollout{
			MinReady:                 4 * time.Second,
			MinReadyAfterRestart:     15 * time.Second,
			Probation:                2 * time.Minute,
			ReadyTimeout:             time.Minute,
			PodTimeout:               time.Minute,
			InstallTimeout:           90 * time.Second,
			AlreadyFailing:           time.Minute,
			DriftGracePeriod:         5 * time.Second,
			MissingPodGracePeriod:    30 * time.Second,
			CrashGracePeriod:         time.Minute,
			LastSchedulerGracePeriod: time.Minute,
			ProvenGracePeriod:        2 * time.Minute,
			FirstRetry:               5 * time.Second,
			LongestRetry:             2 * time.Minute,
			UnseenPodRetry:           15 * time.Minute,
			CanaryInterval:           15 * time.Second,
			FailingCanaryInterval:    10 * time.Second,
			ComparisonInterval:       time.Minute,
		},
		Status: Status{
			Unavailable: 30 * time.Second,
			Replacement: 15 * time.Second,
			PodStart:    time.Minute,
			Default:     2 * time.Minute,
			Reboot:      10 * time.Minute,
		},
	}
}
