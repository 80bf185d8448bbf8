package harm

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// These bound the candidate's work, so that a large cluster's change is judged within 2 minutes.
const (
	trialTime  = 24 * time.Second
	replayTime = 10 * time.Second
)

// LiveCheck finds out, for the operator's gate, whether a candidate would harm the live cluster.
type LiveCheck struct {
	Client             kubernetes.Interface
	Running, Candidate SchedulerUnderTest
	// Operator identifies the operator's own pod, whose workload is tried first.
	Operator distribution.Operator
	Bounds   snapshot.Bounds
}

// Report is the result of a LiveCheck, as text for the user.
type Report struct {
	// Harm is "" if the candidate does none.
	Harm     string   `json:"harm,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// ExtenderUsers names the workloads that request an extender's managedResources, by its index in the candidate.
	// The twin does not connect to extenders, so the caller judges whether an unreachable one is harm.
	ExtenderUsers map[int]string `json:"extenderUsers,omitempty"`
}

// Run takes a snapshot, and compares the two schedulers on it.
func (l LiveCheck) Run(ctx context.Context) (Report, error) {
	selector, err := labels.Parse(l.Operator.Selector)
	if err != nil {
		return Report{}, err
	}
	cluster, err := snapshot.TakeWithin(ctx, l.Client, l.Bounds)
	if err != nil {
		return Report{}, err
	}
	cluster.FillMissingReferences()

	isOtherPod := func(pod *corev1.Pod) bool {
		return pod.Namespace != l.Operator.Namespace || !selector.Matches(labels.Set(pod.Labels))
	}
	verdict, err := Comparison{
		Cluster:    cluster,
		Running:    l.Running,
		Candidate:  l.Candidate,
		TrialTime:  trialTime,
		ReplayTime: replayTime,
		TryFirst:   slices.DeleteFunc(slices.Clone(cluster.Pods), isOtherPod),
	}.Judge(ctx)

	return Report{
		Harm:          verdict.Harm.String(),
		Warnings:      slices.Concat(cluster.Notes, verdict.AllWarnings()),
		ExtenderUsers: l.extenderUsers(cluster),
	}, err
}

func (l LiveCheck) extenderUsers(cluster *snapshot.Snapshot) map[int]string {
	if len(l.Candidate.Config.Extenders) == 0 {
		return nil
	}
	workloads := workloadsOf(slices.Concat(cluster.Pods, cluster.IdlePods()))
	byResource := resourceUsers(workloads, l.Candidate.Scheduler)

	users := map[int]string{}
	for i, extender := range l.Candidate.Config.Extenders {
		var names []string
		for _, resource := range extender.ManagedResources {
			names = append(names, byResource[corev1.ResourceName(resource.Name)]...)
		}
		if len(names) > 0 {
			slices.Sort(names)
			users[i] = Enumerate(slices.Compact(names), 2)
		}
	}
	return users
}
