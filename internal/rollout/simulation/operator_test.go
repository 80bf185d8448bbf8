package simulation

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// operator does around the engine what the controllers do.
type operator struct {
	state rollout.State
	// current is each node's, as the platform has recorded it. It outlives the State.
	current map[string]int32
	memory

	downUntil, publishAt second
}

// memory is what a restart loses.
type memory struct {
	answers                        rollout.Observed
	wakeAt, testDue, comparisonDue second
	test                           rollout.TestLeader
	comparison                     rollout.Compare
	clearanceDue                   second
	compatibility                  rollout.Compatibility
}

func (o *operator) sync(w *world) {
	if w.now < o.downUntil {
		return
	}
	o.collectAnswers(w)
	o.publish(w)

	// An answer to CheckAccess comes at once, and leads to another sync.
	for again := true; again; {
		observed := o.observe(w)
		if o.state.Approved == nil && w.latest() > 0 {
			o.adopt(w, observed.Cluster)
		}

		var actions []rollout.Action
		o.state, actions = rollout.Next(o.state, observed, timing.Default().Rollout, w.now.time())
		o.runGates(w)

		again = false
		for _, action := range actions {
			o.carryOut(w, action)
			again = again || action == rollout.CheckAccess{}
		}
	}

	o.wakeAt = w.now + second((o.state.Timers.Wake()+time.Second-1)/time.Second)
	if o.publishAt == 0 && o.awaitsRevision(w) {
		o.publishAt = w.now + w.between(1, 2)
	}
}

func (o *operator) observe(w *world) rollout.Observed {
	observed := o.answers
	observed.Lease = w.lease.observe()
	if w.site != nil {
		observed.Lease.Duration = time.Duration(kubeadmLeaseDuration) * time.Second
	}
	observed.Cluster = rollout.Cluster{Latest: w.latest(), LatestHash: w.hashOf(w.latest())}
	observed.Cluster.Nodes = make([]rollout.Node, 0, len(w.nodes))
	for _, n := range w.nodes {
		seen := n.view
		isManaged := true
		seen.Leads = w.lease.holder == n
		seen.Current = o.current[n.name]
		if n.host != nil {
			seen, isManaged = n.observeOnKubeadm(w)
		}
		if isManaged {
			observed.Cluster.Nodes = append(observed.Cluster.Nodes, seen)
		}
	}
	return observed
}

func (o *operator) adopt(w *world, cluster rollout.Cluster) {
	running := cluster.OldestConfirmed()
	if running == 0 {
		o.state.Adopt(w.revisions[w.latest()].files, nil, 0)
		w.say("the operator finds no ready scheduler to take for good")
		w.lostItsFallback = true
		w.lostItsProvenBundle = true
		return
	}
	o.state.Adopt(w.revisions[w.latest()].files, w.revisions[running].files, running)

	adopted := w.revisions[running].configuration
	w.say("the operator takes %s for good", adopted.name)
	adopted.ranEverywhere = true
	adopted.isProven = true
	w.lostItsFallback = w.lostItsFallback || adopted.flaw != sound
}

// runGates passes whatever is wanted, unless it has failed.
func (o *operator) runGates(w *world) {
	hash := w.wanted.files.Hash()
	if o.state.Failure != nil && o.state.Failure.Key != hash {
		o.state.Failure = nil
	}
	if o.state.Failure == nil && !o.state.Approved.Is(hash) {
		o.state.Approve(rollout.Approval{Hash: hash, Bundle: w.wanted.files, Cause: w.wanted.name})
	}
}

func (o *operator) awaitsRevision(w *world) bool {
	return w.latest() == 0 || !o.state.Approved.Is(w.revisions[w.latest()].files.Hash())
}

func (o *operator) publish(w *world) {
	if o.publishAt == 0 || w.now < o.publishAt {
		return
	}
	o.publishAt = 0
	if o.state.Approved != nil && o.awaitsRevision(w) {
		w.addRevision(w.configurationOf(o.state.Approved))
	}
}

func (o *operator) carryOut(w *world, action rollout.Action) {
	switch action := action.(type) {
	case rollout.Announce:
		w.say("ENGINE: %s", action.Message)
		o.takeNote(w, action)
	case rollout.Install:
		o.install(w, action)
	case rollout.CheckAccess:
		access := &o.answers.Access
		access.Checked = w.now.time()
		access.Works = w.now >= w.outageUntil
		if !access.Works {
			access.LastOutage = access.Checked
		}
	case rollout.TestLeader:
		if o.testDue == 0 {
			o.test = action
			o.testDue = w.now + w.between(1, 10)
		}
	case rollout.Compare:
		if o.comparisonDue == 0 {
			o.comparison = action
			o.comparisonDue = w.now + w.between(3, 20)
		}
	case rollout.TestOnBase:
		o.clear(w, action)
	case rollout.ReserveLease:
		w.lease.reservedSince = second(action.Since.Sub(epoch) / time.Second)
	case rollout.HoldBack:
		h := w.node(action.Node).host
		h.holdBackAt = cmp.Or(h.holdBackAt, w.now+w.between(1, 3))
	case rollout.EndLeaseReservation:
		w.lease.reservedSince = 0
	case rollout.TakeLease:
		if leader := w.lease.holder; w.lease.isAlive && leader.name == action.Lease.Holder {
			leader.crash(w, rollout.ExitOutside)
		}
	case rollout.ReleaseLease:
		if w.lease.isAlive {
			w.violate("the lease of a living leader is freed")
		}
		w.lease.free()
		o.carryOut(w, rollout.Announce{Event: rollout.EventLeaseReleased, Message: "The lease is freed"})
	}
}

