package rehearsal

import (
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// leaderLimit is how long the leader gets to bind a canary.
// It allows several attempts, so one brief error is no failure.
const leaderLimit = 10 * time.Second

// TestLeader gives the real scheduler a canary. It returns once the canary is bound or unschedulable.
// After a timeout it returns the last answer, which is the zero value if none came.
func (c *ControlPlane) TestLeader(ctx context.Context, running bundle.Bundle, profile string) (probe.Answer, error) {
	group := c.NewGroup()
	defer group.CleanUp(ctx)

	name := group.Name
	pods := c.Client.CoreV1().Pods(c.Layout.Namespace)
	// A rollback may have taken the profile away.
	canary := probe.Canary(c.Layout, name, running.ProfileOrDefault(profile), group.Labels)
	canary.Spec.PriorityClassName = c.Layout.UrgentCanaryPriorityClass
	if err := createCanary(ctx, c.Cluster, canary); err != nil {
		return probe.Answer{}, err
	}

	var answer probe.Answer
	deadline := time.Now().Add(leaderLimit)
	if running.HasBinder() {
		deadline = deadline.Add(binderconfig.RetryFor) // The pod shows no error until the binder gives up.
	}
	err := wait.PollUntilContextCancel(ctx, run.PollInterval, false, func(ctx context.Context) (bool, error) {
		pod, err := pods.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return false, fmt.Errorf("cannot read a canary pod: %w", err)
		}
		answer = probe.AnswerTo(pod)
		return answer.ShowsHealth() || time.Now().After(deadline), nil
	})
	answer.Message = finding.Clip(strings.ReplaceAll(answer.Message, name, "canary"), 600)
	return answer, err
}

// ChangeIsCause reports whether one Bundle binds a canary, and the Bundle that followed it does not.
// The earlier one goes first, so that a fault which ends meanwhile is not blamed on the change.
func (r Rehearsal) ChangeIsCause(ctx context.Context, before, after bundle.Bundle, profile string) (bool, error) {
	if before.Stock() {
		return false, nil // The stock operator's pod cannot be rehearsed.
	}

	earlier, err := r.runScheduler(ctx, oneCanary(before, profile))
	if err != nil || !earlier.canaries[0].answer.Bound {
		return false, err
	}

	later, err := r.runScheduler(ctx, oneCanary(after, profile))
	if err != nil {
		return false, err
	}
	if observation.IsAPIServerError(later.exit, r.Runner.APIServer()) {
		return false, fmt.Errorf("the scheduler stopped for a reason outside it: %s", later.exit)
	}
	return !later.canaries[0].answer.ShowsHealth(), nil
}
