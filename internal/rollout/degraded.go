package rollout

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

const (
	// blipInertia outlasts an input being replaced.
	blipInertia   = 15 * time.Second
	normalInertia = 2 * time.Minute
	// rebootInertia applies to whatever a control-plane reboot can cause.
	rebootInertia = 10 * time.Minute
	// recovery is how long a scheduler that has crashed repeatedly must stay up to count as well.
	recovery = time.Minute
)

// problem degrades the operator once it has lasted for its inertia.
type problem struct {
	reason  Reason
	subject string
	message string
	inertia time.Duration
}

// degraded reports the first problem that has lasted. Causes are listed before their consequences.
func degraded(s Snapshot, upgrading bool, timers *Timers) Condition {
	var problems []problem
	if s.Managed {
		problems = configurationProblems(s, upgrading)
	}
	if s.ObjectMissing {
		problems = []problem{{InputUnusable, "object", "An input is missing: " + bundle.OperatorSource +
			" does not exist. The schedulers are left as they are. Create it again.", blipInertia}}
	}
	problems = append(problems, nodeProblems(s, timers)...)
	if s.Managed {
		problems = append(problems, controllerProblems(s)...)
	}
	result := Condition{false, AsExpected, "No lasting problem."}
	for _, p := range problems {
		// A crash loop looks like an unready scheduler between crashes, so a node's problems share one timer.
		lasted := timers.Lasted("problem/"+p.subject, p.inertia) || s.said(configv1.OperatorDegraded, p.reason)
		if lasted && !result.True {
			result = Condition{true, p.reason, p.message}
		}
	}
	return result
}

func configurationProblems(s Snapshot, upgrading bool) []problem {
	blocked := s.condition(ConfigurationDegraded)
	if !blocked.True {
		return nil
	}
	p := problem{reason: blocked.Reason, subject: string(blocked.Reason), message: blocked.Message}
	switch {
	case blocked.Reason == RehearsalBlocked, blocked.Reason == InputUnusable && upgrading:
		// During an install or upgrade, other operators are still providing the inputs.
		p.inertia = normalInertia
	case blocked.Reason == InputUnusable:
		p.inertia = blipInertia
	}
	return []problem{p}
}

func nodeProblems(s Snapshot, timers *Timers) []problem {
	cluster := s.Cluster
	var problems []problem
	for _, node := range cluster.Nodes {
		scheduler := node.Scheduler
		looping := scheduler.Crash != nil || scheduler.LastExit != nil && scheduler.Restarts >= 2
		p := problem{reason: SchedulerNotReady, subject: "scheduler/" + node.Name, inertia: normalInertia}
		pod := fmt.Sprintf("pod %s -n %s", openshift.MirrorPod(node.Name), openshift.OperandNamespace)
		switch {
		case !node.Ready:
			p = problem{NodeNotReady, "node/" + node.Name,
				fmt.Sprintf("The control-plane node %s is not ready, and no rollout can pass it. %s Repair the node, or delete it.", node.Name, cluster.Running()), rebootInertia}
		case scheduler.Ready && (!looping || timers.Reached(scheduler.UpSince.Add(recovery))):
			continue
		case looping:
			crash := cmp.Or(scheduler.Crash, scheduler.LastExit)
			if p.reason = SchedulerCrashing; scheduler.Ready && !s.said(configv1.OperatorDegraded, p.reason) {
				p.inertia = math.MaxInt64 // A ready moment keeps the timer running, but is no time to degrade.
			}
			p.message = fmt.Sprintf("On node %s the container %s of revision %d keeps crashing: %s. %s See `oc describe %s`.",
				node.Name, crash.Container, scheduler.Revision, crash.Error, cluster.Running(), pod)
		case scheduler.Started:
			p.message = fmt.Sprintf("On node %s the scheduler of revision %d has started but does not get ready. %s See `oc describe %s`.",
				node.Name, scheduler.Revision, cluster.Running(), pod)
		case scheduler.Revision > 0:
			p.inertia = rebootInertia
			p.message = fmt.Sprintf("On node %s the scheduler of revision %d does not start%s. %s See `oc describe %s`.",
				node.Name, scheduler.Revision, because(scheduler.Waiting), cluster.Running(), pod)
		case cluster.Latest > 0:
			p.inertia = rebootInertia
			p.message = fmt.Sprintf("The node %s has no scheduler pod. %s Check its kubelet, and the installer pods in %s.",
				node.Name, cluster.Running(), openshift.OperandNamespace)
		default:
			continue
		}
		problems = append(problems, p)
	}
	return problems
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return ": " + reason
}

func controllerProblems(s Snapshot) []problem {
	var problems []problem
	for _, c := range s.Conditions {
		if !strings.HasSuffix(c.Type, "Degraded") || c.Status != operatorv1.ConditionTrue || !Owned(c.Type) {
			continue
		}
		detail := finding.Clip(c.Message, 1000)
		p := problem{ControllerFailing, c.Type, fmt.Sprintf("The operator keeps failing (%s): %s", c.Type, detail), normalInertia}
		switch c.Type {
		case ConfigurationDegraded, "NodeControllerDegraded":
			continue // Reported above, in words of their own.
		case "NodeInstallerDegraded":
			if len(s.Cluster.ReadyNodes()) < len(s.Cluster.Nodes) {
				continue
			}
			p.reason, p.message = InstallerFailing, fmt.Sprintf("The installer keeps failing: %s. %s It is retried; repair the node.",
				cmp.Or(statedError(c.Message), detail), s.Cluster.Running())
		case "GuardControllerDegraded":
			p.inertia = rebootInertia
		}
		problems = append(problems, p)
	}
	for _, node := range s.Cluster.Nodes {
		if node.Ready && node.Target != 0 && node.Scheduler.Revision != node.Target {
			problems = append(problems, problem{InstallerFailing, fmt.Sprint("installer/", node.Name, "/", node.Target),
				fmt.Sprintf("Revision %d does not arrive on node %s. %s Check the installer pods in %s.",
					node.Target, node.Name, s.Cluster.Running(), openshift.OperandNamespace), rebootInertia})
		}
	}
	return problems
}
