package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

const (
	// Probation is how long after a rollout a crash still brings back the Bundle before it.
	// A rollout is over in seconds, so a slow crash shows only once every node has it.
	Probation = 2 * time.Minute
	// minReadyLimit is how long a new scheduler has to get ready on a cluster whose rehearsal was quick.
	// It outlasts the 55 s for which a node that has lost power can still read Ready.
	minReadyLimit = 60 * time.Second
	historyLength = 10
)

// Adopt starts a State from existing revisions: the stock operator's, or ours after the State was lost.
func Adopt(s State, latest, running bundle.Bundle, runningRevision int32) State {
	approval := func(rendered bundle.Bundle) *Approval {
		rendered = rendered.WithServingCert(false)
		if len(rendered) == 0 || !rendered.Intact() {
			return nil
		}
		return &Approval{Hash: rendered.Hash(), Bundle: rendered, Cause: "found on the cluster"}
	}
	s.Approved, s.LastGood = approval(latest), approval(running)
	if s.LastGood != nil {
		s.LastGood.Revision = runningRevision
		if s.Approved == nil {
			s.Approved = s.LastGood
		}
	}
	return s
}

// Record notes the latest revision in the history, and makes its Bundle the last good one once every node runs it.
func Record(s State, cluster Cluster, latestHash string, now time.Time) State {
	if latestHash == "" || s.Approved == nil {
		return s
	}
	now = now.UTC().Truncate(time.Second)
	s.History = slices.Clone(s.History)
	if n := len(s.History); n == 0 || s.History[n-1].Revision != cluster.Latest {
		entry := Entry{Revision: cluster.Latest, Hash: latestHash, Cause: "an earlier change", Outcome: InProgress, Time: now}
		if latestHash == s.Approved.Hash {
			entry.Cause = s.Approved.Cause
		}
		if n > 0 && s.History[n-1].Hash == latestHash {
			entry.Cause = "certificates changed"
		}
		if n > 0 && s.History[n-1].Outcome == InProgress {
			s.History[n-1].Outcome = Superseded
		}
		s.History = append(s.History[max(0, n+1-historyLength):], entry)
	}
	if !s.OnTrial() && latestHash == s.Approved.Hash {
		s.Ailing = ailing(cluster)
	}
	if !cluster.Settled() {
		return s
	}
	if last := &s.History[len(s.History)-1]; last.Outcome == InProgress {
		last.Outcome = Complete
	}
	if latestHash == s.Approved.Hash && (s.LastGood == nil || s.LastGood.Hash != latestHash) {
		good := *s.Approved
		good.Revision, good.GoodSince = cluster.Latest, now
		s.Previous, s.LastGood = s.LastGood, &good
		if s.Previous != nil && s.Previous.Bundle.Stock() {
			s.Previous = nil // Its sidecars' cluster-admin bindings are about to go.
		}
	}
	return s
}

func ailing(cluster Cluster) (names []string) {
	for _, node := range cluster.Nodes {
		if scheduler := node.Scheduler; node.Ready && node.Target == 0 && scheduler.Revision == cluster.Latest && scheduler.Started && !scheduler.Ready {
			names = append(names, node.Name)
		}
	}
	return names
}

// OnTrial reports whether the approved Bundle has yet to run on every node, and has a good one to fall back on.
func (s State) OnTrial() bool {
	return s.Approved != nil && s.LastGood != nil && s.Approved.Hash != s.LastGood.Hash
}

// Suspect is a sign that the latest revision is bad. It counts only while the API server and credentials work.
type Suspect struct {
	Node      string
	Scheduler Scheduler
}

