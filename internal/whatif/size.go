package whatif

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"
)

// sizeOf is the largest share of any resource of its present node that a pod requests.
func (s *simulation) sizeOf(pod *corev1.Pod) float64 {
	if size, isKnown := s.sizes[pod]; isKnown {
		return size
	}

	var size float64
	for name, requested := range resource.PodRequests(pod, resource.PodResourcesOptions{}) {
		if offered := s.nodes[pod.Spec.NodeName].Status.Allocatable[name]; !offered.IsZero() {
			size = max(size, requested.AsApproximateFloat64()/offered.AsApproximateFloat64())
		}
	}
	s.sizes[pod] = size
	return size
}

func (s *simulation) largestFirst(pods []*corev1.Pod) []*corev1.Pod {
	return slices.SortedStableFunc(slices.Values(pods), func(a, b *corev1.Pod) int {
		return cmp.Compare(s.sizeOf(b), s.sizeOf(a))
	})
}
