package plugin

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const followInterval = 500 * time.Millisecond

// follower waits for what the operator makes of one edit.
type follower struct {
	client *inspect.Client
	screen *term.Screen
	// edit is the gate.EditDigest of what was stored, and policy is part of it.
	edit, policy string
	// untilProven also waits out the probation.
	untilProven bool
	// acceptHarm answers a refusal for harm, which comes if the operator sees another change than was foreseen.
	acceptHarm bool

	last    inspect.Rollout
	shown   inspect.Status
	trouble error
}

// follow returns when the operator has refused the edit or every node runs it, and after a rollback is complete.
func (f *follower) follow(ctx context.Context, timeout time.Duration) error {
	f.screen.Mark()
	defer f.screen.Erase()

	err := wait.PollUntilContextTimeout(ctx, followInterval, timeout, true, f.poll)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(f.trouble, fmt.Errorf("%s have passed (%s)", timeout, f.progressLine()))
	}
	return err
}

func (f *follower) poll(ctx context.Context) (done bool, _ error) {
	var now inspect.Rollout
	now, f.trouble = f.client.Rollout(ctx)
	if f.trouble != nil {
		return false, nil //nolint:nilerr // The API server may be restarting.
	}
	f.last = now
	f.show()

	decision := now.State.Decision
	switch {
	case decision.Edit != f.edit:
		return false, f.checkNotOverwritten(ctx)
	case decision.Reason == rollout.HarmsWorkloads && f.acceptHarm:
		return false, acceptHarm(ctx, f.client, decision.Acceptance)
	case decision.Reason == rollout.RolledBack:
		// A rollback's message says what is running, and may be a moment behind the nodes.
		return now.Delivered() && strings.Contains(decision.Refusal, now.Cluster.Running()), nil
	case decision.Reason == "":
		awaitsProof := f.untilProven && now.State.MayRollBack()
		return now.Delivered() && !awaitsProof, nil
	}
	return decision.Refusal != "", nil
}

func (f *follower) checkNotOverwritten(ctx context.Context) error {
	stored, err := f.client.UserConfig(ctx)
	if err == nil && gate.EditDigest(stored, f.policy) != f.edit {
		return errors.New("someone else has changed the configuration since")
	}
	return nil
}

func (f *follower) show() {
	status := f.last.Status()
	if !f.screen.Terminal || reflect.DeepEqual(status, f.shown) {
		return
	}

	f.shown = status
	f.screen.Erase()
	f.screen.Say("%s", f.progressLine())
	printNodes(f.screen, status.Nodes)
}

func (f *follower) progressLine() string {
	decision, progressing := f.last.State.Decision, f.last.Health.Progressing
	switch {
	case decision.Edit != f.edit:
		return "Waiting for the operator to see the change."
	case decision.Reason == rollout.RolledBack:
		return "The new revision failed. Rolling back."
	case progressing.True:
		return progressing.Message
	case f.last.Delivered():
		return "Every node runs it. Waiting for its probation to end."
	}
	return "Waiting for every node to be ready."
}
