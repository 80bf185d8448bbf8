package rollout

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
)

// Node is one control-plane node.
type Node struct {
	Name string
	// ID is the Node's UID, which tells a replacement machine from an earlier one of the same name.
	ID    string
	Ready bool
	// Leads says that the lease names this node, or that its scheduler works without one.
	Leads bool

	// HasOwnManifest says that another tool writes the scheduler's manifest, and a Bundle goes over it.
	HasOwnManifest bool
	// Base is the digest of that manifest. State.Join supplies the last known one while no pod is seen.
	Base string

	// Current is the last revision that was confirmed to run well here.
	Current int32
	// Target is the revision that is on its way to being confirmed or repaired, or 0. State.Join sets it.
	Target int32

	// Wait says why the node does not get an install that it needs. State.Join sets it.
	Wait Wait

	// Scheduler is the zero value when no scheduler pod is seen on the node.
	Scheduler Scheduler
	// Installer is the node's newest installer, or the zero value.
	Installer Installer
	Agent     Agent
}

// Agent is what is known of the program that reports on a node, and what it has found in the manifests' folder.
type Agent struct {
	// IsStandalone says that the agent has a pod of its own. Only such an agent reports heartbeats and its host name.
	IsStandalone bool
	// Heartbeat changes as long as a standalone agent reports.
	Heartbeat time.Time
	// PodFault says why a standalone agent is not working, such as "has no pod".
	PodFault string
	// CounterError says why the agent cannot read the leading scheduler's metrics.
	CounterError string
	// APIServer is the URL in the scheduler's kubeconfig, or "".
	APIServer string

	// SeesManifestWithoutSettings says that the scheduler's manifest has no overlay now, whichever pod still runs.
	SeesManifestWithoutSettings bool
	// SecondManifests are the paths of other files that describe the scheduler's pod.
	SecondManifests []string
}

// Scheduler is a node's static pod, as its kubelet and its own report describe it.
type Scheduler struct {
	Revision int32
	Attempt  int
	// Hash is that of the revision's Bundle, or "" if it cannot be read.
	Hash string

	// Started says that the images are present and the kubelet has tried to start the scheduler's container.
	Started bool
	Ready   bool
	// LastReportedReady is the readiness that the node itself last reported.
	// Ready differs when the node controller has marked the pods of an unreachable node as not ready.
	LastReportedReady bool
	// Waiting is the kubelet's reason for not starting a container.
	Waiting string

	Restarts int32
	// LastExit is a container's latest failure, even if it is ready again.
	LastExit *Exit
	// UpSince is when the last container started.
	UpSince time.Time

	// SkipsElection says that the scheduler binds pods without holding the lease.
	SkipsElection bool
	// WaitsForSettings says that the scheduler has no settings, and that HoldBack has turned its leader election on.
	WaitsForSettings bool
	// HasUnmarkedLease says that the scheduler has an overlay, but not the lease duration by which the admission policy
	// recognizes one. It cannot take a reserved lease.
	HasUnmarkedLease bool

	// Changed names the files on the node that are not as they were installed.
	Changed []string
	// FailedPod is set while the scheduler leads and most of its attempts end in errors.
	FailedPod *FailedPod
	// Binder is the binder's status, or nil if the node reports none.
	Binder *binderconfig.Status
}

// Exit is a container's failure.
type Exit struct {
	Container string
	Error     string
	At        time.Time
	// Count is how often the container has ended.
	Count int32
	Cause ExitCause
}

// ExitCause says how much an exit tells about the revision.
type ExitCause int

const (
	// ExitUnexplained may or may not be the revision's fault, so one such exit proves nothing.
	ExitUnexplained ExitCause = iota
	// ExitPanic is always the program's own fault.
	ExitPanic
	// ExitOutside is an exit whose error is about the API server, the credentials or the lease.
	ExitOutside
)

// FailedPod is a pod that the leader has answered with SchedulerError.
type FailedPod struct {
	ID string `json:"id"`
	// Name includes the namespace.
	Name    string `json:"name"`
	Profile string `json:"profile"`
	Error   string `json:"error"`
}

// Installer is a run of the program that puts a revision on a node.
type Installer struct {
	Revision int32
	Attempt  int
	Phase    InstallerPhase
	// IsRunning says that the installer's container is running, and so is about to replace the manifest.
	IsRunning bool
	// Error is set in the phase InstallerFailed.
	Error string
	// HeldAt is the step at which the installer's pod waits to start. Waiting is the kubelet's reason, if any.
	HeldAt  InstallerStep
	Waiting string
}

// InstallerStep is a step that a pod must pass before the kubelet starts its container.
type InstallerStep int

// The steps, in order. NotHeld is for an Installer that has started or ended.
const (
	NotHeld InstallerStep = iota
	NotAdmitted
	NoSandbox
	ContainerWaiting
)

// InstallerPhase is how far an Installer has come.
type InstallerPhase int

// The phases. InstallerRunning includes an Installer that has yet to start.
const (
	InstallerRunning InstallerPhase = iota
	InstallerSucceeded
	InstallerFailed
)

// Serving reports whether the node and its scheduler are both ready.
func (n *Node) Serving() bool { return n.Ready && n.Scheduler.Ready }

// HasIntact reports whether the node's pod is the revision's, with every file as installed.
func (n *Node) HasIntact(revision int32) bool {
	return n.Scheduler.Revision == revision && len(n.Scheduler.Changed) == 0
}

// RunsWell reports whether the node has the revision intact, and is Serving.
func (n *Node) RunsWell(revision int32) bool { return n.HasIntact(revision) && n.Serving() }

// IsSettledOn reports whether the node runs the revision well, and nothing more is under way on it.
func (n *Node) IsSettledOn(revision int32) bool {
	return n.Current == revision && n.Target == 0 && n.RunsWell(revision)
}

// SchedulerIsFailing reports whether a ready node's scheduler has started but is not ready.
// A missing pod does not count.
func (n *Node) SchedulerIsFailing() bool {
	return n.Ready && n.Scheduler.Started && !n.Scheduler.Ready
}

// Drift says how the node differs from a revision that it should hold. It is a phrase that follows the node's name.
func (n *Node) Drift(revision int32) (drift string, drifted bool) {
	scheduler := &n.Scheduler
	switch {
	case scheduler.Revision == 0:
		return "has no scheduler pod", true
	case scheduler.Revision != revision && n.HasNoSettings():
		return "has a new manifest, without the settings", true
	case scheduler.Revision != revision:
		return fmt.Sprintf("runs revision %d in place of %d", scheduler.Revision, revision), true
	case len(scheduler.Changed) > 0:
		return "has changed or missing files: " + strings.Join(scheduler.Changed, ", "), true
	}
	return "", false
}

// CrashLooping reports whether a container is down after failing at least twice.
func (s *Scheduler) CrashLooping() bool { return !s.Ready && s.HasFailedRepeatedly() }

// HasFailedRepeatedly reports whether a container has failed at least twice, even if it is up just now.
func (s *Scheduler) HasFailedRepeatedly() bool { return s.LastExit != nil && s.LastExit.Count >= 2 }

// HasCrashed reports whether the last exit may be the revision's fault.
func (s *Scheduler) HasCrashed() bool { return s.LastExit != nil && s.LastExit.Cause != ExitOutside }