// clear rehearses on the base that the operator sees.
func (o *operator) clear(w *world, wanted rollout.TestOnBase) {
	if o.clearanceDue != 0 {
		return
	}
	n := w.node(wanted.Node)
	seen, _ := n.observeOnKubeadm(w)
	if seen.Base == "" {
		return
	}

	files := w.revisions[wanted.Revision].files
	o.compatibility = rollout.Compatibility{Hash: files.Hash(), Base: seen.Base}
	o.clearanceDue = w.now + w.between(3, 15)
	if seen.Base == overlay.BaseDigest(w.plainManifest(rejectingImage)) && !files.HasNoSettings() {
		o.compatibility.Failure = "unknown flag"
	}
}

func (w *world) node(name string) *node {
	return w.nodes[slices.IndexFunc(w.nodes, func(n *node) bool { return n.name == name })]
}

func (o *operator) takeNote(w *world, decision rollout.Announce) {
	if !slices.Contains(w.events, decision.Event) {
		w.events = append(w.events, decision.Event)
	}
	switch decision.Event {
	case rollout.EventConfirmed:
		if o.current == nil {
			o.current = map[string]int32{}
		}
		o.current[decision.Node] = w.latest()
	case rollout.EventComplete:
		w.checkCompletion()
	case rollout.EventProven:
		w.checkProof()
	case rollout.EventRollingBack:
		w.checkRollback()
	case rollout.EventRolledBack:
		w.checkFailedRevisionIsGone()
	default:
	}
}

func (o *operator) install(w *world, install rollout.Install) {
	n := w.node(install.Node)
	exists := n.installer.Revision == install.Revision && n.installer.Attempt == install.Attempt
	isSmooth := w.site != nil && w.site.hasOnlyRewrites
	isLost := !isSmooth && w.random.IntN(30) == 0
	if exists || isLost {
		return
	}

	n.installer = installer{dueAt: w.now + pick[second](w, 1, 1, 2, 2, 3, 12), workingThen: w.working(), order: install}
	if isSmooth {
		n.installer.dueAt = w.now + w.between(1, 3)
	}
	n.installer.Revision = install.Revision
	n.installer.Attempt = install.Attempt
	n.installer.IsRunning = n.installer.dueAt <= w.now+2
	n.installer.begun = second(o.state.ProgressOf(n.name).Started.Sub(epoch) / time.Second)
	if n.host != nil {
		w.checkInstallIsOfUse(n)
	}
}

func (o *operator) collectAnswers(w *world) {
	if o.clearanceDue != 0 && w.now >= o.clearanceDue {
		o.answers.Compatibility = o.compatibility
		o.clearanceDue = 0
	}
	if o.testDue != 0 && w.now >= o.testDue {
		failed := !w.lease.isAlive || w.lease.failsOnEveryPod(w)
		o.answers.LeaderTest = rollout.LeaderTest{Subject: o.test.Subject, At: w.now.time(), Failed: failed}
		if failed && w.lease.isAlive {
			o.answers.LeaderTest.Error = failedPod.Error
		}
		o.testDue = 0
	}

	if o.comparisonDue != 0 && w.now >= o.comparisonDue {
		binds := func(c *configuration) bool { return c.flaw != bindsNothing && w.now >= w.bindingsDeniedUntil }
		answer := rollout.Comparison{Revision: o.comparison.Revision, At: w.now.time()}
		for _, fallback := range slices.Backward(o.state.Fallbacks()) {
			if binds(w.configurationOf(fallback)) && !binds(w.revisions[answer.Revision].configuration) {
				answer.WorkingFallback = fallback.Hash
			}
		}
		o.answers.Comparison = answer
		o.comparisonDue = 0
	}
}

// restart keeps only what is stored. A new process lists everything afresh.
func (o *operator) restart(w *world, downFor second) {
	stored, encodeErr := o.state.Encode()
	read, decodeErr := rollout.DecodeState(stored)
	if err := errors.Join(encodeErr, decodeErr); err != nil {
		w.violate("the state does not survive a restart: %v", err)
	}
	o.state = read
	o.memory = memory{}
	o.downUntil = w.now + downFor
	for _, n := range w.nodes {
		n.view.Installer = n.installer.Installer
	}
}
