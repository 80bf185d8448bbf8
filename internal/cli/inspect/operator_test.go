package inspect

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestOperatorRuns(t *testing.T) {
	now := rollouttest.Start
	held := func(holder string, age time.Duration) rollout.Lease {
		return rollout.Lease{Holder: holder, Renewed: now.Add(-age), Duration: 137 * time.Second}
	}
	var ready corev1.Pod
	ready.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}

	for name, test := range map[string]struct {
		lease rollout.Lease
		pods  []corev1.Pod
		want  bool
	}{
		"in its pod":                   {held("a", time.Minute), []corev1.Pod{{}, ready}, true},
		"outside a pod":                {held("a", time.Minute), nil, true},
		"stopped":                      {held("", 0), nil, false},
		"hung":                         {held("a", time.Hour), []corev1.Pod{ready}, false},
		"killed, and not yet replaced": {held("a", 0), []corev1.Pod{{}}, false},
	} {
		got := operatorRuns(test.lease, test.pods, now)
		if got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
