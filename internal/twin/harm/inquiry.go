package harm

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// Inquiry is the gate's question: would a candidate harm this cluster as it is now?
type Inquiry struct {
	Client             kubernetes.Interface
	Running, Candidate Side
	// Operator's own pod is always offered, and so the control-plane nodes are always in a sample.
	Operator platform.Operator
	Bounds   snapshot.Bounds
}

// Report is the answer in words.
type Report struct {
	// Harm is "" for none.
	Harm     string   `json:"harm,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Conduct takes a snapshot, and compares the two schedulers on it.
func (i Inquiry) Conduct(ctx context.Context) (Report, error) {
	selector, err := labels.Parse(i.Operator.Selector)
	if err != nil {
		return Report{}, err
	}
	isOperator := func(pod *corev1.Pod) bool {
		return pod.Namespace == i.Operator.Namespace && selector.Matches(labels.Set(pod.Labels))
	}

	cluster, err := snapshot.TakeWithin(ctx, i.Client, i.Bounds)
	if err != nil {
		return Report{}, err
	}
	cluster.Complete()

	verdict, err := Comparison{
		Cluster:    cluster,
		Running:    i.Running,
		Candidate:  i.Candidate,
		Shapes:     Shapes(cluster, i.Candidate.Config, isOperator),
		WithDecoys: true,
	}.Judge(ctx)

	warnings := slices.Concat(cluster.Notes, verdict.Notes, Warnings(i.Candidate.Config, cluster))
	return Report{Harm: verdict.String(), Warnings: warnings}, err
}
