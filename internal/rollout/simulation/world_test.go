package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

// second is the simulation's time. Zero also means "not scheduled".
type second int

const minute second = 60

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func (s second) time() time.Time { return epoch.Add(time.Duration(s) * time.Second) }

// flaw is what is wrong with a Bundle. Rehearsals miss all of them.
type flaw string

const (
	sound           flaw = "sound"
	crashesAtStart  flaw = "crashes at its start"
	crashesWhenUp   flaw = "crashes as soon as it is ready"
	crashesLater    flaw = "crashes after a while"
	neverReady      flaw = "never gets ready"
	neverAppears    flaw = "has a pod that never appears"
	panicsAsLeader  flaw = "panics when it leads"
	crashesAsLeader flaw = "exits when it leads"
	bindsNothing    flaw = "fails on every pod"
)

// configuration is a Bundle, with the truth about it.
type configuration struct {
	name  string
	files bundle.Bundle
	flaw  flaw
	// ranEverywhere and isProven are set when the engine says so, and the truth has been checked.
	ranEverywhere, isProven bool
}

// revision is a numbered copy of a configuration.
type revision struct {
	*configuration
	// ranWell says that some node has run it for as long as the engine could ask.
	ranWell            bool
	hasBadCertificates bool
}

// outcome is what is kept of a history.
type outcome struct {
	seed, steps int
	violation   string
	events      []rollout.Event
}

type world struct {
	outcome
	random  *rand.Rand
	withLog bool
	log     []string
	now     second

	// site is nil on OpenShift.
	site        *site
	statusWatch statusWatch

	operator   operator
	nodes      []*node
	nodesAdded int
	lease      lease
	// revisions are by number; there is no revision 0.
	revisions      []*revision
	configurations []*configuration
	wanted         *configuration

	outageUntil, bindingsDeniedUntil second
	// faultsEnd is when the last fault that was injected will have ended.
	faultsEnd second
	// lastMishap is when a scheduler last stopped, or went out of sight, through no act of the engine's.
	lastMishap second
	// blameless is true while nothing has happened that could make a sound Bundle look bad.
	// Reboots, outages and slow pulls do not count: the engine must tell them from a flaw.
	blameless bool
	// lostItsFallback is true once the engine may be left with no sound Bundle, through no fault of its own.
	lostItsFallback bool
	// lostItsProvenBundle is true once the State was lost at a moment when no node could tell of one.
	lostItsProvenBundle bool
	// rollbacks counts those since the last edit.
	rollbacks int
}

func newWorld(seed int, onKubeadm, withLog bool) *world {
	w := &world{random: rand.New(rand.NewPCG(uint64(seed), 0)), withLog: withLog, now: 1, blameless: true}
	w.seed = seed
	w.revisions = []*revision{nil}
	w.lastMishap = -calmLimit
	nodes := pick(w, 1, 3, 3, 5)
	if onKubeadm {
		w.startKubeadm(nodes)
	} else {
		for range nodes {
			w.addNode()
		}
	}

	w.wanted = w.newConfiguration(sound)
	w.say("%d empty nodes are to get %s", len(w.nodes), w.wanted.name)
	w.runUntil(10*minute, func() bool { return w.wanted.isProven })
	if !w.wanted.isProven {
		w.violate("the first install is not proven")
		return w
	}
	w.log = nil
	w.say("%d nodes run revision %d, of %s, which is proven; %s leads",
		len(w.nodes), w.latest(), w.wanted.name, w.lease.holder.name)
	if onKubeadm {
		w.site.hasOnlyRewrites = w.random.IntN(5) == 0
		w.say("the site is %+v", *w.site)
	}
	return w
}

// startKubeadm returns once the operator has found the plain schedulers, which are revision 1.
func (w *world) startKubeadm(nodes int) {
	w.site = &site{
		skipsElection:    nodes == 1 && pick(w, false, true),
		webhookAddsMount: pick(w, false, true),
		hostnamesDiffer:  pick(w, false, false, true),
	}
	w.wanted = &configuration{
		name: "plain", files: bundle.NoSettings(), flaw: sound, ranEverywhere: true, isProven: true,
	}
	w.configurations = append(w.configurations, w.wanted)
	w.addRevision(w.wanted)
	for range nodes {
		w.addNode()
	}
	w.runUntil(minute, nil)
}

func (w *world) addNode() *node {
	w.nodesAdded++
	n := &node{name: "n" + strconv.Itoa(w.nodesAdded), id: "first", hasPower: true}
	n.boot(w)
	w.nodes = append(w.nodes, n)
	return n
}

func (w *world) newConfiguration(flaw flaw) *configuration {
	name := string(rune('A' + len(w.configurations)))
	created := &configuration{name: name, files: rollouttest.Approval(name).Bundle, flaw: flaw}
	w.configurations = append(w.configurations, created)
	return created
}

func (w *world) configurationOf(approval *rollout.Approval) *configuration {
	i := slices.IndexFunc(w.configurations, func(c *configuration) bool { return approval.Is(c.files.Hash()) })
	return w.configurations[i]
}

func (w *world) latest() int32 { return int32(len(w.revisions) - 1) }

// hashOf returns "" for a revision that does not exist.
func (w *world) hashOf(revision int32) string {
	if revision < 1 || revision > w.latest() {
		return ""
	}
	return w.revisions[revision].files.Hash()
}

func (w *world) addRevision(of *configuration) {
	w.revisions = append(w.revisions, &revision{configuration: of})
	w.say("revision %d is created, of %s (%s)", w.latest(), of.name, of.flaw)
}

// advance lets happen what is due.
func (w *world) advance() {
	for _, n := range w.nodes {
		n.advance(w)
	}
	w.lease.advance(w)
	for _, n := range w.nodes {
		if n.host != nil {
			n.updateAPIServer(w)
		}
		n.advanceView(w)
	}
}

// nextMoment is the earliest time at which anything is due.
func (w *world) nextMoment() second {
	next := w.now + 30 // The controller's resync.
	consider := func(moments ...second) {
		for _, moment := range moments {
			if moment > w.now {
				next = min(next, moment)
			}
		}
	}

	o := &w.operator
	consider(o.wakeAt, o.downUntil, o.publishAt, o.testDue, o.comparisonDue, o.clearanceDue)
	consider(w.lease.dueAt, w.lease.errorsShowAt)
	for _, n := range w.nodes {
		consider(n.powerOnAt, n.installer.dueAt, n.pod.dueAt, n.brokenUntil, n.viewDueAt, n.frozenUntil, n.hiddenUntil)
		if h := n.host; h != nil {
			consider(h.startAt, h.holdBackAt, h.mirror.upSince+kubeletProbeDelay)
			consider(h.agentGoneUntil, h.agentHungUntil, h.countersFailUntil, h.secondManifestUntil)
		}
	}
	return next
}

func (w *world) working() int {
	count := 0
	for _, n := range w.nodes {
		if n.works() {
			count++
		}
	}
	return count
}

func (w *world) between(least, most second) second {
	return least + second(w.random.IntN(int(most-least)+1))
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) say(format string, args ...any) {
	if w.withLog {
		w.log = append(w.log, fmt.Sprintf("%3d:%02d  ", w.now/minute, w.now%minute)+fmt.Sprintf(format, args...))
	}
}

func (w *world) violate(format string, args ...any) {
	if w.violation == "" {
		w.violation = fmt.Sprintf(format, args...)
	}
}
