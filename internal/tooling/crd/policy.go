package main

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// policy returns a ValidatingAdmissionPolicy and its binding. The policy denies a request if any rule yields a message.
func policy(rules []rule) []runtime.Object {
	const name = settingsv1.CRD
	spec := admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
			RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule: admissionv1.Rule{
					APIGroups:   []string{settingsv1.Group},
					APIVersions: []string{settingsv1.Resource.Version},
					Resources:   []string{settingsv1.Resource.Resource},
				},
			},
		}}},
		// Validate only new objects and changed settings, so that a stored object can always be labelled and deleted.
		MatchConditions: []admissionv1.MatchCondition{{
			Name: "settings-change",
			Expression: "oldObject == null || object.?spec != oldObject.?spec || " +
				"dyn(object).exists(k, !(k in dyn(oldObject)))",
		}},
		Variables: shorthands,
	}

	for _, r := range rules {
		spec.Variables = append(spec.Variables, admissionv1.Variable{Name: r.name, Expression: r.faults})
		spec.Validations = append(spec.Validations, admissionv1.Validation{
			Expression:        "variables." + r.name + " == ''",
			MessageExpression: "string(variables." + r.name + ").trim()",
		})
	}

	meta := metav1.ObjectMeta{Name: name}
	typed := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: kind}
	}
	return []runtime.Object{
		&admissionv1.ValidatingAdmissionPolicy{
			TypeMeta:   typed("ValidatingAdmissionPolicy"),
			ObjectMeta: meta,
			Spec:       spec,
		},
		&admissionv1.ValidatingAdmissionPolicyBinding{
			TypeMeta:   typed("ValidatingAdmissionPolicyBinding"),
			ObjectMeta: meta,
			Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
				PolicyName:        name,
				ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
			},
		},
	}
}
