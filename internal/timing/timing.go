// Package timing holds the waits that the operator chooses for itself.
// A wait that follows from another program's behaviour, such as the kubelet's back-off, is a constant beside its use.
package timing

import "time"

// Timings is one value, so that tests can run the real operator with shorter waits.
type Timings struct {
	Rollout Rollout
	Status  Status
}

// Rollout is the engine's waits.
type Rollout struct {
	// MinReady is how long a new Bundle must stay ready on its first node before a second gets it.
	MinReady time.Duration
	// MinReadyAfterRestart applies to a scheduler that has restarted. It outlasts the ready moment of a crash loop.
	MinReadyAfterRestart time.Duration
	// Probation is how long a Bundle must run undisturbed on every node, with a leader at work, to be proven.
	// A rollout is over in seconds, so a slow crash shows only once every node has it.
	Probation time.Duration

	// ReadyTimeout is how long a new scheduler has to get ready on a cluster whose rehearsal was quick.
	// It outlasts the 55 s for which a node that has lost power can still read Ready.
	ReadyTimeout time.Duration
	// PodTimeout is how long a kubelet has to start a pod whose manifest is written, before the revision has failed.
	PodTimeout time.Duration
	// InstallTimeout ends the wait for that pod. It outlasts PodTimeout, so that a rollback comes first.
	InstallTimeout time.Duration
	// AlreadyFailing is how long a node must fail on the last good Bundle before its failures count for nothing.
	AlreadyFailing time.Duration

	// A node that differs from its revision is repaired after one of these. Both outlast a stale view of it.
	DriftGracePeriod, MissingPodGracePeriod time.Duration
	// CrashGracePeriod is how long a scheduler crashes on a proven Bundle before its files are written once more.
	CrashGracePeriod time.Duration
	// LastSchedulerGracePeriod is how long the other nodes get to bring up a scheduler before the last one is replaced.
	LastSchedulerGracePeriod time.Duration
	// ProvenGracePeriod lets something that a proven Bundle needs restart, before the Bundle is rolled back for it.
	ProvenGracePeriod time.Duration

	// The wait before a failed install is retried doubles from FirstRetry up to LongestRetry.
	FirstRetry, LongestRetry time.Duration
	// UnseenPodRetry applies to a pod that never shows in the API. It may well work, and each attempt restarts it.
	UnseenPodRetry time.Duration

	// CanaryInterval is how often a leader whose counters nobody reads is given a canary.
	CanaryInterval time.Duration
	// FailingCanaryInterval is how often a leader that binds nothing is given another.
	FailingCanaryInterval time.Duration
	// ComparisonInterval is how often the Bundle of such a leader is rehearsed beside the one before.
	ComparisonInterval time.Duration
}

// Status is how long each kind of problem must last before the status reports it.
type Status struct {
	// Unavailable outlasts a restart of the only scheduler.
	Unavailable time.Duration
	// Short outlasts an input being replaced.
	Short time.Duration
	// PodStart outlasts a pod's ordinary start, and ends before the engine gives an installer up.
	PodStart time.Duration
	// Usual applies to a problem that none of the others covers.
	Usual time.Duration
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
			Short:       15 * time.Second,
			PodStart:    time.Minute,
			Usual:       2 * time.Minute,
			Reboot:      10 * time.Minute,
		},
	}
}
