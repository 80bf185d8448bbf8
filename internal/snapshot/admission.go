package snapshot

import (
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AdmissionKinds are the rules by which the API server changes or refuses a new pod.
// A scheduler does not read them, so a twin does not serve them, and the operator does not list them.
var AdmissionKinds = []Kind{
	{corev1.SchemeGroupVersion.WithKind("ResourceQuota"), "resourcequotas", true},
	{corev1.SchemeGroupVersion.WithKind("LimitRange"), "limitranges", true},
	{schedulingv1.SchemeGroupVersion.WithKind("PriorityClass"), "priorityclasses", false},
	{nodev1.SchemeGroupVersion.WithKind("RuntimeClass"), "runtimeclasses", false},
}

func trimAdmissionRule(object Object, meta metav1.ObjectMeta) (_ Object, isRule bool) {
	switch o := object.(type) {
	case *corev1.ResourceQuota:
		return &corev1.ResourceQuota{ObjectMeta: meta, Spec: o.Spec, Status: o.Status}, true
	case *corev1.LimitRange:
		return &corev1.LimitRange{ObjectMeta: meta, Spec: o.Spec}, true
	case *schedulingv1.PriorityClass:
		return &schedulingv1.PriorityClass{
			ObjectMeta:       meta,
			Value:            o.Value,
			GlobalDefault:    o.GlobalDefault,
			PreemptionPolicy: o.PreemptionPolicy,
		}, true
	case *nodev1.RuntimeClass:
		return &nodev1.RuntimeClass{ObjectMeta: meta, Overhead: o.Overhead, Scheduling: o.Scheduling}, true
	}
	return nil, false
}

// Rules returns the AdmissionRules of one type that apply to a namespace.
func Rules[T Object](s *Snapshot, namespace string) (rules []T) {
	for _, object := range s.AdmissionRules {
		rule, isOfType := object.(T)
		if isOfType && (rule.GetNamespace() == "" || rule.GetNamespace() == namespace) {
			rules = append(rules, rule)
		}
	}
	return rules
}
