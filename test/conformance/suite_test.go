// Package conformance holds every pipeline.Target to the same rules, and opens what earlier releases have stored.
package conformance

import (
	"slices"
	"testing"
	"testing/synctest"

	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// platform is a Target, and whatever else on a cluster answers to it.
type platform interface {
	pipeline.Target
	// inputs are those of a cluster with no settings.
	inputs() bundle.Inputs
	// advance lets the cluster carry out what the Target has asked for. Every installer succeeds.
	advance()
	// crash has a node's scheduler exit for the second time.
	crash(node string)
}

var nodeNames = []string{"a", "b", "c"}

func TestEveryTargetKeepsTheRules(t *testing.T) {
	platforms := map[string]func(*world) platform{
		"openshift": newOpenShift,
		"kubeadm":   newKubeadm,
		"systemd":   newSystemd,
	}
	rules := map[string]func(*world){
		"a Bundle becomes one revision, and reaches no node by that": publishesOnce,
		"an install changes one node, however often it is asked for": installsOnce,
		"observing writes nothing":                                   observesOnly,
		"a change goes to one node first, and then to all":           rollsOut,
		"a change that crashes is rolled back":                       rollsBack,
	}
	for name, create := range platforms {
		for rule, check := range rules {
			t.Run(name+"/"+rule, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { check(newWorld(t, create)) })
			})
		}
	}
}

// publishNext approves other settings, as the gates would, and publishes them twice.
func publishNext(w *world) bundle.Bundle {
	w.propose(2)
	state := w.state()
	state.Approve(rollout.Approval{Hash: w.proposal.Bundle.Hash(), Bundle: w.proposal.Bundle})
	for range 2 {
		w.must(w.platform.Publish(w.Context(), &state))
		w.advance()
	}
	return w.proposal.Bundle
}

func publishesOnce(w *world) {
	before := w.observe()
	published := publishNext(w)

	after := w.observe()
	if after.Latest != before.Latest+1 || after.LatestHash != published.Hash() {
		w.Errorf("after revision %d the latest is %d, with the hash %s", before.Latest, after.Latest, after.LatestHash)
	}
	keepsEarlier := w.platform.Bundle(before.Latest).Hash() == before.LatestHash
	if !w.platform.Bundle(after.Latest).Equal(published) || !keepsEarlier {
		w.Error("a revision does not give its Bundle back")
	}
	if w.platform.Bundle(after.Latest+1) != nil {
		w.Error("a revision that does not exist has a Bundle")
	}
	if running := w.nodesRunning(published); running != nil {
		w.Errorf("it runs on %v", running)
	}
}

func installsOnce(w *world) {
	published := publishNext(w)
	cluster := w.observe()
	install := rollout.Install{Node: "b", Revision: cluster.Latest, Attempt: 1, Base: cluster.Nodes[1].Base}
	for range 2 {
		w.must(w.platform.Install(w.Context(), install))
		synctest.Wait()
	}

	want := rollout.Installer{Revision: install.Revision, Attempt: 1, Phase: rollout.InstallerRunning}
	got := w.observe().Nodes[1].Installer
	if got.Revision != want.Revision || got.Attempt != 1 || got.Phase != want.Phase {
		w.Errorf("the installer is seen as %+v", got)
	}

	w.advance()
	node := w.observe().Nodes[1]
	hasSucceeded := node.Installer.Phase == rollout.InstallerSucceeded
	if !hasSucceeded || !node.RunsWell(install.Revision) || node.Scheduler.Attempt != 1 {
		w.Errorf("the node is seen as %+v", node)
	}
	if running := w.nodesRunning(published); !slices.Equal(running, []string{"b"}) {
		w.Errorf("it runs on %v", running)
	}
}

func observesOnly(w *world) {
	w.client.ClearActions()
	cluster := w.observe()
	isWrite := func(action clienttesting.Action) bool { return action.GetVerb() != "get" }
	if slices.ContainsFunc(w.client.Actions(), isWrite) || !slices.Equal(cluster.ReadyNodes(), nodeNames) {
		w.Errorf("it sees %+v, after %v", cluster, w.client.Actions())
	}
}

func rollsOut(w *world) {
	w.propose(2)
	w.runUntil("a first node", func() bool { return w.nodesRunning(w.proposal.Bundle) != nil })
	if first := w.nodesRunning(w.proposal.Bundle); len(first) != 1 {
		w.Errorf("it has gone to %v at once", first)
	}
	w.runUntilDelivered(w.proposal.Bundle)
}

func rollsBack(w *world) {
	good := w.proposal.Bundle
	w.propose(2)
	w.runUntil("a first node", func() bool { return w.nodesRunning(w.proposal.Bundle) != nil })
	first := w.nodesRunning(w.proposal.Bundle)
	w.platform.crash(first[0])

	w.runUntil("the rollback", func() bool {
		if running := w.nodesRunning(w.proposal.Bundle); len(running) > 1 {
			w.Fatalf("it has reached %v", running)
		}
		return w.gates.Blocked.Reason == rollout.RolledBack
	})
	w.runUntilDelivered(good)
}
