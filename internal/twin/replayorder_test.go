package twin

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestAReplayPlacesTheOldestFirstAndLeavesWhatItCannotMove(t *testing.T) {
	pod := func(name, owner, node, scheduler string, created int64) *corev1.Pod {
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace:         "n",
				Name:              name,
				CreationTimestamp: metav1.Unix(created, 0),
				OwnerReferences:   []metav1.OwnerReference{{Kind: owner, Name: name, Controller: new(true)}},
			},
			Spec: corev1.PodSpec{NodeName: node, SchedulerName: scheduler},
		}
	}
	const ours = corev1.DefaultSchedulerName
	pods := []*corev1.Pod{
		pod("young", "ReplicaSet", "a", ours, 9),
		pod("old", "ReplicaSet", "a", ours, 1),
		pod("placed-daemon", "DaemonSet", "a", ours, 2),
		pod("pending-daemon", "DaemonSet", "", ours, 8),
		pod("static", "Node", "a", ours, 3),
		pod("foreign", "Job", "a", "volcano", 4),
		pod("pending", "Job", "", ours, 5),
	}
	scheduler := Scheduler{Config: settingsv1.Configuration{Profiles: []settingsv1.Profile{{SchedulerName: ours}}}}

	want := []string{"n/pending-daemon", "n/old", "n/pending", "n/young"}
	if got := ReplayOrder(pods, scheduler); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
