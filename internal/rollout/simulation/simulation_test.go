// Package simulation plays a cluster around the engine, with seeded faults, and checks what the engine promises.
package simulation

import (
	"flag"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

var (
	histories = flag.Int("histories", 10_000, "How many histories to play on OpenShift; kubeadm gets a tenth as many")
	onlySeed  = flag.Int("seed", 0, "Play only this history, and print it")
)

const (
	// calmLimit is how long the cluster has to converge once the faults have stopped.
	calmLimit = 40 * minute
	// stepLimit ends a history in which the engine never lets time pass.
	stepLimit = 20_000
)

var commonEvents = []rollout.Event{
	rollout.EventInstalling, rollout.EventConfirmed, rollout.EventComplete, rollout.EventProven,
	rollout.EventInstallFailed, rollout.EventReinstalling, rollout.EventNodeAlreadyFailing, rollout.EventRollingBack,
	rollout.EventRolledBack, rollout.EventAttemptsFailing, rollout.EventRecovered,
}

func TestOpenShift(t *testing.T) { playAll(t, false, *histories, rollout.EventLeaseReleased) }

func TestKubeadm(t *testing.T) { playAll(t, true, *histories/10, rollout.EventProtectionOff) }

// playAll takes the one decision that only its platform must reach.
func playAll(t *testing.T, onKubeadm bool, count int, own rollout.Event) {
	if *onlySeed != 0 {
		w := play(*onlySeed, onKubeadm, true)
		t.Log("\n" + strings.Join(w.log, "\n"))
		if w.violation != "" {
			t.Error(w.violation)
		}
		return
	}

	played := make([]outcome, count)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range played {
		workers.Go(func() error {
			played[i] = play(i+1, onKubeadm, false).outcome
			return nil
		})
	}
	_ = workers.Wait() // No worker returns an error.

	reportViolations(t, onKubeadm, played)
	expectCoverage(t, played, append([]rollout.Event{own}, commonEvents...))
}

// reportViolations plays the shortest failed history again, this time with its log.
func reportViolations(t *testing.T, onKubeadm bool, played []outcome) {
	t.Helper()
	failed := slices.DeleteFunc(slices.Clone(played), func(o outcome) bool { return o.violation == "" })
	if len(failed) == 0 {
		return
	}
	if testing.Verbose() {
		for _, o := range failed {
			t.Log("seed", o.seed, o.violation)
		}
	}
	shortest := slices.MinFunc(failed, func(a, b outcome) int { return a.steps - b.steps })
	log := strings.Join(play(shortest.seed, onKubeadm, true).log, "\n")
	t.Fatalf("%d of %d histories fail (go test ./internal/rollout/simulation -run %s -seed %d):\n%s\nVIOLATION: %s",
		len(failed), len(played), t.Name(), shortest.seed, log, shortest.violation)
}

// expectCoverage fails a simulation that has become too tame to reach one of the engine's decisions.
func expectCoverage(t *testing.T, played []outcome, events []rollout.Event) {
	t.Helper()
	steps := 0
	reached := map[rollout.Event]int{}
	for _, o := range played {
		steps += o.steps
		for _, event := range o.events {
			reached[event]++
		}
	}
	t.Logf("%d histories, %d steps; histories that reached each decision: %v", len(played), steps, reached)

	for _, event := range events {
		if reached[event] < len(played)/200 {
			t.Errorf("only %d histories reach %s", reached[event], event)
		}
	}
}

// play runs one history: faults at random times, and then calm.
func play(seed int, onKubeadm, withLog bool) *world {
	w := newWorld(seed, onKubeadm, withLog)

	for range 1 + w.random.IntN(8) {
		// Most faults fall into the rollout or the probation that the last one began.
		gap := pick(w, 3, 15, minute, 4*minute)
		w.runUntil(w.now+w.between(1, gap), nil)
		w.injectFault()
	}

	w.runUntil(w.faultsEnd, nil)
	w.say("the faults have stopped")
	w.runUntil(w.now+calmLimit/2, w.hasConverged)
	if onKubeadm {
		w.liftBars()
	}
	w.checkEnd()
	return w
}

// runUntil jumps from one moment at which something happens to the next. done may be nil.
func (w *world) runUntil(end second, done func() bool) {
	for w.violation == "" {
		w.steps++
		w.advance()
		w.operator.sync(w)
		w.checkStep()

		isDone := done != nil && done()
		if w.now >= end || isDone {
			return
		}
		if w.steps > stepLimit {
			w.violate("the engine never comes to rest")
		}
		w.now = min(end, w.nextMoment())
	}
}
