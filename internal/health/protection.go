package health

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// secondManifestProblems reports the nodes with a second manifest for the scheduler, which can cause other problems.
func (r reporter) secondManifestProblems() (problems []problem) {
	for _, node := range r.Cluster.Nodes {
		files := node.Agent.SecondManifests
		if !node.Ready || len(files) == 0 {
			continue
		}
		message := fmt.Sprintf("On node %s the kubelet also reads %s as the scheduler's manifest, and may run either. "+
			"Nothing is installed there meanwhile. %s Move it out of %s.",
			node.Name, strings.Join(files, " and "), r.Cluster.DescribeRunning(), path.Dir(files[0]))
		problems = append(problems,
			problem{rollout.SecondManifest, "manifests/" + node.Name, message, r.GracePeriods.Replacement})
	}
	return problems
}

// protectionProblems reports each scheduler that no agent monitors.
// They have no grace period, since the engine has already applied one.
func (r reporter) protectionProblems() (problems []problem) {
	if !r.Managed {
		return nil
	}

	meanwhile := "Canary pods test the leader's profile " + schedconfig.DefaultProfile + " meanwhile."
	if obstacle := r.State.CanaryCreationError; obstacle != "" {
		meanwhile = "No canary pod can test the leader either: " + strings.TrimRight(obstacle, ".") + "."
	}
	add := func(subject, what, remedy string) {
		message := what + " " + meanwhile + " " + remedy
		problems = append(problems,
			problem{reason: rollout.ProtectionOff, subject: "protection/" + subject, message: message})
	}
	seeAgents := fmt.Sprintf("See `%s get daemonsets,pods,events -n %s`.", r.Layout.Client, r.Layout.Namespace)

	for _, node := range r.Cluster.Nodes {
		switch agent := node.Agent; r.State.ProgressOf(node.Name).Unmonitored.Cause {
		case rollout.AgentIsSilent:
			add(node.Name, fmt.Sprintf("The agent on node %s %s, "+
				"so nobody reads that scheduler's counters or watches its files.",
				node.Name, cmp.Or(agent.PodFault, "has not reported")), seeAgents)
		case rollout.CountersAreUnreadable:
			add(node.Name, fmt.Sprintf("The agent on node %s cannot read the leading scheduler's counters: %s.",
				node.Name, strings.TrimRight(agent.CounterError, ".")),
				"The agent asks with the scheduler's own credentials, "+
					"which must be valid, and allowed to get /metrics.")
		}
	}
	if host := r.State.UnknownLeader; host != "" {
		add("leader", fmt.Sprintf("The lease is held from the machine %s, from which nothing is heard, "+
			"so nobody reads the leader's counters.", host), seeAgents)
	}
	return problems
}
