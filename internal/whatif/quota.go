package whatif

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/admission"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/planned"
)

// quotaRoom is how many more replicas one resource of a quota allows.
type quotaRoom struct {
	quota    *corev1.ResourceQuota
	resource corev1.ResourceName
	pods     int
	// reason follows the quota's name in a sentence.
	reason string
}

// tightestQuota finds what refuses a further replica first, among the namespace's quotas.
func tightestQuota(cluster *snapshot.Snapshot, replicas *planned.Replicas) (tightest quotaRoom, hasQuota bool) {
	pod := replicas.Example()
	claims := replicas.ClaimsOfEach()
	for _, quota := range snapshot.Rules[*corev1.ResourceQuota](cluster, pod.Namespace) {
		needed := admission.Usage(quota, pod, claims)
		used := admission.Used(quota, cluster)
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			hard := quota.Spec.Hard[name]
			spent := used[name]
			each := needed[name]
			room := quotaRoom{quota: quota, resource: name}
			switch {
			case admission.LacksValueFor(quota, name, pod):
				room.reason = fmt.Sprintf("refuses a pod unless every container sets %s", name)
			case each.IsZero():
				continue
			default:
				left := hard.DeepCopy()
				left.Sub(spent)
				// The margin keeps a rounding error from costing a replica that fits exactly.
				fitting := left.AsApproximateFloat64()/each.AsApproximateFloat64() + 1e-9
				room.pods = max(0, int(min(fitting, planned.MaxPods)))
				room.reason = fmt.Sprintf("runs out of %s: %s of %s is used, and each replica takes %s",
					name, &spent, &hard, &each)
			}
			if !hasQuota || room.pods < tightest.pods {
				tightest = room
				hasQuota = true
			}
		}
	}
	return tightest, hasQuota
}

func (r quotaRoom) limit() *Limit {
	name := snapshot.Key(r.quota)
	return &Limit{
		Text:      "The quota " + name + " " + r.reason + ".",
		Quota:     name,
		Resources: []string{string(r.resource)},
	}
}
