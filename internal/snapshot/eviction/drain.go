package eviction

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// PodOf takes a pod of a snapshot.
func PodOf(pod *corev1.Pod) Pod {
	return Pod{
		Namespace: pod.Namespace,
		Name:      pod.Name,
		Labels:    pod.Labels,
		Risk:      RiskOf(pod),
		IsUnready: !snapshot.IsReady(pod),
		IsPending: pod.Status.Phase == corev1.PodPending,
	}
}

// BudgetsOf returns a snapshot's. A budget without a status, as from a manifest, gets the one that its pods would give.
func BudgetsOf(cluster *snapshot.Snapshot) Budgets {
	budgets := Budgets{}
	for _, object := range cluster.Others {
		budget, isBudget := object.(*policyv1.PodDisruptionBudget)
		if !isBudget {
			continue
		}
		status := budget.Status
		if status.ObservedGeneration == 0 && status.ExpectedPods+status.DisruptionsAllowed == 0 {
			budget = withComputedStatus(budget, cluster.Pods)
		}
		budgets.Add(budget)
	}
	return budgets
}

func withComputedStatus(budget *policyv1.PodDisruptionBudget, pods []*corev1.Pod) *policyv1.PodDisruptionBudget {
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	if err != nil {
		return budget
	}
	budget = budget.DeepCopy()
	status := &budget.Status
	for _, pod := range pods {
		if pod.Namespace == budget.Namespace && selector.Matches(labels.Set(pod.Labels)) {
			status.ExpectedPods++
			if snapshot.IsReady(pod) {
				status.CurrentHealthy++
			}
		}
	}

	// The API server would have refused a value that cannot be scaled.
	scaled := func(value *intstr.IntOrString) int32 {
		count, _ := intstr.GetScaledValueFromIntOrPercent(value, int(status.ExpectedPods), true)
		return int32(count)
	}
	if budget.Spec.MaxUnavailable != nil {
		status.DesiredHealthy = max(0, status.ExpectedPods-scaled(budget.Spec.MaxUnavailable))
	} else {
		status.DesiredHealthy = scaled(budget.Spec.MinAvailable)
	}
	status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
	return budget
}

// Covers reports whether a budget selects a pod.
func (b Budgets) Covers(pod Pod) bool { return len(b.of(pod)) > 0 }

// Block is a budget that refuses some evictions for good.
type Block struct {
	// Budget and Pods are given as namespace/name.
	Budget string   `json:"budget"`
	Reason string   `json:"reason"`
	Pods   []string `json:"pods"`
}

// Blocks follows evictions in their order, as `kubectl drain` retries each until its budget has recovered.
// A budget does not recover from a pod that isReplaced is false for.
func (b Budgets) Blocks(pods []Pod, isReplaced func(Pod) bool) []Block {
	blocks := []Block{}
	usedUp := map[string]int32{}
	for _, pod := range pods {
		selecting := b.of(pod)
		if len(selecting) == 0 || pod.IsPending {
			continue
		}
		first := selecting[0]
		block := Block{Budget: pod.Namespace + "/" + first.name}
		switch {
		case len(selecting) > 1:
			block.Reason = fmt.Sprintf("selects the same pods as %s, and the API server evicts no pod with two budgets",
				selecting[1].name)
		case pod.IsUnready && first.letsUnreadyGo:
			continue
		case first.allowed == 0:
			block.Reason = "allows no disruption now"
		case usedUp[block.Budget] == first.allowed:
			block.Reason = "is used up by evicted pods that find no node"
		default:
			if !isReplaced(pod) {
				usedUp[block.Budget]++
			}
			continue
		}

		i := slices.IndexFunc(blocks, func(b Block) bool {
			return b.Budget == block.Budget && b.Reason == block.Reason
		})
		if i < 0 {
			i = len(blocks)
			blocks = append(blocks, block)
		}
		blocks[i].Pods = append(blocks[i].Pods, pod.Namespace+"/"+pod.Name)
	}
	return blocks
}