// Suspects lists the healthy nodes on which the latest revision is not working, if a rollback is possible at all.
func Suspects(s State, cluster Cluster, latestHash string) []Suspect {
	if s.Approved == nil || s.LastGood == nil || latestHash != s.Approved.Hash {
		return nil
	}
	var suspects []Suspect
	for _, node := range cluster.Nodes {
		scheduler, crash := node.Scheduler, node.Scheduler.failure()
		if !node.Ready || scheduler.Revision != cluster.Latest || !scheduler.Started || scheduler.Ready && crash == nil {
			continue
		}
		onProbation := s.Previous != nil && s.LastGood.Revision == cluster.Latest && crash != nil && crash.At.Before(s.LastGood.GoodSince.Add(Probation))
		if s.OnTrial() && !slices.Contains(s.Ailing, node.Name) || onProbation {
			suspects = append(suspects, Suspect{node.Name, scheduler})
		}
	}
	return suspects
}

// Convict returns why the latest revision has failed, or "". A crash before lastOutage may be the outage's doing.
func Convict(s State, suspects []Suspect, timers *Timers, lastOutage time.Time) string {
	for _, suspect := range suspects {
		scheduler := suspect.Scheduler
		limit := max(minReadyLimit, 3*time.Duration(s.Approved.StartSeconds)*time.Second)
		late := timers.Lasted(fmt.Sprint(suspect.Node, "/", scheduler.Revision), limit)
		switch crash := scheduler.failure(); {
		case crash != nil && crash.Panic:
			return fmt.Sprintf("on node %s the container %s crashed: %s", suspect.Node, crash.Container, crash.Error)
		case crash != nil && (late || crash.At.After(lastOutage)):
			return fmt.Sprintf("on node %s the container %s keeps crashing: %s", suspect.Node, crash.Container, crash.Error)
		case late && scheduler.Waiting != "":
			return fmt.Sprintf("on node %s it could not start: %s", suspect.Node, scheduler.Waiting)
		case late:
			return fmt.Sprintf("on node %s it was not ready within %s", suspect.Node, limit)
		}
	}
	return ""
}

// RollBack approves the good Bundle again. That Bundle is then not on trial and has no Previous, so rollbacks cannot loop.
func RollBack(s State, revision int32, why string) State {
	failed := s.Approved
	if !s.OnTrial() {
		s.LastGood = s.Previous
	}
	restored := *s.LastGood
	restored.Cause = fmt.Sprintf("rollback of revision %d", revision)
	s.Approved, s.Previous = &restored, nil
	s.Failure = &Failure{Key: failed.Hash, Reason: RolledBack,
		Cause: fmt.Sprintf("Revision %d (%s) was rolled back, because %s.", revision, failed.Cause, why)}
	s.History = slices.Clone(s.History)
	if n := len(s.History); n > 0 && s.History[n-1].Revision == revision {
		s.History[n-1].Outcome = Failed
	}
	return s
}

// Change names what differs between two Bundles, in terms of where an administrator sets it.
func Change(from, to bundle.Bundle) string {
	switch {
	case len(from) == 0:
		return "first install"
	case from.Stock():
		return "takeover from the stock operator"
	}
	var changes []string
	before, after := from.Scheduler(), to.Scheduler()
	if from.Release() != to.Release() || before.Image != after.Image {
		changes = append(changes, fmt.Sprintf("release %s with scheduler %s", to.Release(), to.SchedulerVersion()))
	}
	if from.ConfigText() != to.ConfigText() {
		changes = append(changes, "configuration changed")
	}
	if flags := changedFlags(before.Args, after.Args); len(flags) > 0 {
		changes = append(changes, strings.Join(flags[:min(len(flags), 5)], ", ")+" changed")
	}
	if from.ForceRedeploymentReason() != to.ForceRedeploymentReason() {
		changes = append(changes, "forced redeployment")
	}
	if len(changes) == 0 {
		return "pod or kubeconfig changed"
	}
	return strings.Join(changes, "; ")
}

func changedFlags(before, after []string) []string {
	var names []string
	for _, arg := range slices.Concat(before, after) {
		if !slices.Contains(before, arg) || !slices.Contains(after, arg) {
			name, _, _ := strings.Cut(arg, "=")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
