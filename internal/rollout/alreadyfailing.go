package rollout

import "slices"

// wasAlreadyFailing reports whether the node also fails on the last good Bundle, and so says nothing about a new one.
func (s *State) wasAlreadyFailing(node *Node) bool {
	return slices.Contains(s.AlreadyFailing, node.Name)
}

// noteAlreadyFailingNodes keeps State.AlreadyFailing current. A node must fail for a while to be listed.
func (p *pass) noteAlreadyFailingNodes() {
	var alreadyFailing []string
	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		switch {
		case node.Serving():
		case p.state.wasAlreadyFailing(node):
			alreadyFailing = append(alreadyFailing, node.Name)
		case p.keepsFailingByItself(node):
			alreadyFailing = append(alreadyFailing, node.Name)
			p.announce(EventNodeAlreadyFailing, node.Name,
				"Node %s keeps failing on revision %d, so its failures will not roll back the next change",
				node.Name, node.Scheduler.Revision)
		}
	}
	p.state.AlreadyFailing = alreadyFailing
}

func (p *pass) keepsFailingByItself(node *Node) bool {
	scheduler := &node.Scheduler
	good := p.state.LastGood
	if !node.SchedulerIsFailing() || !good.Is(scheduler.Hash) {
		return false
	}
	mayBeTheBundle := good.OnProbation && scheduler.HasCrashed()
	if mayBeTheBundle || p.hasUntriedCertificates(scheduler.Revision) {
		return false
	}
	key := TimerKey{"failing by itself", node.Name, int64(scheduler.Revision)}
	return p.state.Timers.Lasted(key, p.timings.AlreadyFailing)
}

// hasUntriedCertificates reports whether a revision brings certificates that no node has run well.
func (p *pass) hasUntriedCertificates(revision int32) bool {
	hasReachedANode := p.cluster.Has(func(n *Node) bool { return n.Current >= revision })
	return p.state.hasOnlyNewCertificates(revision) && !hasReachedANode
}
