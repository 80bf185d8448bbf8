package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// carryOut takes the engine's actions, and reports the nodes' status.
func (c *Controller) carryOut(
	ctx context.Context, state *rollout.State, cluster rollout.Cluster, proposal *gate.Proposal,
	actions []rollout.Action,
) error {
	var failed InstallErrors
	var errs []error
	var tests []rollout.TestOnBase
	for _, action := range actions {
		switch action := action.(type) {
		case rollout.Announce:
			c.announce(action)
		case rollout.Install:
			failed.add(action, state, c.Target.Install(ctx, action))
		case rollout.CheckAccess:
			c.checkAccess(ctx)
		case rollout.TestLeader:
			c.testLeader(ctx, action, state.ApprovedBundle())
		case rollout.Compare:
			c.compare(ctx, action, state)
		case rollout.TestOnBase:
			tests = append(tests, action)
		case rollout.ReleaseLease:
			errs = append(errs, c.releaseLease(ctx, action.Lease))
		case rollout.TakeLease:
			errs = append(errs, c.Lease.take(ctx, action.Lease))
		case rollout.ReserveLease:
			errs = append(errs, c.Lease.reserve(ctx, action.Since))
		case rollout.HoldBack:
			errs = append(errs, c.holdBack(ctx, action))
		case rollout.EndLeaseReservation:
			errs = append(errs, c.Lease.reserve(ctx, time.Time{}))
		}
	}

	failed.Updates = errors.Join(failed.Updates, c.testOnOneBase(ctx, tests, proposal))
	if failed.Updates != nil || failed.Repairs != nil {
		c.Wake(retryWait)
	}
	return errors.Join(append(errs, c.Status.ReportNodes(ctx, cluster, state, failed))...)
}

func (e *InstallErrors) add(install rollout.Install, state *rollout.State, err error) {
	if err == nil {
		return
	}
	klog.ErrorS(err, "Cannot create an installer", "node", install.Node, "revision", install.Revision)
	if install.Revision == state.ProgressOf(install.Node).Current {
		e.Repairs = errors.Join(e.Repairs, err)
	} else {
		e.Updates = errors.Join(e.Updates, err)
	}
}

func (c *Controller) announce(decision rollout.Announce) {
	klog.InfoS("The engine decided", "event", decision.Event, "node", decision.Node, "reason", decision.Message)
	if decision.Event.IsWarning() {
		c.Recorder.Warning(string(decision.Event), decision.Message)
	} else {
		c.Recorder.Event(string(decision.Event), decision.Message)
	}
	if decision.Event == rollout.EventRollingBack {
		metrics.CountRollback()
	}
}

func (c *Controller) holdBack(ctx context.Context, hold rollout.HoldBack) error {
	holder, canHoldBack := c.Target.(SchedulerHolder)
	if !canHoldBack {
		return fmt.Errorf("holding the scheduler on %s back: %w", hold.Node, errors.ErrUnsupported)
	}
	return holder.HoldBack(ctx, hold)
}

func (c *Controller) checkAccess(ctx context.Context) {
	err := c.Credentials.CheckAccess(ctx)
	c.access.Checked = c.Clock.Now()
	c.access.Works = err == nil
	if err != nil {
		klog.ErrorS(err, "Not judging the latest revision")
		c.access.LastOutage = c.access.Checked
	}
	c.Wake(0)
}

func (c *Controller) testLeader(ctx context.Context, test rollout.TestLeader, approved bundle.Bundle) {
	c.leaderTest.ask(ctx, c.Wake, func(ctx context.Context) (rollout.LeaderTest, error) {
		answer, err := c.Rehearser.TestLeader(ctx, approved, test.Profile)
		if err != nil {
			return rollout.LeaderTest{}, err
		}
		answer.Message = finding.Conceal(answer.Message, c.Archive.Files(approved))
		klog.InfoS("Gave the leader a canary",
			"bound", answer.Bound, "reason", answer.Reason, "message", answer.Message)

		outcome := rollout.LeaderTest{Subject: test.Subject, At: c.Clock.Now(), Failed: !answer.ShowsHealth()}
		if outcome.Failed {
			outcome.Error = answer.Message
		}
		return outcome, nil
	})
}

func (c *Controller) compare(ctx context.Context, compare rollout.Compare, state *rollout.State) {
	// The gates may have approved another Bundle since the engine asked.
	if !state.Approved.Is(c.Target.Bundle(compare.Revision).Hash()) {
		return
	}
	fallbacks := state.Fallbacks()
	suspect := state.Approved.Bundle

	c.comparison.ask(ctx, c.Wake, func(ctx context.Context) (rollout.Comparison, error) {
		working, err := c.findWorkingFallback(ctx, compare, fallbacks, suspect)
		return rollout.Comparison{Revision: compare.Revision, At: c.Clock.Now(), WorkingFallback: working}, err
	})
}

func (c *Controller) findWorkingFallback(
	ctx context.Context, compare rollout.Compare, fallbacks []*rollout.Approval, suspect bundle.Bundle,
) (hash string, _ error) {
	for _, fallback := range fallbacks {
		isCause, err := c.Rehearser.ChangeIsCause(ctx, compare.Node, fallback.Bundle, suspect, compare.Profile)
		if err != nil {
			return "", err
		}
		klog.InfoS("Rehearsed the latest revision beside an earlier one",
			"revision", compare.Revision, "earlier", fallback.Revision, "changeIsCause", isCause)
		if isCause {
			return fallback.Hash, nil
		}
	}
	return "", nil
}

func (c *Controller) releaseLease(ctx context.Context, seen rollout.Lease) error {
	released, err := c.Lease.release(ctx, seen)
	if released {
		c.announce(rollout.Announce{
			Event:   rollout.EventLeaseReleased,
			Message: fmt.Sprintf("Freed the schedulers' lease, which %s has let run out", seen.Holder),
		})
	}
	return err
}
