package rollout

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
)

func healthy() Snapshot {
	p := proposal("1.33.4", "")
	s := Snapshot{Cluster: settled(1), State: rolledOut(State{}, p, 1), Release: p.Inputs.Release, LatestBundle: p.Bundle, Managed: true}
	s.Previous.Versions = Report(s, at(&Timers{}, 0)).Versions
	return s
}

func (s *Snapshot) set(name string, reason Reason, message string) {
	s.Conditions = append(s.Conditions, operatorv1.OperatorCondition{Type: name, Status: operatorv1.ConditionTrue, Reason: string(reason), Message: message})
}

func TestInertia(t *testing.T) {
	available := func(s Status) Condition { return s.Available }
	degraded := func(s Status) Condition { return s.Degraded }
	for name, test := range map[string]struct {
		fault     func(*Snapshot)
		condition func(Status) Condition
		seconds   int
		reason    Reason
		text      string
	}{
		"no scheduler is ready": {func(s *Snapshot) {
			for i := range s.Cluster.Nodes {
				s.Cluster.Nodes[i].Scheduler.Ready = false
			}
		}, available, 30, NoSchedulerReady, "new pods are not being placed"},
		"every node is taken for lost, but the leader renews a last time": {func(s *Snapshot) {
			s.LeaseRenewed = start.Add(20 * time.Second)
			for i := range s.Cluster.Nodes {
				s.Cluster.Nodes[i].Ready, s.Cluster.Nodes[i].Scheduler.LastHeardReady = false, true
			}
		}, available, 65, NoSchedulerReady, "new pods are not being placed"},
		"the lease is not renewed": {func(s *Snapshot) { s.LeaseRenewed = start }, available, 200, LeaseNotRenewed, "longer than a failover"},
		"every scheduler has rebooted": {func(s *Snapshot) {
			s.LeaseRenewed = start.Add(-time.Hour)
			for i := range s.Cluster.Nodes {
				s.Cluster.Nodes[i].Scheduler.Restarts, s.Cluster.Nodes[i].Scheduler.UpSince = 1, start
			}
		}, available, 200, LeaseNotRenewed, "longer than a failover"},
		"an installer never runs, beside a scheduler that once restarted": {func(s *Snapshot) {
			s.Cluster.Latest, s.Cluster.Nodes[0].Target, s.Cluster.Nodes[0].Scheduler.Restarts = 2, 2, 3
		}, degraded, 600, InstallerFailing, "does not arrive on node n0"},
		"a refusal":            {func(s *Snapshot) { s.set(ConfigurationDegraded, PolicyRemoved, "Why") }, degraded, 0, PolicyRemoved, "Why"},
		"an input is replaced": {func(s *Snapshot) { s.set(ConfigurationDegraded, InputUnusable, "Gone") }, degraded, 15, InputUnusable, "Gone"},
		"never ready":          {func(s *Snapshot) { s.Cluster.Nodes[1].Scheduler.Ready = false }, degraded, 120, SchedulerNotReady, "On node n1"},
		"a crash loop":         {func(s *Snapshot) { s.Cluster.Nodes[1].Scheduler = crashing(0) }, degraded, 120, SchedulerCrashing, "boom"},
		"a controller fails":   {func(s *Snapshot) { s.set("RevisionControllerDegraded", "", "denied") }, degraded, 120, ControllerFailing, "denied"},
		"an installer fails": {func(s *Snapshot) {
			s.set("NodeInstallerDegraded", "", "1 nodes are failing:\ninstaller: E0101 run.go:72] \"command failed\" err=\"disk full\"\n")
		}, degraded, 120, InstallerFailing, "keeps failing: disk full. Revision 1"},
		"a reboot, with its consequences": {func(s *Snapshot) {
			s.Cluster.Nodes[1].Ready, s.Cluster.Nodes[1].Scheduler.Ready = false, false
			s.set("NodeControllerDegraded", "", "not ready")
			s.set("NodeInstallerDegraded", "", "failed")
			s.set("GuardControllerDegraded", "", "missing")
		}, degraded, 600, NodeNotReady, "n1 is not ready"},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot, timers := healthy(), &Timers{}
			test.fault(&snapshot)
			for seconds := range test.seconds {
				if got := test.condition(Report(snapshot, at(timers, seconds))); got.Reason != AsExpected {
					t.Fatalf("after only %d s: %+v", seconds, got)
				}
			}
			got := test.condition(Report(snapshot, at(timers, test.seconds)))
			if expectText(t, got.Message, test.text); got.Reason != test.reason {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestDegradedSurvivesARestartAndEndsWithItsCause(t *testing.T) {
	snapshot := healthy()
	snapshot.Previous.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.OperatorDegraded, Status: configv1.ConditionTrue, Reason: string(NodeNotReady)}}
	if snapshot.Cluster.Nodes[2].Ready = false; !Report(snapshot, at(&Timers{}, 0)).Degraded.True {
		t.Error("a restart of the operator clears Degraded")
	}
	if snapshot.Cluster.Nodes = snapshot.Cluster.Nodes[:2]; Report(snapshot, at(&Timers{}, 0)).Degraded.True {
		t.Error("a node that has left still degrades")
	}
}

func TestACrashLoopWithReadyMomentsDegradesSteadily(t *testing.T) {
	snapshot, timers := healthy(), &Timers{}
	report := func(seconds int, scheduler Scheduler) bool {
		snapshot.Cluster.Nodes[0].Scheduler = scheduler
		degraded := Report(snapshot, at(timers, seconds)).Degraded
		snapshot.Previous.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.OperatorDegraded, Reason: string(degraded.Reason)}}
		return degraded.True
	}
	up := func(since int) Scheduler {
		return Scheduler{Started: true, Ready: true, Restarts: 2, LastExit: crashing(0).Crash, UpSince: start.Add(time.Duration(since) * time.Second)}
	}
	for seconds := 0; seconds < 400; seconds += 40 {
		if down, again := report(seconds, crashing(0)), report(seconds+20, up(seconds+10)); down != (seconds >= 120) || again != down {
			t.Fatalf("after %d s, Degraded is %t and then %t", seconds, down, again)
		}
	}
	if report(440, up(370)) {
		t.Error("it stays degraded after the scheduler has recovered")
	}
}

