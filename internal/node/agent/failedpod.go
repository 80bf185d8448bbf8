package agent

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// podPage is the page size for listing pods. It bounds the memory that a search for a failed pod takes.
const podPage = 100

// newestFailedPod returns an unplaced pod of the given profiles that has SchedulerError, or nil. It takes the newest on
// the first page that has any, and prefers the default profile, since most of a cluster depends on that profile.
func newestFailedPod(ctx context.Context, pods corev1client.PodsGetter, profiles []string) (*rollout.FailedPod, error) {
	isOfNoInterest := func(pod corev1.Pod) bool {
		hasFailed := probe.AnswerTo(&pod).Reason == corev1.PodReasonSchedulerError
		// Skip canaries, since reporting one would only make the operator create another.
		return !hasFailed || !slices.Contains(profiles, pod.Spec.SchedulerName) || probe.IsCanary(&pod)
	}

	options := metav1.ListOptions{FieldSelector: "spec.nodeName=", Limit: podPage}
	for {
		page, err := pods.Pods(metav1.NamespaceAll).List(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("cannot list the unplaced pods: %w", err)
		}

		failed := slices.DeleteFunc(page.Items, isOfNoInterest)
		if len(failed) > 0 {
			pod := slices.MaxFunc(failed, byInterest)
			return &rollout.FailedPod{
				ID:      string(pod.UID),
				Name:    pod.Namespace + "/" + pod.Name,
				Profile: pod.Spec.SchedulerName,
				Error:   finding.Clip(probe.AnswerTo(&pod).Message, 600),
			}, nil
		}

		if page.Continue == "" {
			return nil, nil
		}
		options.Continue = page.Continue
	}
}

func byInterest(a, b corev1.Pod) int {
	aIsDefault := a.Spec.SchedulerName == corev1.DefaultSchedulerName
	bIsDefault := b.Spec.SchedulerName == corev1.DefaultSchedulerName
	switch {
	case aIsDefault == bIsDefault:
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	case aIsDefault:
		return 1
	}
	return -1
}
