package migrate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// labelRule is a label that a node must have, or must lack.
type labelRule struct {
	path, key string
	isPresent bool
}

type labelRules []labelRule

func (r *labelRules) add(path string, isPresent bool, keys []string) {
	for _, key := range keys {
		*r = append(*r, labelRule{path, key, isPresent})
	}
}

// findContradictions refuses a label that is both wanted and unwanted, as the NodeLabel plugin did.
func (m *migration) findContradictions(rules labelRules) {
	isPresent := map[string]bool{}
	for _, rule := range rules {
		if earlier, isKnown := isPresent[rule.key]; isKnown && earlier != rule.isPresent {
			m.fail(rule.path, "the label %q is asked to be both present and absent; remove one", rule.key)
		}
		isPresent[rule.key] = rule.isPresent
	}
}

// requireLabels adds the rules to NodeAffinity's addedAffinity, and reports whether there were any.
func (m *migration) requireLabels(profile *settingsv1.Profile, rules labelRules) bool {
	m.findContradictions(rules)

	var requirements []corev1.NodeSelectorRequirement
	seen := map[string]bool{}
	for _, rule := range rules {
		requirement := corev1.NodeSelectorRequirement{Key: rule.key, Operator: corev1.NodeSelectorOpDoesNotExist}
		if rule.isPresent {
			requirement.Operator = corev1.NodeSelectorOpExists
		}

		isValid := len(validation.IsQualifiedName(rule.key)) == 0
		switch {
		case seen[rule.key]:
		case isValid:
			requirements = append(requirements, requirement)
		case rule.isPresent:
			m.lose(rule.path, "%q cannot be a label, so this ruled out every node; it is left out", rule.key)
		default:
			m.note(rule.path, "%q cannot be a label, so this ruled out no node; it is left out", rule.key)
		}
		seen[rule.key] = true
	}
	if len(requirements) == 0 {
		return false
	}

	m.note(rules[0].path, "the labels that nodes must have or lack are now the addedAffinity of NodeAffinity")
	editArgs(profile, nodeAffinity, func(args *schedulerv1.NodeAffinityArgs) {
		terms := requiredTerms(args)
		for i := range terms {
			terms[i].MatchExpressions = append(terms[i].MatchExpressions, requirements...)
		}
	})
	return true
}

// requiredTerms returns the required terms of addedAffinity, after adding one empty term if it has no node selector.
func requiredTerms(args *schedulerv1.NodeAffinityArgs) []corev1.NodeSelectorTerm {
	if args.AddedAffinity == nil {
		args.AddedAffinity = &corev1.NodeAffinity{}
	}
	required := &args.AddedAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if *required == nil {
		*required = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
	}
	return (*required).NodeSelectorTerms
}