func TestVersionsMoveLast(t *testing.T) {
	snapshot, next := healthy(), proposal("1.34.3", "")
	snapshot.Release, snapshot.State, snapshot.LatestBundle = next.Inputs.Release, Approved(snapshot.State, next, nil), next.Bundle
	snapshot.Cluster = settled(2)
	snapshot.Cluster.Nodes[2].Scheduler.Ready = false
	expect := func(operator, scheduler string) Status {
		t.Helper()
		status := Report(snapshot, at(&Timers{}, 0))
		want := []configv1.OperandVersion{{Name: "raw-internal", Version: "release-1.34.3"}, {Name: "operator", Version: operator}, {Name: "kube-scheduler", Version: scheduler}}
		if diff := cmp.Diff(want, status.Versions); diff != "" {
			t.Error(diff)
		}
		return status
	}
	expectText(t, expect("release-1.33.4", "1.33.4").Progressing.Message, "toward release-1.34.3", "ready on 2 of 3 nodes")
	if snapshot.Cluster = settled(2); expect("release-1.34.3", "1.34.3").Progressing.True {
		t.Error("it is still progressing")
	}
}

func TestAnInstallIsAvailableOnlyWhenComplete(t *testing.T) {
	snapshot := healthy()
	snapshot.State.LastGood, snapshot.Previous = nil, configv1.ClusterOperatorStatus{}
	snapshot.Cluster.Nodes[2] = Node{Name: "n2", Ready: true}
	if status := Report(snapshot, at(&Timers{}, 0)); status.Available.Reason != Installing || !status.Progressing.True || len(status.Versions) != 1 {
		t.Errorf("got %+v", status)
	}
}

func TestANewNodeIsNotProgress(t *testing.T) {
	snapshot := healthy()
	snapshot.Cluster.Nodes = append(snapshot.Cluster.Nodes, Node{Name: "new", Ready: true, Target: 1})
	if status := Report(snapshot, at(&Timers{}, 0)); status.Progressing.True || !status.Available.True {
		t.Errorf("got %+v", status)
	}
}

func TestTextIsStable(t *testing.T) {
	snapshot, timers := healthy(), &Timers{}
	first := Report(snapshot, at(timers, 0))
	snapshot.LeaseRenewed = start.Add(time.Hour)
	if diff := cmp.Diff(first, Report(snapshot, at(timers, 3601))); diff != "" {
		t.Error(diff)
	}
}
