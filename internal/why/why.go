// Package why explains what keeps a pod from being placed.
package why

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why/fit"
)

// Verdict is the kind of explanation.
type Verdict string

// The verdicts are public: they appear in the JSON output.
const (
	Placed         Verdict = "Placed"
	Deleted        Verdict = "Deleted"
	Gated          Verdict = "Gated"
	SchedulerError Verdict = "SchedulerError"
	Nominated      Verdict = "Nominated"
	FitsNowhere    Verdict = "FitsNowhere"
	Unserved       Verdict = "Unserved"
	NotTried       Verdict = "NotTried"
)

// Explanation is what `kubectl scheduler why` reports.
type Explanation struct {
	Verdict Verdict `json:"verdict"`
	Summary string  `json:"summary"`
	// Message is the scheduler's message, unchanged.
	Message string   `json:"message,omitempty"`
	Reasons []Reason `json:"reasons,omitempty"`
	Advice  string   `json:"advice,omitempty"`
	// Diagnosis is set by WithCause.
	fit.Diagnosis
}

// Explain says why a pod has no node, from the pod's spec and status alone.
// served lists the scheduler's profiles, or is nil if they are unknown.
func Explain(pod *corev1.Pod, served []string) Explanation {
	answer := probe.AnswerTo(pod)
	name := pod.Spec.SchedulerName
	switch {
	case answer.Bound:
		return Explanation{Verdict: Placed, Summary: "It is placed on the node " + pod.Spec.NodeName + "."}
	case pod.DeletionTimestamp != nil:
		return Explanation{Verdict: Deleted, Summary: "It is being deleted, so no scheduler looks at it."}
	case len(pod.Spec.SchedulingGates) > 0:
		var gates []string
		for _, gate := range pod.Spec.SchedulingGates {
			gates = append(gates, gate.Name)
		}
		return Explanation{
			Verdict: Gated,
			Summary: "It is gated by " + strings.Join(gates, ", ") + ", so the scheduler does not try it.",
			Advice:  "Whatever added a gate must remove it from spec.schedulingGates.",
		}
	case answer.Reason == corev1.PodReasonSchedulerError:
		return Explanation{
			Verdict: SchedulerError,
			Summary: "The scheduler failed on it (SchedulerError). More nodes will not help.",
			Message: answer.Message,
			Advice:  "Correct what the message names: a field of the pod, a plugin or an extender. " + retry,
		}
	case pod.Status.NominatedNodeName != "" && !hasPreempted(answer):
		return Explanation{
			Verdict: Nominated,
			Summary: "The scheduler has chosen the node " + pod.Status.NominatedNodeName +
				" for it, and has yet to bind it.",
			Advice: "It waits for a volume or a device to be prepared, or for a plugin's permit. " +
				"If this lasts, see the events of the pod and of its claims.",
		}
	case pod.Status.NominatedNodeName != "":
		return Explanation{
			Verdict: Nominated,
			Summary: "It is nominated for the node " + pod.Status.NominatedNodeName + " and is waiting for room there.",
			Message: answer.Message,
			Advice: "Pods that it displaced may still be ending. " +
				"If this lasts, look for Terminating pods on that node.",
		}
	case answer.Reason == corev1.PodReasonUnschedulable:
		return fitsNowhere(pod, answer.Message, served)
	case name != corev1.DefaultSchedulerName && !slices.Contains(served, name):
		return unserved(name, served)
	}

	return Explanation{
		Verdict: NotTried,
		Summary: "The scheduler has not tried it yet.",
		Advice: "If this lasts more than a few seconds, see `kubectl scheduler status`. " +
			"With keepRoomAfterBindingError, a pod whose binding is being retried looks the same for up to 30 s.",
	}
}

// preemptionFailed matches a scheduler's message that says that preemption evicted no pod.
var preemptionFailed = regexp.MustCompile(`preemption: (0/|not eligible due to preemptionPolicy)`)

// hasPreempted reports whether a pod's nominated node comes from preemption.
// From 1.35 on, a pod is also nominated while it waits in Permit or PreBind.
func hasPreempted(answer probe.Answer) bool {
	return answer.Reason == corev1.PodReasonUnschedulable && !preemptionFailed.MatchString(answer.Message)
}

func fitsNowhere(pod *corev1.Pod, message string, served []string) Explanation {
	explanation := Explanation{
		Verdict: FitsNowhere,
		Summary: "It fits on no node.",
		Message: message,
		Reasons: reasons(message),
	}
	if node := fit.DaemonSetNode(pod); node != "" {
		explanation.Summary = "It does not fit on its node, " + node + "."
		explanation.Reasons = ofOwnNode(explanation.Reasons)
	}

	schedulerName := pod.Spec.SchedulerName
	if served != nil && !slices.Contains(served, schedulerName) {
		explanation.Advice = fmt.Sprintf(
			"This answer is from %q, which the cluster's scheduler does not serve now, so it may be out of date.",
			schedulerName)
	}
	return explanation
}

// ofOwnNode drops the node affinity reason, which for a DaemonSet's pod only counts all the other nodes.
func ofOwnNode(all []Reason) []Reason {
	own := slices.DeleteFunc(slices.Clone(all), func(r Reason) bool { return kindOf(r.Text).cause == fit.NodeAffinity })
	if len(own) == 0 {
		return all
	}
	return own
}

func unserved(schedulerName string, served []string) Explanation {
	advice := "Correct spec.schedulerName, add a profile of that name, " +
		"or start the separate scheduler that should serve it."
	if served != nil {
		advice = fmt.Sprintf("The cluster's scheduler serves %s%s. %s",
			strings.Join(served, ", "), finding.Suggest(schedulerName, served), advice)
	}
	return Explanation{
		Verdict: Unserved,
		Summary: fmt.Sprintf("Nobody has served its scheduler name, %q.", schedulerName),
		Advice:  advice,
	}
}
