package health

import (
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// crashMemory is how long a crash counts toward leaderProblems. It spans two failovers.
const crashMemory = 400 * time.Second

// leaderProblems reports schedulers that crash only while they lead. Each is soon ready again as a standby, and holds
// the lease just long enough to renew it, so no other check notices that hardly any pod is placed.
func (r reporter) leaderProblems() []problem {
	if r.LeaseRenewed.IsZero() || r.Cluster.BindsWithoutLease() {
		return nil
	}
	isLeaderless := r.timers.Reached(r.LeaseRenewed.Add(rollout.LeaseFresh))
	if !isLeaderless && r.timers.Lasted(rollout.TimerKey{What: "a leader is at work"}, 2*rollout.LeaseFresh) {
		return nil
	}

	var crashes int32
	var latest *rollout.Node
	for i := range r.Cluster.Nodes {
		node := &r.Cluster.Nodes[i]
		exit := node.Scheduler.LastExit
		if !node.Scheduler.HasCrashed() || r.timers.Reached(exit.At.Add(crashMemory)) {
			continue
		}
		crashes += exit.Count
		if latest == nil || exit.At.After(latest.Scheduler.LastExit.At) {
			latest = node
		}
	}
	if crashes < 2 {
		return nil
	}

	p := problem{reason: rollout.SchedulerCrashing, subject: "leader", gracePeriod: never}
	if isLeaderless {
		p.gracePeriod = r.GracePeriods.Default
	}
	p.message = fmt.Sprintf("Schedulers keep crashing while they lead, last on node %s: %s. %s %s",
		latest.Name, latest.Scheduler.LastExit.Error, r.Cluster.DescribeRunning(), r.seePod(latest))
	return []problem{p}
}

func (r reporter) seePod(node *rollout.Node) string {
	return fmt.Sprintf("See `%s describe pod %s -n %s`.",
		r.Layout.Client, r.Layout.MirrorPod(node.Name), r.Layout.SchedulerNamespace)
}
