// Package pipeline runs the engine and the gates over one stored State, and carries out what they decide.
package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/openshift/library-go/pkg/operator/events"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/version"
)

// Name is the controller's name, and the prefix of its Degraded condition.
const Name = "TargetConfig"

const (
	// apiServerPoll is how often the API server's version is read while a scheduler waits for it.
	apiServerPoll = 5 * time.Second
	// cacheWait is long enough for a cache to catch up after a conflict.
	cacheWait = time.Second
)

// Controller runs the engine and the gates on each Sync. Its exported fields are its dependencies.
type Controller struct {
	Release     bundle.Release
	Source      Source
	Target      Target
	Status      Status
	Credentials Credentials
	Rehearser   Rehearser
	Store       *Store
	Archive     *Archive
	Lease       Lease
	Recorder    events.Recorder
	Clock       clock.PassiveClock
	Timings     timing.Rollout
	// Wake asks for another Sync after a while. Any goroutine may call it.
	Wake func(after time.Duration)

	timers        rollout.Timers
	inspection    job[run.Inspection]
	rehearsal     job[rehearsal.Verdict]
	access        rollout.Access
	leaderTest    backgroundCheck[rollout.LeaderTest]
	comparison    backgroundCheck[rollout.Comparison]
	compatibility backgroundCheck[rollout.Compatibility]
	lastStep      gate.Step
}

// Sync decides, stores the State, and only then acts, so that a crash at any point resumes with the same decision.
func (c *Controller) Sync(ctx context.Context) error {
	if !c.Source.Managed() {
		c.stopJobs()
		c.restartWaits()
		return nil
	}
	before, loadErr := c.Store.Load(ctx)
	wanted, readErr := c.Source.Read(ctx, &before) // This may ask the API server, so the nodes are observed after it.
	cluster, observeErr := c.Target.Observe()
	if err := errors.Join(observeErr, loadErr, readErr); err != nil {
		c.restartWaits()
		return err
	}

	state := before
	gate.RecordSuspension(&state, &wanted)
	state, actions := c.runEngine(state, cluster)
	cluster = state.Join(cluster)
	result, err := c.runGates(ctx, &state, cluster)
	if err != nil {
		return err
	}

	err = c.Store.Save(ctx, &state)
	if err == nil {
		logWaits(&before, &state)
		c.announceStep(&before, &state, result.step)
		err = errors.Join(
			c.Target.Publish(ctx, &state),
			c.carryOut(ctx, &state, cluster, result.proposal, actions),
			c.cleanUp(ctx, &state, result.proposal))
	}
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		c.Wake(cacheWait)
		return nil
	}

	gates := conditionsAt(result.step)
	gates.Generation = result.proposal.Generation
	metrics.SetBlocked(gates.Blocked.Reason)
	metrics.SetAttempts(state.Attempts)
	return errors.Join(err, result.recordErr, c.Status.ReportGates(ctx, gates))
}

func (c *Controller) runEngine(state rollout.State, cluster rollout.Cluster) (rollout.State, []rollout.Action) {
	state.Release = c.Release
	state.Operator = version.Own()
	state.Timers = c.timers
	if state.Approved == nil && cluster.Latest > 0 {
		running := cluster.OldestConfirmed()
		state.Adopt(c.Target.Bundle(cluster.Latest), c.Target.Bundle(running), running)
	}

	state, actions := rollout.Next(state, rollout.Observed{
		Cluster:             cluster,
		Lease:               c.Lease.observe(),
		Access:              c.access,
		LeaderTest:          c.leaderTest.lastAnswer(),
		CanaryCreationError: c.leaderTest.lastRetries().Last,
		Comparison:          c.comparison.lastAnswer(),
		Compatibility:       c.compatibility.lastAnswer(),
	}, c.Timings, c.Clock.Now())

	c.timers = state.Timers
	if c.timers.Wake() > 0 {
		c.Wake(c.timers.Wake())
	}
	return state, actions
}

func logWaits(before, after *rollout.State) {
	for _, progress := range after.Nodes {
		if wait := progress.Wait; wait.IsSet() && wait != before.ProgressOf(progress.Node).Wait {
			klog.InfoS("A node waits", "node", progress.Node, "reason", wait.Reason, "for", wait.String())
		}
	}
}

// restartWaits resets the engine's timers when it cannot run, since time that it did not observe must not count.
func (c *Controller) restartWaits() {
	c.timers = rollout.Timers{}
	c.access = rollout.Access{LastOutage: c.Clock.Now()}
}

func (c *Controller) stopJobs() {
	c.inspection.stop()
	c.rehearsal.stop()
}

// cleanUp deletes the leftovers of a crashed operator's or command line's rehearsals, and the Archive's unused Secrets.
func (c *Controller) cleanUp(ctx context.Context, state *rollout.State, proposal *gate.Proposal) error {
	gatesAreBusy := c.inspection.isStarted() || c.rehearsal.isStarted()
	if gatesAreBusy || c.leaderTest.isRunning() || c.comparison.isRunning() || c.compatibility.isRunning() {
		return nil
	}
	return errors.Join(c.Rehearser.CleanUp(ctx), c.Archive.CleanUp(ctx, state, proposal.Inputs.FilesSecret()))
}
