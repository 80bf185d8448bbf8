package migrate

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// policy is the format of Kubernetes 1.22. An absent list means the defaults, and an empty one means none.
type policy struct {
	metav1.TypeMeta
	Predicates                     []predicate      `json:"predicates"`
	Priorities                     []priority       `json:"priorities"`
	Extenders                      []legacyExtender `json:"extenders"`
	HardPodAffinitySymmetricWeight int32            `json:"hardPodAffinitySymmetricWeight"`
	AlwaysCheckAllPredicates       bool             `json:"alwaysCheckAllPredicates"`
}

func (m *migration) policy(root *yaml.Node) {
	var old policy
	m.lines, m.Notes = yamldoc.Decode(root, &old, yamldoc.Options{AnyCase: inExtender, Ignores: inExtender})
	if version := yamldoc.Scalar(root, "apiVersion"); !slices.Contains(schedconfig.PolicyVersions, version) {
		m.fail("apiVersion", "must be %s in a Policy, but is %q",
			strings.Join(schedconfig.PolicyVersions, " or "), version)
	}
	if m.Notes.Refuses() {
		return
	}

	profile := &settingsv1.Profile{SchedulerName: schedconfig.DefaultProfile, Plugins: settingsv1.Plugins{}}
	if old.Predicates != nil {
		m.predicates(profile, old.Predicates)
	}
	if old.Priorities != nil {
		m.priorities(profile, old.Priorities)
	} else {
		m.note("priorities", "are not listed, so today's default plugins score, with today's weights")
	}
	m.checkArgumentsAreGiven(old)

	weight := old.HardPodAffinitySymmetricWeight
	if weight < 0 || weight > 100 {
		m.fail("hardPodAffinitySymmetricWeight", "must be from 0 to 100, but is %d", weight)
	} else if weight > 0 {
		editArgs(profile, podAffinity, func(args *schedulerv1.InterPodAffinityArgs) {
			args.HardPodAffinityWeight = &weight
		})
	}
	if old.AlwaysCheckAllPredicates {
		m.lose("alwaysCheckAllPredicates",
			"has no equivalent: the scheduler stops at a node's first failing filter, "+
				"which changes its messages but not where pods go")
	}

	m.Config = settingsv1.Configuration{Profiles: []settingsv1.Profile{*profile}, Extenders: m.extenders(old.Extenders)}
}

// checkArgumentsAreGiven refuses an entry whose plugin needs an argument, if no other entry supplies one.
func (m *migration) checkArgumentsAreGiven(old policy) {
	given := map[string]bool{}
	for _, p := range old.Predicates {
		given[p.configures()] = true
	}
	for _, p := range old.Priorities {
		given[p.configures()] = true
	}

	const message = "%s needs an entry with an argument and a name of your own, and has none; rename or remove it"
	for i, p := range old.Predicates {
		if plugin := predicatesWithArgument[p.Name]; plugin != "" && !given[plugin] {
			m.fail(entry("predicates", i), message, p.Name)
		}
	}
	for i, p := range old.Priorities {
		if slices.Contains(prioritiesWithArgument, p.Name) && !given[p.Name] {
			m.fail(entry("priorities", i), message, p.Name)
		}
	}
}
