package pipeline

import (
	"context"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// A platform implements Source and Target. test/conformance checks every Target against the rules stated here.

// Source says what the administrator wants, wherever it was written.
type Source interface {
	// Managed reports whether the operator may write.
	Managed() bool
	// Read returns what the cluster's objects ask for now, rendered if it can be.
	Read(ctx context.Context, state *rollout.State) (gate.Proposal, error)
}

// Target is what runs the schedulers: it makes revisions of Bundles, and takes revisions to nodes.
// Publish and Install may be called again with the same argument, and then change nothing.
type Target interface {
	// Observe returns the control plane as it is now. It writes nothing.
	Observe() (rollout.Cluster, error)
	// Bundle returns a revision's Bundle, or nil if there is no such revision.
	Bundle(revision int32) bundle.Bundle
	// Publish causes a revision of the approved Bundle to be created, unless the latest holds it. It changes no node.
	Publish(ctx context.Context, state *rollout.State) error
	// Install starts to put a revision on one node. Observe then shows the installer, and later the scheduler.
	Install(ctx context.Context, install rollout.Install) error
}

// BaseProvider is a Target whose nodes have manifests of their own, which a Bundle goes over.
type BaseProvider interface {
	Bases() observation.Bases
}

func basesOf(target Target) observation.Bases {
	if provider, hasBases := target.(BaseProvider); hasBases {
		return provider.Bases()
	}
	return observation.Bases{}
}

// Status publishes the controller's own conditions.
type Status interface {
	ReportGates(ctx context.Context, gates health.Gates) error
	// ReportNodes publishes the nodes' status. The cluster has been through State.Join.
	ReportNodes(ctx context.Context, cluster rollout.Cluster, state *rollout.State, failed InstallErrors) error
}

// InstallErrors say why installers could not be created.
type InstallErrors struct{ Updates, Repairs error }

// Credentials are the scheduler's own credentials.
type Credentials interface {
	// CheckAccess makes a request with the credentials. It fails if the API server is unreachable or rejects them.
	CheckAccess(ctx context.Context) error
	HasServingCert() bool
}

// Rehearser runs schedulers and canaries beside the real ones. Its errors are transient, and are retried.
type Rehearser interface {
	Inspect(ctx context.Context, node string, program bundle.Program) (run.Inspection, error)
	Rehearse(ctx context.Context, node string, candidate rehearsal.Candidate) (rehearsal.Verdict, error)
	TestLeader(ctx context.Context, running bundle.Bundle, profile string) (probe.Answer, error)
	ChangeIsCause(ctx context.Context, node string, before, after bundle.Bundle, profile string) (bool, error)
	// CleanUp removes what earlier runs have left. It must not be called while one is running.
	CleanUp(ctx context.Context) error
}

// BaseTester is a Rehearser for nodes with manifests of their own. The engine asks for these tests only for such nodes.
type BaseTester interface {
	// RehearseOnBase rehearses an approved Bundle on a node's base that has appeared since the approval.
	RehearseOnBase(ctx context.Context, node string, candidate rehearsal.Candidate) (rollout.Compatibility, error)
	// DescribeOnBase finds out which scheduler the Bundle gives on a node's base, without rehearsing it.
	DescribeOnBase(ctx context.Context, node string, files bundle.Bundle) (rollout.Compatibility, error)
}

// SchedulerHolder is a Target whose nodes may have a scheduler that runs without leader election.
type SchedulerHolder interface {
	// HoldBack makes such a scheduler wait for the settings.
	HoldBack(ctx context.Context, hold rollout.HoldBack) error
}
