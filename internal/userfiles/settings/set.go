package settings

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Set is items that belong together: at most one for each cluster object.
type Set []Item

// Sets returns one Set if the items can apply together, and otherwise one for each item.
func Sets(items []Item) []Set {
	if Set(items).Conflict() == nil {
		return []Set{items}
	}

	var sets []Set
	for _, item := range items {
		sets = append(sets, Set{item})
	}
	return sets
}

// Conflict names two items for the same object.
func (s Set) Conflict() error {
	files := map[string]string{}
	for _, item := range s {
		place := cmp.Or(item.keptIn, item.Source)
		if earlier, ok := files[place]; ok {
			return fmt.Errorf("both %s and %s hold the %s; give only one", earlier, item.File, place)
		}
		files[place] = item.File
	}
	return nil
}

// Over returns the inputs with the items in place of the cluster's objects.
func (s Set) Over(in bundle.Inputs) bundle.Inputs {
	if s.sendsConfigToObject(in) {
		// The Bundle is the same from either place, and this way the findings have the file's lines.
		spec := ptr.Deref(in.Settings, settingsv1.Spec{})
		spec.Configuration = nil
		if secret := s.secret(); secret != nil {
			spec.FilesSecret.Name = cmp.Or(spec.FilesSecret.Name, secret.Name)
		}
		in.Settings = &spec
	}

	for _, item := range s {
		switch {
		case item.Config != nil:
			in.Config = item.Config
		case item.Object != nil:
			in = withObject(in, item)
		case item.Secret != nil:
		case item.Scheduler != nil:
			in.Preset = settingsv1.PresetName(item.Scheduler.Spec.Profile)
		default:
			spec := item.Operator.Spec
			in.LogLevel = bundle.LogLevel(spec.LogLevel)
			in.ForceRedeploymentReason = cmp.Or(spec.ForceRedeploymentReason, in.ForceRedeploymentReason)
			in.Overrides = spec.UnsupportedConfigOverrides.Raw
		}
	}
	if s.secret() != nil {
		in.Files = nil // Which files there will be depends on those that the cluster has.
	}
	return in
}

func withObject(in bundle.Inputs, item Item) bundle.Inputs {
	earlierSecret := in.FilesSecret()
	in.Settings = &item.Object.Spec

	if in.FilesSecret() == "" {
		in.Files = bundle.FilesOf(nil)
	} else if in.FilesSecret() != earlierSecret {
		in.Files = nil
	}
	return in
}

// sendsConfigToObject reports whether a configuration belongs in the cluster's SchedulerSettings.
// A set that has SchedulerSettings of its own has already said where everything goes.
func (s Set) sendsConfigToObject(cluster bundle.Inputs) bool {
	hasConfig := slices.ContainsFunc(s, func(i Item) bool { return i.Config != nil })
	hasObject := slices.ContainsFunc(s, func(i Item) bool { return i.Object != nil })
	needsObject := cluster.Settings != nil || cluster.Layout.Overlays || s.secret() != nil
	return needsObject && hasConfig && !hasObject
}

// PolicyOver returns the name in spec.policy, once the items are in place.
func (s Set) PolicyOver(current string) string {
	for _, item := range s {
		if item.Scheduler != nil {
			return item.Scheduler.Spec.Policy.Name
		}
	}
	return current
}

// Render is the operator's own rendering of inputs from Over, with its findings placed in the files.
func (s Set) Render(in bundle.Inputs) (bundle.Bundle, finding.List) {
	rendered, findings := bundle.Render(in)
	if findings = s.complete(findings); findings.Refuses() {
		return nil, findings
	}
	return rendered, findings
}

// Check is Render for a caller that needs no Bundle.
func (s Set) Check(in bundle.Inputs) finding.List { return s.complete(bundle.Check(in)) }

// complete places the operator's findings, and adds those that it makes before it renders.
func (s Set) complete(findings finding.List) finding.List {
	for _, item := range s {
		if item.Scheduler != nil && item.Scheduler.Spec.Policy.Name != "" {
			findings = append(findings, PolicyFinding(item.Source))
		}

		for i := range findings {
			if findings[i].Source == item.Source {
				findings[i] = item.Place(findings[i])
			}
		}
	}
	return findings
}

// Fault is a scheduler's verdict on the set as a whole.
func (s Set) Fault(f finding.Finding) finding.Finding {
	isElsewhere := func(i Item) bool { return i.File != s[0].File }
	if len(s) > 0 && !slices.ContainsFunc(s, isElsewhere) {
		f.Source = s[0].File
	}
	return f
}

// PolicyFinding refuses the Policy that an object names.
func PolicyFinding(source string) finding.Finding {
	removed := finding.Errorf("spec.policy",
		"Kubernetes 1.23 removed scheduler Policies; convert it with `oc scheduler migrate`, and remove this field")
	removed.Source = source
	return removed
}
