// Package rollout decides what to roll out, when to go on, when to roll back and what to report. It does no I/O.
package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// Cluster is the control plane at one moment.
type Cluster struct {
	// Latest is the newest revision, or 0.
	Latest int32
	Nodes  []Node
}

// Node is one control-plane node.
type Node struct {
	Name    string
	Ready   bool
	Created time.Time
	// Current is the last revision that was proven here; Target is the one being installed, or 0.
	Current, Target int32
	// Scheduler is the zero value when the node has no scheduler pod.
	Scheduler Scheduler
}

// Scheduler is the state of one node's static pod.
type Scheduler struct {
	Revision int32
	Ready    bool
	// LastHeardReady is the kubelet's own last word. The node controller overrides Ready when it loses sight of a node.
	LastHeardReady bool
	Restarts       int32
	// Started says that the images are present and the scheduler's container has been tried.
	Started bool
	// Waiting is the kubelet's reason for not starting a container.
	Waiting string
	// Crash is set while a container is down after failing at least twice.
	Crash *Crash
	// LastExit is a container's latest failure, even if it is ready again. UpSince is when the last one started.
	LastExit *Crash
	UpSince  time.Time
}

// Crash is a container's latest failure.
type Crash struct {
	Container string
	Error     string
	At        time.Time
	// Panic is the one failure that is never the surroundings' doing.
	Panic bool
}

// Observe joins library-go's node statuses with the nodes and pods. A node that has left drops out.
func Observe(status *operatorv1.StaticPodOperatorStatus, nodes []*corev1.Node, pods []*corev1.Pod) Cluster {
	cluster := Cluster{Latest: status.LatestAvailableRevision}
	for _, object := range nodes {
		node := Node{Name: object.Name, Created: object.CreationTimestamp.Time}
		node.Ready = slices.ContainsFunc(object.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
		for _, s := range status.NodeStatuses {
			if s.NodeName == node.Name {
				node.Current, node.Target = s.CurrentRevision, s.TargetRevision
			}
		}
		for _, pod := range pods {
			if pod.Name == openshift.MirrorPod(node.Name) {
				node.Scheduler = schedulerOf(pod)
			}
		}
		cluster.Nodes = append(cluster.Nodes, node)
	}
	slices.SortFunc(cluster.Nodes, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	return cluster
}

// PodReady reads a pod's Ready condition.
func PodReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

const goPanicStatus = 2

// schedulerOf reads container statuses, because the phase of a crash-looping pod stays Running.
func schedulerOf(pod *corev1.Pod) Scheduler {
	revision, _ := strconv.ParseInt(pod.Labels[openshift.RevisionLabel], 10, 32)
	scheduler := Scheduler{Revision: int32(revision), Ready: PodReady(pod)}
	scheduler.LastHeardReady = len(pod.Status.ContainerStatuses) > 0 &&
		!slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready })
	pulling := false
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		scheduler.Restarts += c.RestartCount
		ended, endings := c.State.Terminated, c.RestartCount
		if ended == nil {
			ended = c.LastTerminationState.Terminated
		}
		if running := c.State.Running; running == nil {
			endings++
		} else if running.StartedAt.After(scheduler.UpSince) {
			scheduler.UpSince = running.StartedAt.Time
		}
		waiting := ""
		if c.State.Waiting != nil {
			waiting = c.State.Waiting.Reason
		}
		switch waiting {
		case "", "ContainerCreating", "PodInitializing", "CrashLoopBackOff":
		case "ErrImagePull", "ImagePullBackOff":
			pulling, scheduler.Waiting = true, "the image "+c.Image+" cannot be pulled"
		default:
			scheduler.Started, scheduler.Waiting = true, waiting
		}
		if c.Name == openshift.Operand && (c.State.Running != nil || ended != nil) {
			scheduler.Started = true
		}
		if ended == nil || ended.ExitCode == 0 || Interrupted(ended) || scheduler.Crash != nil {
			continue
		}
		exit := &Crash{Container: c.Name, Error: ErrorLine(ended.Message, ended.ExitCode), At: ended.FinishedAt.Time, Panic: ended.ExitCode == goPanicStatus}
		if scheduler.LastExit == nil || exit.At.After(scheduler.LastExit.At) {
			scheduler.LastExit = exit
		}
		if !c.Ready && endings >= 2 {
			scheduler.Started, scheduler.Crash = true, exit
		}
	}
	scheduler.Started = scheduler.Started && !pulling
	return scheduler
}

