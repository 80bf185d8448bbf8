package rollout

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
)

// This file applies where a Bundle is an overlay on each node's own manifest, its base.
// A base can change at any time, and a Bundle goes only onto one that it has been cleared for.

// PlainRevision is the plain Bundle's, which every node has before the operator comes.
const PlainRevision = 1

// AnyBase stands for whichever manifest a node has. It is for going back, which must never wait for a rehearsal.
const AnyBase = "any"

// keptClearances outlasts an upgrade that is undone.
const keptClearances = 24

// Clearance is what is known of one Bundle on one base.
type Clearance struct {
	Hash string `json:"hash"`
	Base string `json:"base"`
	// Image is the base's. Version and Fixes are those of the scheduler that results.
	Image   string         `json:"image"`
	Version string         `json:"version,omitempty"`
	Fixes   []fixes.Status `json:"fixes,omitempty"`

	// Failure bars the Bundle from the base.
	Failure string `json:"failure,omitempty"`
}

// ClearanceOf returns nil if a Bundle has not been tried on a base.
func (s *State) ClearanceOf(hash, base string) *Clearance {
	i := slices.IndexFunc(s.Clearances, func(c Clearance) bool { return c.Hash == hash && c.Base == base })
	if i < 0 {
		return nil
	}
	return new(s.Clearances[i])
}

// Record keeps a Clearance in place of any other for its Bundle and base.
func (s *State) Record(clearance Clearance) {
	isReplaced := func(c Clearance) bool { return c.Hash == clearance.Hash && c.Base == clearance.Base }
	s.Clearances = append(slices.DeleteFunc(slices.Clone(s.Clearances), isReplaced), clearance)

	isSpare := func(c Clearance) bool {
		isKept := slices.ContainsFunc(s.Kept(), func(a *Approval) bool { return a.Is(c.Hash) })
		return !isKept || !slices.ContainsFunc(s.Nodes, func(p Progress) bool { return p.Base == c.Base })
	}
	spare := slices.IndexFunc(s.Clearances[:len(s.Clearances)-1], isSpare)
	if len(s.Clearances) > keptClearances && spare >= 0 {
		s.Clearances = slices.Delete(s.Clearances, spare, spare+1)
	}
}

// BarOn returns why the approved Bundle must stay off a node, or nil.
func (s *State) BarOn(node *Node) *Clearance {
	if s.Approved == nil {
		return nil
	}

	own := s.ProgressOf(node.Name).Bar
	if own != nil && own.Hash == s.Approved.Hash && own.Base == node.Base {
		return own
	}
	clearance := s.ClearanceOf(s.Approved.Hash, node.Base)
	if clearance == nil || clearance.Failure == "" {
		return nil
	}
	return clearance
}

// IsPlain reports whether the node's scheduler has no overlay.
func (n *Node) IsPlain() bool { return n.Scheduler.Hash == bundle.PlainHash }

// followBases asks for a rehearsal as soon as a new base is seen, and keeps the nodes' trials.
func (p *pass) followBases() {
	answer := p.observed.Clearance
	if answer.Hash != "" && p.state.ClearanceOf(answer.Hash, answer.Base) == nil {
		p.state.Record(answer)
	}

	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		if node.Ready && node.Base != "" {
			// The second tells the version of what runs meanwhile.
			p.askForClearance(node, p.cluster.Latest)
			p.askForClearance(node, node.Scheduler.Revision)
		}

		p.followTrial(node, &p.state.Nodes[i])
	}
}

// followTrial watches a node that gets the last good Bundle afresh. A new Bundle is on trial as a whole instead.
func (p *pass) followTrial(node *Node, progress *Progress) {
	run := installVersion(p.cluster.Latest, int(node.Scheduler.Restarts))
	switch {
	case !p.latestIsLastGood() || p.cluster.LatestHash == bundle.PlainHash:
		progress.OnTrial = false
	case node.IsPlain():
		progress.OnTrial = true
	case progress.OnTrial && node.RunsWell(p.cluster.Latest):
		progress.OnTrial = !p.state.Timers.Lasted(Fact{"on a new base", node.Name, run}, Probation)
	}
}

func (p *pass) hashOf(revision int32) string {
	switch revision {
	case p.cluster.Latest:
		return p.cluster.LatestHash
	case PlainRevision:
		return bundle.PlainHash
	}
	return p.state.HashOf(revision)
}

func (p *pass) askForClearance(node *Node, revision int32) {
	hash := p.hashOf(revision)
	isWanted := hash == bundle.PlainHash || p.state.Approved.Is(hash) || p.state.LastGood.Is(hash)
	if isWanted && p.state.ClearanceOf(hash, node.Base) == nil {
		p.act(Clear{Node: node.Name, Revision: revision})
	}
}

// baseAllows reports whether an install may go ahead on the node's base.
func (p *pass) baseAllows(node *Node, wanted need) bool {
	hash := p.hashOf(wanted.revision)
	switch {
	case !p.cluster.Overlaid || wanted.removes:
		return true
	case p.goesBack(node, wanted):
		return p.state.BarOn(node) == nil
	case node.Base == "":
		return false
	case hash == bundle.PlainHash:
		// A scheduler without an overlay is not ours to repair.
		return !wanted.isRepair() || node.Scheduler.Revision != 0 && !node.IsPlain()
	}

	p.askForClearance(node, wanted.revision)
	clearance := p.state.ClearanceOf(hash, node.Base)
	isCleared := clearance != nil && clearance.Failure == ""
	isBarred := p.state.Approved.Is(hash) && p.state.BarOn(node) != nil
	return isCleared && !isBarred
}

// goesBack reports whether an install takes a failed revision off a node.
func (p *pass) goesBack(node *Node, wanted need) bool {
	hasFailedRevision := p.state.ProgressOf(node.Name).FailedRevision != 0
	return p.cluster.Overlaid && hasFailedRevision && wanted.revision == p.cluster.Latest && p.latestIsLastGood()
}

// triesNewBase reports whether a Bundle that has run well elsewhere is new to the node's manifest.
func (p *pass) triesNewBase(node *Node) bool { return p.state.ProgressOf(node.Name).OnTrial }

// bar keeps the latest Bundle off a node on which it has failed, until one of the two changes.
func (p *pass) bar(node *Node, what string) {
	bar := ptr.Deref(p.state.ClearanceOf(p.cluster.LatestHash, node.Base), Clearance{})
	bar.Hash, bar.Base, bar.Failure = p.cluster.LatestHash, node.Base, "there "+what
	i := slices.IndexFunc(p.state.Nodes, func(progress Progress) bool { return progress.Node == node.Name })
	p.state.Nodes[i].Bar = &bar
}

// needsPlainScheduler reports whether a node has an overlay that must go, with no other to take its place.
func (p *pass) needsPlainScheduler(node *Node) bool {
	if node.Scheduler.WaitsForSettings {
		return !p.wantsSettingsOn(node)
	}
	isUnwell := !node.Serving() || node.Scheduler.HasCrashed()
	return p.state.BarOn(node) != nil && !node.IsPlain() && (isUnwell || p.hasStrayed(node))
}

// wasPlainAlready reports whether the latest revision has changed nothing on a node.
func (p *pass) wasPlainAlready(progress *Progress) bool {
	return p.cluster.LatestHash == bundle.PlainHash && progress.Revision != p.cluster.Latest
}
