package health

import (
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestEachPartTellsOfItsOwnFault(t *testing.T) {
	heldAt := func(step rollout.InstallerStep, waiting string) func(*rollout.Node) {
		return func(n *rollout.Node) { n.Installer = rollout.Installer{Revision: 2, HeldAt: step, Waiting: waiting} }
	}
	installed := rollout.Installer{Revision: 2, Phase: rollout.InstallerSucceeded}
	all := func(p StepConditions) []Condition {
		return []Condition{p.InstallerPending, p.InstallerNetworking, p.InstallerWaiting, p.PodMissing, p.PodFailing}
	}

	for _, test := range []struct {
		fault         func(*rollout.Node)
		part, seconds int
		says          string
	}{
		{heldAt(rollout.NotAdmitted, ""), 0, 60, "revision 2 has not been taken up"},
		{heldAt(rollout.NoSandbox, ""), 1, 60, "no sandbox and network"},
		{heldAt(rollout.ContainerWaiting, "ErrImagePull"), 2, 60, "ErrImagePull"},
		{func(n *rollout.Node) { n.Installer = installed }, 3, 60, "revision 2 is installed"},
		{func(n *rollout.Node) { n.Scheduler = rollout.Scheduler{} }, 3, 60, "revision 1 is installed"},
		{func(n *rollout.Node) { rollouttest.Crash(&n.Scheduler, 2, rollouttest.Start) }, 4, 60, "boom"},
	} {
		w := healthy()
		test.fault(&w.Cluster.Nodes[1])
		for _, second := range []int{0, 59, 60} {
			for i, part := range all(w.at(second).Steps) {
				if part.True != (i == test.part && second >= test.seconds) {
					t.Errorf("%s: after %d s part %d is %+v", test.says, second, i, part)
				}
			}
		}
		rollouttest.Mentions(t, all(w.Previous.Steps)[test.part].Message, "node n1", test.says)

		w.Cluster.Nodes[1].Ready = false
		if part := all(w.at(61).Steps)[test.part]; part.True {
			t.Errorf("a node that is down is taken for %s", part.Message)
		}
	}
}

func TestARetryIsNoRecovery(t *testing.T) {
	w := healthy()
	for i, step := range []struct {
		installer rollout.Installer
		isTrue    bool
	}{
		{rollout.Installer{HeldAt: rollout.NoSandbox}, false},
		{rollout.Installer{HeldAt: rollout.NoSandbox}, true},
		{rollout.Installer{Phase: rollout.InstallerFailed}, true},
		{rollout.Installer{Attempt: 1, HeldAt: rollout.NotAdmitted}, true},
		{rollout.Installer{Attempt: 1, HeldAt: rollout.NoSandbox}, true},
		{rollout.Installer{Attempt: 1, IsRunning: true}, false},
	} {
		w.Cluster.Nodes[0].Installer = step.installer
		if got := w.at(60 * i).Steps.InstallerNetworking; got.True != step.isTrue {
			t.Errorf("with %+v it is %+v", step.installer, got)
		}
	}
}
