package agents

import (
	"errors"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	admissionlisters "k8s.io/client-go/listers/admissionregistration/v1"
	"k8s.io/client-go/tools/cache"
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

func TestAPolicyWithoutItsBindingIsReported(t *testing.T) {
	policies := cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil)
	bindings := cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil)
	controller := Controller{
		Policies: admissionlisters.NewValidatingAdmissionPolicyLister(policies),
		Bindings: admissionlisters.NewValidatingAdmissionPolicyBindingLister(bindings),
	}

	policy := &admissionv1.ValidatingAdmissionPolicy{}
	policy.Name = ReservationPolicy
	if err := policies.Add(policy); err != nil || controller.checkReservation() == nil {
		t.Errorf("the policy alone passes: %v", err)
	}

	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: policy.ObjectMeta}
	if err := errors.Join(bindings.Add(binding), controller.checkReservation()); err != nil {
		t.Error(err)
	}
}
