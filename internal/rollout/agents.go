package rollout

import "time"

const (
	// agentSilenceLimit is two missed heartbeats. With a canary's 10 s, the status tells of an outage within a minute.
	agentSilenceLimit = 30 * time.Second
	// silenceConfirmation lets the operator's own caches catch up, in case those were stuck and not the agent.
	silenceConfirmation = 5 * time.Second
	// firstReportLimit lets a node finish joining, and pull the agent's image, while another node leads.
	firstReportLimit = 2 * time.Minute
	// heartbeatFresh is the time between an agent's heartbeats, with room for a slow one.
	heartbeatFresh = 20 * time.Second
	// counterErrorLimit outlasts one failed reading of the counters.
	counterErrorLimit = 20 * time.Second
)

// MonitoringFault says why nobody would see that a node's scheduler binds nothing.
type MonitoringFault struct {
	Cause MonitoringFaultCause `json:"cause"`
	// LastHeartbeat is that of an agent that has fallen silent.
	LastHeartbeat time.Time `json:"lastHeartbeat,omitzero"`
}

// IsSilentSince reports whether an agent was found silent, and this is still its last heartbeat.
func (f MonitoringFault) IsSilentSince(heartbeat time.Time) bool {
	return f.Cause == AgentIsSilent && f.LastHeartbeat.Equal(heartbeat)
}

// MonitoringFaultCause is "" for a scheduler that is monitored.
type MonitoringFaultCause string

// AgentIsSilent also means that nobody watches the node's files.
const (
	AgentIsSilent         MonitoringFaultCause = "AgentIsSilent"
	CountersAreUnreadable MonitoringFaultCause = "CountersAreUnreadable"
)

// followAgents notes each scheduler that is not monitored. What is noted is stored, and so outlasts the operator.
func (p *pass) followAgents() {
	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		progress := &p.state.Nodes[i]
		before := progress.Unmonitored
		progress.Unmonitored = p.monitoringFault(node, before)
		if before.Cause == "" && progress.Unmonitored.Cause != "" {
			p.announce(EventProtectionOff, node.Name,
				"Nobody reads the counters of the scheduler on node %s; canaries test it while it leads", node.Name)
		}
	}
	p.followUnknownLeader()

	p.state.CanaryObstacle = ""
	if p.leaderIsUnmonitored() {
		p.state.CanaryObstacle = p.observed.CanaryObstacle
	}
}

func (p *pass) monitoringFault(node *Node, before MonitoringFault) MonitoringFault {
	if !node.Ready {
		return MonitoringFault{}
	}

	agent := &node.Agent
	if agent.IsStandalone {
		limit := agentSilenceLimit
		if leader := p.leader(); agent.Heartbeat.IsZero() && leader != nil && leader != node {
			limit = firstReportLimit
		}
		isSilent := p.heartbeatIsOlderThan(node, limit) &&
			p.state.Timers.Lasted(TimerKey{What: "silent agent", Subject: node.Name}, silenceConfirmation)
		if isSilent || before.IsSilentSince(agent.Heartbeat) {
			return MonitoringFault{Cause: AgentIsSilent, LastHeartbeat: agent.Heartbeat}
		}
	}

	if agent.CounterError == "" || !node.Leads || !node.Scheduler.Ready {
		return MonitoringFault{}
	}
	hasLasted := p.state.Timers.Lasted(TimerKey{What: "unreadable counters", Subject: node.Name}, counterErrorLimit)
	if hasLasted || before.Cause != "" {
		return MonitoringFault{Cause: CountersAreUnreadable}
	}
	return MonitoringFault{}
}

// heartbeatIsOlderThan goes by when the operator first saw the heartbeat, since the node's clock may differ.
func (p *pass) heartbeatIsOlderThan(node *Node, age time.Duration) bool {
	return p.state.Timers.Lasted(TimerKey{"heartbeat", node.Name, node.Agent.Heartbeat.Unix()}, age)
}

// followUnknownLeader notes a lease that is being renewed on a machine that is no ready node.
func (p *pass) followUnknownLeader() {
	host := p.observed.Lease.Host()
	isUnknown := p.everyLeaderIsKnown() && p.leaseIsRenewed && p.leader() == nil
	wasUnknown := p.state.UnknownLeader == host

	p.state.UnknownLeader = ""
	unknown := TimerKey{What: "unknown leader", Subject: host}
	if isUnknown && (wasUnknown || p.state.Timers.Lasted(unknown, agentSilenceLimit)) {
		p.state.UnknownLeader = host
	}
}

// everyLeaderIsKnown reports whether the agents' machine names should account for any holder of the lease.
// Without those, a holder may be a bootstrap scheduler, which runs on no node.
func (p *pass) everyLeaderIsKnown() bool {
	return p.cluster.Has(func(n *Node) bool { return n.Agent.IsStandalone })
}

// leader returns nil unless a ready node is known to lead.
func (p *pass) leader() *Node {
	return p.cluster.find(func(n *Node) bool { return n.Leads && n.Ready })
}

// leaderIsUnmonitored reports whether only canaries can show that the leader binds nothing.
func (p *pass) leaderIsUnmonitored() bool {
	leader := p.leader()
	return p.state.UnknownLeader != "" || leader != nil && p.state.ProgressOf(leader.Name).Unmonitored.Cause != ""
}

// leaderIsSeenToWork reports whether an agent or a canary would have shown just now that the leader binds nothing.
func (p *pass) leaderIsSeenToWork() bool {
	if p.leaderIsUnmonitored() {
		test := p.observed.LeaderTest
		return !test.Failed && p.now.Sub(test.At) < 2*p.timings.CanaryInterval
	}

	leader := p.leader()
	if leader == nil {
		return !p.everyLeaderIsKnown()
	}
	isOverdue := leader.Agent.IsStandalone && p.heartbeatIsOlderThan(leader, heartbeatFresh)
	return !isOverdue && leader.Agent.CounterError == ""
}
