package targetconfig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const longestRetryWait = 30 * time.Second

// outcome enters a job's result into the State.
type outcome func(rollout.State) rollout.State

// job is an inspection or a rehearsal. It runs beside the syncs, so that a rollback never waits for it.
type job struct {
	key    string
	cancel context.CancelFunc

	mutex    sync.Mutex
	outcome  outcome
	setbacks rollout.Setbacks
}

// runJob returns the outcome of the job for this proposal, or nil and its setbacks while it runs.
func (c *controller) runJob(ctx context.Context, action rollout.Action, state rollout.State, proposal rollout.Proposal) (outcome, rollout.Setbacks) {
	key, attempt := proposal.ImageKey(), c.inspect
	if action == rollout.Rehearse {
		key, attempt = proposal.Bundle.Hash(), c.rehearse
	}
	if c.job == nil || c.job.key != key {
		c.stopJob()
		ctx, cancel := context.WithCancel(ctx)
		c.job = &job{key: key, cancel: cancel}
		go c.retry(ctx, c.job, func(runner rehearsal.PodRunner) (outcome, error) { return attempt(ctx, runner, state, proposal) })
	}
	c.job.mutex.Lock()
	defer c.job.mutex.Unlock()
	return c.job.outcome, c.job.setbacks
}

func (c *controller) stopJob() {
	if c.job != nil {
		c.job.cancel()
		c.job = nil
	}
}

// retry takes the nodes in turn until an attempt runs its course.
func (c *controller) retry(ctx context.Context, j *job, attempt func(rehearsal.PodRunner) (outcome, error)) {
	for n := 0; ; n++ {
		result, err := outcome(nil), errors.New("no control-plane node is ready")
		if nodes := c.readyNodes(); len(nodes) > 0 {
			result, err = attempt(rehearsal.PodRunner{
				Client:      c.cluster.Kube,
				Node:        nodes[n%len(nodes)],
				NodeReady:   func(name string) bool { return slices.Contains(c.readyNodes(), name) },
				ServingCert: c.cluster.Secret(openshift.OperandNamespace, openshift.ServingCertSecret) != nil,
			})
		}
		if ctx.Err() != nil {
			return
		}
		j.mutex.Lock()
		if j.outcome = result; err != nil {
			klog.Warningf("The rehearsal will be retried: %v", err)
			j.setbacks = rollout.Setbacks{Count: n + 1, Last: finding.Clip(err.Error(), 800)}
		}
		j.mutex.Unlock()
		if c.wake(); err == nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(time.Duration(n+1)*time.Second, longestRetryWait)):
		}
	}
}

func (c *controller) readyNodes() []string {
	nodes, _ := c.cluster.Observe() // Without the KubeScheduler object there are none.
	return nodes.ReadyNodes()
}

func failed(key string, reason rollout.Reason, format string, args ...any) outcome {
	return func(s rollout.State) rollout.State {
		s.Failure = &rollout.Failure{Key: key, Reason: reason, Cause: strings.TrimRight(fmt.Sprintf(format, args...), ".") + "."}
		return s
	}
}

func (c *controller) inspect(ctx context.Context, runner rehearsal.PodRunner, _ rollout.State, proposal rollout.Proposal) (outcome, error) {
	image := proposal.Inputs.Release.Image
	inspection, err := runner.Inspect(ctx, image)
	switch {
	case err != nil:
		return nil, err
	case inspection.Failure != "":
		return failed(proposal.ImageKey(), rollout.ImageUnusable, "The image %s is refused, because it cannot run kube-scheduler: %s", image, inspection.Failure), nil
	}
	return func(s rollout.State) rollout.State {
		s.Image = inspection.Image
		return s
	}, nil
}

func (c *controller) rehearse(ctx context.Context, runner rehearsal.PodRunner, state rollout.State, proposal rollout.Proposal) (outcome, error) {
	// With bad credentials every candidate would be silent, and take minutes to be so.
	if err := tryCredentials(ctx, c.cluster); err != nil {
		return nil, err
	}
	stage := rehearsal.Rehearsal{Client: c.cluster.Kube, Runner: runner, Owner: rehearsal.Operator}
	verdict, err := stage.Run(ctx, rehearsal.NewCandidate(proposal.Bundle, state.LastGoodBundle(), proposal.Inputs))
	switch hash := proposal.Bundle.Hash(); {
	case err != nil:
		return nil, err
	case verdict.Failure != "":
		return failed(hash, rollout.RehearsalFailed, "The next revision (%s) failed its rehearsal and reached no node: %s",
			rollout.Change(state.ApprovedBundle(), proposal.Bundle), verdict.Failure), nil
	case verdict.Probe.Outcome == probe.NotCarried:
		return failed(hash, rollout.FixMissing, "The image %s is refused: in a probe %s, so it %s",
			proposal.Inputs.Release.Image, verdict.Probe.Detail, fixes.SchedulerError.Lacking()), nil
	}
	approval := &rollout.Approval{StartSeconds: int(verdict.Start.Seconds()), Warnings: verdict.Warnings}
	switch verdict.Probe.Outcome {
	case probe.Carried:
		approval.Probe = "passed"
	case probe.Inconclusive:
		approval.Probe = "inconclusive (" + verdict.Probe.Detail + ")"
	case probe.NotCarried:
	}
	return func(s rollout.State) rollout.State { return rollout.Approved(s, proposal, approval) }, nil
}

// sweep removes what a crashed operator or command line left of its rehearsals.
func (c *controller) sweep(ctx context.Context) error {
	if c.job != nil {
		return nil
	}
	configMaps, err := c.cluster.Operand.Core().V1().ConfigMaps().Lister().List(labels.Everything())
	if err != nil {
		return err
	}
	runs := map[string]bool{}
	note := func(object metav1.Object) {
		if run, from := rehearsal.Leftover(object); run != "" && time.Now().After(from) {
			runs[run] = true
		}
	}
	for _, configMap := range configMaps {
		note(configMap)
	}
	for _, pod := range c.cluster.Pods() {
		note(pod)
	}
	for run := range runs {
		err = errors.Join(err, rehearsal.Delete(ctx, c.cluster.Kube, run))
	}
	return err
}
