package pipeline

import (
	"errors"
	"slices"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

func TestARehearsedChangeGoesToOneNode(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.propose(2)
		f.sync()
		if !slices.Equal(f.installs, []rollout.Install{{Node: "n0", Revision: 2}}) || f.rehearsals.Load() != 1 {
			f.Errorf("after %d rehearsals the installs are %v", f.rehearsals.Load(), f.installs)
		}
	})
}

func TestAFailedRehearsalIsNotRepeatedAndReachesNoNode(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.verdict.Failure = "it exits"
		f.propose(2)
		f.sync()
		f.restart()
		f.sync()

		rollouttest.Mentions(f.T, f.gates.Blocked.Message, "it exits")
		if f.cluster.Latest != 1 || f.rehearsals.Load() != 1 || f.countEvents("RehearsalFailed") != 1 {
			f.Errorf("revision %d, after %d rehearsals and %v",
				f.cluster.Latest, f.rehearsals.Load(), f.recorder.Events())
		}
	})
}

func TestTroubleIsRetriedAndShowsOnceItLasts(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.trouble = errors.New("the registry is away")
		f.propose(2)
		f.sweeps.Store(0)
		f.sync()
		if f.gates.Blocked.True {
			f.Error("one setback blocks it")
		}

		f.wait(4 * time.Second)
		if f.gates.Blocked.Reason != rollout.RehearsalBlocked || f.sweeps.Load() > 0 {
			f.Errorf("the gates are %+v, after %d sweeps beside the rehearsal", f.gates, f.sweeps.Load())
		}
	})
}

func TestNothingIsDoneUntilTheDecisionIsStored(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.cluster.Nodes[1].Scheduler.Changed = []string{"manifest"}
		f.sync()
		f.client.PrependReactor("update", "configmaps", func(clienttesting.Action) (bool, runtime.Object, error) {
			return true, nil, errors.New("etcd is full")
		})

		pause(f.Context(), time.Minute)
		err := f.controller.Sync(f.Context())
		if err == nil || f.installs != nil || f.countEvents("SchedulerReinstalled") > 0 {
			f.Errorf("with the error %v it has installed %v", err, f.installs)
		}
	})
}

func TestAnInstallerThatCannotBeCreatedIsReported(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.installErr = errors.New("denied")
		f.cluster.Nodes[1].Scheduler.Changed = []string{"manifest"}
		f.sync()
		f.wait(time.Minute)
		if f.installErrors.Updates != nil || !errors.Is(f.installErrors.Repairs, f.installErr) {
			f.Errorf("got %+v", f.installErrors)
		}
	})
}

func TestUnmanagedAndAtRestItWritesNothing(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.client.ClearActions()
		f.wait(time.Hour)
		f.unmanaged = true
		f.propose(2)
		f.sync()

		isWrite := func(action clienttesting.Action) bool { return action.GetVerb() != "get" }
		if slices.ContainsFunc(f.client.Actions(), isWrite) || f.rehearsals.Load() > 0 {
			f.Errorf("it has done %v", f.client.Actions())
		}
	})
}

func TestFailingAttemptsAreExaminedAndRolledBack(t *testing.T) {
	inFixture(t, func(f *fixture) {
		good := f.cluster.LatestHash
		f.propose(2)
		f.sync()
		f.cluster = rollouttest.Settled(2, f.cluster.LatestHash)
		f.sync()
		f.wait(timing.Default().Rollout.MinReady)

		f.canary = probe.Answer{Reason: corev1.PodReasonSchedulerError, Message: "no extender"}
		f.changeIsCause = true
		f.cluster.Nodes[2].Scheduler.FailedPod = &rollout.FailedPod{ID: "p"}
		f.sync()

		rollouttest.Mentions(f.T, f.gates.Blocked.Message, "has failed", "no extender")
		if f.cluster.Latest != 3 || f.cluster.LatestHash != good || f.countEvents("RollingBack") != 1 {
			f.Errorf("the latest revision is %d, after %v", f.cluster.Latest, f.recorder.Events())
		}
	})
}

func TestALeaseIsFreedWithItsLastRenewalKept(t *testing.T) {
	inFixture(t, func(f *fixture) {
		renewed := metav1.NowMicro()
		lease := &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "lease"},
			Spec: coordinationv1.LeaseSpec{
				HolderIdentity:       new("n2_1"),
				RenewTime:            &renewed,
				LeaseDurationSeconds: new(int32(137)),
			},
		}
		f.must(errors.Join(f.leases.Add(lease), f.client.Tracker().Add(lease)))
		f.sync()

		for _, step := range []struct {
			wait   time.Duration
			holder string
		}{{136 * time.Second, "n2_1"}, {time.Second, ""}} {
			f.wait(step.wait)
			stored, err := f.controller.Lease.Client.Get(f.Context(), "lease", metav1.GetOptions{})
			f.must(err)
			if *stored.Spec.HolderIdentity != step.holder || !stored.Spec.RenewTime.Equal(&renewed) {
				f.Errorf("after %s more, the lease is %+v", step.wait, stored.Spec)
			}
		}
	})
}

func TestTimeInWhichTheEngineCouldNotRunDoesNotCount(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.propose(2)
		f.sync()
		f.cluster.Nodes[0].Scheduler = rollout.Scheduler{Revision: 2, Started: true}
		f.sync()

		f.unmanaged = true
		f.wait(time.Hour)
		f.unmanaged = false
		f.sync()
		if f.countEvents("RollingBack") != 0 {
			f.Fatal("it is rolled back at once")
		}
		f.wait(time.Minute)
		if f.countEvents("RollingBack") != 1 {
			f.Error("it is never rolled back")
		}
	})
}
