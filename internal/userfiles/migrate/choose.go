package migrate

import (
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/wrapper"
)

// ConvertSelected converts the candidate that a selector names. Without a selector it converts the only outdated
// candidate, or a Policy together with the configuration that loads it.
func ConvertSelected(candidates []wrapper.Candidate, selector string) Result {
	outdated := slices.DeleteFunc(slices.Clone(candidates), func(c wrapper.Candidate) bool {
		return c.Kind == schedconfig.Kind && c.APIVersion == schedconfig.APIVersion
	})
	policies := wrapper.OfKind(outdated, schedconfig.PolicyKind)
	configs := wrapper.OfKind(outdated, schedconfig.Kind)

	switch {
	case selector != "":
	case len(outdated) == 1:
		return convertPlaced(outdated[0], Convert)
	case len(policies) == 1 && len(configs) == 1 && isLoader(configs[0]):
		return join(convertPlaced(configs[0], convertLoader), convertPlaced(policies[0], Convert))
	}

	i, faults := wrapper.Choose(candidates, selector)
	if faults != nil {
		return Result{Notes: faults}
	}
	return convertPlaced(candidates[i], Convert)
}

func convertPlaced(candidate wrapper.Candidate, convert func([]byte) Result) Result {
	unwrapped, faults := candidate.Unwrap()
	if faults != nil {
		return Result{Notes: faults}
	}
	return convert([]byte(unwrapped.Text)).MapFindings(unwrapped.PlaceAll)
}
