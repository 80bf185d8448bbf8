package agents

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestEachNodeHasAnAgentThatNeedsNoScheduler(t *testing.T) {
	long := strings.Repeat("a", 60) + ".control-plane.example.com"
	names := map[string]bool{}
	for _, node := range []string{"cp-1", long + ".a", long + ".b"} {
		set := daemonSet(&corev1.PodTemplate{}, node)
		if got := set.Spec.Template.Spec.NodeName; got != node {
			t.Errorf("the agent of %s is pinned to %q", node, got)
		}
		if faults := validation.IsValidLabelValue(set.Spec.Selector.MatchLabels[instanceLabel]); faults != nil {
			t.Errorf("the selector for %s is invalid: %v", node, faults)
		}
		if names[set.Name] {
			t.Errorf("two nodes share %s", set.Name)
		}
		names[set.Name] = true
	}
}
