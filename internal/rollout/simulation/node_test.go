package simulation

import (
	"fmt"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

const (
	// viewLag is how far behind an observation usually is.
	viewLag second = 2
	// nodeLag is how long a node without power still reads Ready.
	nodeLag second = 40
)

type node struct {
	name, id  string
	hasPower  bool
	powerOnAt second
	pod       pod
	installer installer
	// host is nil on OpenShift.
	host *host
	// newest is the highest revision on its disk.
	newest int32

	brokenUntil, diskFullUntil, pullsUntil second

	// view is what the operator sees. It follows the truth at viewDueAt, unless it is frozen.
	view                                rollout.Node
	viewDueAt, frozenUntil, hiddenUntil second
}

type installer struct {
	rollout.Installer
	order rollout.Install
	dueAt second
	// begun is when it was created, and workingThen how many schedulers worked then.
	begun       second
	workingThen int
}

// pod is the zero value on a node without one.
type pod struct {
	rollout.Scheduler
	// dueAt is when it next starts, gets ready or crashes.
	dueAt      second
	readySince second
}

func (n *node) works() bool { return n.hasPower && n.pod.Ready }

func (n *node) flaw(w *world) flaw { return w.revisions[n.pod.Revision].flaw }

// boot starts an empty machine.
func (n *node) boot(w *world) {
	if w.site != nil {
		n.join(w, fmt.Sprint("scheduler:", w.site.images))
	}
	n.refreshView(w)
}

func (n *node) advance(w *world) {
	if !n.hasPower && w.now >= n.powerOnAt {
		w.say("%s has power again", n.name)
		n.hasPower = true
		if n.pod.Revision != 0 {
			n.pod.Restarts++
			n.pod.LastExit = nil
			n.pod.dueAt = w.now + w.between(1, 5)
		}
	}
	if !n.hasPower {
		return
	}

	if n.installer.dueAt != 0 && w.now >= n.installer.dueAt {
		n.finishInstaller(w)
	}
	if n.host != nil {
		n.advanceHost(w)
	}
	if n.pod.Ready && w.now-n.pod.readySince >= second(timing.Default().Rollout.MinReady/time.Second)-viewLag {
		w.revisions[n.pod.Revision].ranWell = true
	}
	if n.pod.dueAt != 0 && w.now >= n.pod.dueAt {
		n.advancePod(w)
	}
}

func (n *node) finishInstaller(w *world) {
	job := &n.installer
	job.IsRunning = false
	job.dueAt = 0
	if n.host != nil && w.now >= n.diskFullUntil {
		n.finishOverlayInstaller(w)
		return
	}
	if w.now < n.diskFullUntil || job.Revision < n.newest {
		job.Phase = rollout.InstallerFailed
		job.Error = "it cannot write"
		return
	}

	job.Phase = rollout.InstallerSucceeded
	n.newest = job.Revision
	if n.pod.Revision == job.Revision && n.pod.Attempt == job.Attempt {
		return
	}
	wasWorking := n.works()
	w.lease.giveUp(n)
	n.pod = pod{}
	if w.revisions[job.Revision].flaw != neverAppears {
		n.startPod(w, job.Revision, job.Attempt)
	}
	w.say("%s has the manifest of revision %d", n.name, job.Revision)
	if wasWorking {
		w.checkSchedulerRemains(n)
	}
}

func (n *node) finishOverlayInstaller(w *world) {
	job := &n.installer
	wasWorking := w.canLead(n)
	job.Phase = rollout.InstallerSucceeded
	if job.Error = n.installOverlay(w); job.Error != "" {
		job.Phase = rollout.InstallerFailed
	}
	w.say("the installer of %+v ends %s", job.order, job.Error)
	if wasWorking && !n.works() {
		w.checkSchedulerRemains(n)
	}
}

func (n *node) startPod(w *world, revision int32, attempt int) {
	n.pod = pod{dueAt: max(w.now, n.pullsUntil) + w.between(1, 4)}
	n.pod.Revision = revision
	n.pod.Attempt = attempt
	n.pod.Hash = w.revisions[revision].files.Hash()
}

func (n *node) advancePod(w *world) {
	p := &n.pod
	flaw := n.flaw(w)
	p.dueAt = 0
	p.Started = true

	switch {
	case p.Ready && flaw == panicsAsLeader:
		n.crash(w, rollout.ExitPanic)
	case p.Ready || flaw == crashesAtStart:
		n.crash(w, rollout.ExitUnexplained)
	case w.now < w.outageUntil:
		n.crash(w, rollout.ExitOutside)
	case w.now < n.brokenUntil:
		p.dueAt = n.brokenUntil
	case flaw != neverReady && !w.revisions[p.Revision].hasBadCertificates:
		p.Ready = true
		p.readySince = w.now
		switch flaw {
		case crashesWhenUp:
			p.dueAt = w.now + 1
		case crashesLater:
			p.dueAt = w.now + w.between(20, minute)
		default:
		}
	}
}

// crash restarts the scheduler with the kubelet's back-off.
func (n *node) crash(w *world, cause rollout.ExitCause) {
	w.say("the scheduler on %s crashes", n.name)
	p := &n.pod
	n.stopWorking(w)
	p.Restarts++
	p.LastExit = &rollout.Exit{Container: "scheduler", Error: "boom", At: w.now.time(), Count: p.Restarts, Cause: cause}
	p.dueAt = w.now + min(second(5)<<min(p.Restarts-1, 6), 5*minute)
}

func (n *node) stopWorking(w *world) {
	n.pod.Ready = false
	w.lastMishap = max(w.lastMishap, w.now)
	w.lease.dieWith(n)
}

// truth is what an observer without delay would see.
func (n *node) truth(w *world) rollout.Node {
	seen := rollout.Node{Name: n.name, ID: n.id, Ready: n.hasPower, Installer: n.installer.Installer}
	if w.now >= n.hiddenUntil {
		seen.Scheduler = n.pod.Scheduler
		seen.Scheduler.FailedPod = w.lease.failedPodOn(w, n)
	}
	return seen
}

func (n *node) refreshView(w *world) {
	n.view = n.truth(w)
	n.viewDueAt = 0
	if n.host != nil {
		n.host.view = n.host.truth(w)
	}
}

func (n *node) advanceView(w *world) {
	if w.now < n.frozenUntil {
		return
	}
	if n.viewDueAt == 0 && n.viewIsStale(w) {
		n.viewDueAt = w.now + w.between(0, viewLag)
	}
	if n.viewDueAt != 0 && w.now >= n.viewDueAt {
		n.refreshView(w)
	}
}

func (n *node) viewIsStale(w *world) bool {
	truth := n.truth(w)
	is := &truth.Scheduler
	seen := &n.view.Scheduler
	sameNode := truth.ID == n.view.ID && truth.Ready == n.view.Ready && truth.Installer == n.view.Installer
	samePod := is.Revision == seen.Revision && is.Attempt == seen.Attempt && len(is.Changed) == len(seen.Changed)
	sameRun := is.Started == seen.Started && is.Ready == seen.Ready && is.Restarts == seen.Restarts
	sameHost := n.host == nil || n.host.view == n.host.truth(w)
	return !sameNode || !sameHost || !samePod || !sameRun || is.FailedPod != seen.FailedPod
}

// freezeView keeps the operator from learning anything new. What it then takes for good, it cannot know better.
func (n *node) freezeView(w *world, duration second) {
	n.frozenUntil = max(n.frozenUntil, w.now+duration)
	w.lastMishap = max(w.lastMishap, n.frozenUntil)
	if n.view.Scheduler.Ready {
		w.revisions[n.view.Scheduler.Revision].ranWell = true
	}
}