// failure is the exit that counts against a revision. One panic is enough, because a scheduler that
// panics on a real pod does so only while it leads, and is ready again as a standby.
func (s Scheduler) failure() *Crash {
	if s.Crash == nil && s.LastExit != nil && s.LastExit.Panic {
		return s.LastExit
	}
	return s.Crash
}

// Interrupted reports whether a container ended with its node, not by itself.
func Interrupted(ended *corev1.ContainerStateTerminated) bool {
	return ended.Reason == "Unknown" || ended.Reason == "ContainerStatusUnknown"
}

// Serving reports whether the node has a scheduler that could take the lead.
func (n Node) Serving() bool { return n.Ready && n.Scheduler.Ready }

func (n Node) runs(revision int32) bool {
	return n.Current == revision && n.Scheduler.Revision == revision && n.Serving()
}

func (c Cluster) count(match func(Node) bool) int {
	n := 0
	for _, node := range c.Nodes {
		if match(node) {
			n++
		}
	}
	return n
}

// Updated counts the nodes that run the latest revision and are ready.
func (c Cluster) Updated() int { return c.count(func(n Node) bool { return n.runs(c.Latest) }) }

// AllCurrent reports whether the latest revision has been proven on every node, ready now or not.
func (c Cluster) AllCurrent() bool {
	return c.count(func(n Node) bool { return n.Current != c.Latest }) == 0
}

// Settled reports whether every node runs the latest revision and is ready.
func (c Cluster) Settled() bool {
	return c.Latest > 0 && len(c.Nodes) > 0 && c.Updated() == len(c.Nodes)
}

// ReadyNodes names the nodes that can run a rehearsal.
func (c Cluster) ReadyNodes() []string {
	var names []string
	for _, node := range c.Nodes {
		if node.Ready {
			names = append(names, node.Name)
		}
	}
	return names
}

// InService returns the newest revision that some node has proven, preferring one that is still ready.
func (c Cluster) InService() int32 {
	var ready, proven int32
	for _, node := range c.Nodes {
		proven = max(proven, node.Current)
		if node.runs(node.Current) {
			ready = max(ready, node.Current)
		}
	}
	if ready > 0 {
		return ready
	}
	return proven
}

// Running is a sentence about what schedules pods now.
func (c Cluster) Running() string {
	var revisions []int32
	for _, node := range c.Nodes {
		if node.Serving() {
			revisions = append(revisions, node.Scheduler.Revision)
		}
	}
	serving := len(revisions)
	slices.Sort(revisions)
	switch revisions = slices.Compact(revisions); {
	case c.Latest == 0:
		return "No permanent scheduler is installed yet; only the bootstrap scheduler, while it lasts, is running."
	case serving == 0:
		return "No scheduler is running and ready."
	case len(revisions) == 1:
		return fmt.Sprintf("Revision %d is running on %d of %s.", revisions[0], serving, nodes(len(c.Nodes)))
	default:
		return fmt.Sprintf("Revisions %d to %d are running on %d of %s.", revisions[0], revisions[len(revisions)-1], serving, nodes(len(c.Nodes)))
	}
}

func nodes(n int) string {
	if n == 1 {
		return "1 node"
	}
	return fmt.Sprintf("%d nodes", n)
}

// Leads reports whether a lease's holder, "hostname_uuid", runs on the node. Either name may lack its domain.
func Leads(holder, node string) bool {
	host, _, _ := strings.Cut(holder, "_")
	return host != "" && (host == node || strings.HasPrefix(node, host+".") || strings.HasPrefix(host, node+"."))
}
