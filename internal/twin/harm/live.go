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

// LiveCheck is the gate's question: would a candidate harm this cluster as it is now?
type LiveCheck struct {
	Client             kubernetes.Interface
	Running, Candidate Side
	// Operator's own pod is always tried, and so the control-plane nodes are always in a sample.
	Operator distribution.Operator
	Bounds   snapshot.Bounds
}

// Report is the answer in words.
type Report struct {
	// Harm is "" for none.
	Harm     string   `json:"harm,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// ExtenderUsers names the workloads that each of the candidate's extenders is called for, by the extender's index.
	// Only a node can tell whether an extender can be reached, so the caller judges that.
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
	cluster.Complete()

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
