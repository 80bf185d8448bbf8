package twin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// A scheduler learns of nodes, of placed pods and of new pods on different goroutines. So it could try a new pod before
// it has seen a node's cordon, or the room that another pod has left. This file waits until it has seen them:
// it adds a marker node and a pod on it after all other changes, and reads the scheduler's answers to a probe pod.

// marker names that node and that pod, and the profile that answers the probe.
const marker = "marker.twin.invalid"

// maxProbes is far more than a scheduler needs to catch up, at a millisecond or more for each.
const maxProbes = 20000

// withMarkerProfile adds a profile with the default filters, whose answers do not depend on the user's settings.
func (s Scheduler) withMarkerProfile() Scheduler {
	profile := schedconfig.DefaultProfileSortingLike(s.Config.Profiles[0])
	profile.SchedulerName = marker
	s.Config.Profiles = append(slices.Clip(s.Config.Profiles), profile)
	return s
}

// awaitCaches returns when the scheduler has seen every change to nodes and to placed pods.
func (s *session) awaitCaches(ctx context.Context) error {
	meta := metav1.ObjectMeta{Name: marker, Namespace: marker}
	roomForOne := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}
	node := snapshot.Trim(&corev1.Node{ObjectMeta: meta, Status: corev1.NodeStatus{Allocatable: roomForOne}})
	pod := snapshot.Trim(&corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: marker}})

	// The pod comes first and goes last, so that the node never has room for another.
	s.store.Put(pod)
	s.store.Put(node)
	if err := s.probeUntil(ctx, "Too many pods"); err != nil {
		return err
	}
	s.store.Delete(node)
	s.store.Delete(pod)
	return s.probeUntil(ctx, fmt.Sprintf("0/%d nodes", len(s.Cluster.Nodes)))
}

// probeUntil offers a pod that only the marker node could take, and that is too large for it.
func (s *session) probeUntil(ctx context.Context, answerHas string) error {
	probe := pingPod(marker, marker)
	probe.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}
	for range maxProbes {
		answer, err := s.ask(ctx, probe)
		if err != nil || strings.Contains(answer.Message, answerHas) {
			return err
		}
	}
	return errors.New("the twin's scheduler does not see the changes to the cluster")
}
