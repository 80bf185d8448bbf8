package settings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// Set is a group of items that are applied together, with at most one for each cluster object.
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

// Conflict returns an error if two items are for the same cluster object.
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

// ApplyTo returns the inputs with the items in place of the cluster's objects.
func (s Set) ApplyTo(in bundle.Inputs) bundle.Inputs {
	earlierSecret := in.FilesSecret()
	if s.sendsConfigToObject(in) {
		// The configuration stays a Part of its own, so that findings have the file's lines. The Bundle is the same.
		object, _ := in.Object()
		object.Spec.Configuration = nil
		if secret := s.secret(); secret != nil {
			object.Spec.FilesSecret.Name = cmp.Or(object.Spec.FilesSecret.Name, secret.Name)
		}
		in = in.With(object)
	}

	for _, item := range s {
		switch {
		case item.Config != nil:
			in = in.With(bundle.ConfigMapPart(item.Source, item.Config))
		case item.Object != nil:
			spec := item.Object.Spec
			spec.Suspend = cmp.Or(spec.Suspend, in.Spec().Suspend)
			in = in.With(bundle.ObjectPart(spec))
			if in.FilesSecret() == "" {
				in.Files = bundle.FilesOf(nil)
			}
		case item.own != nil:
			current, _ := in.Part(item.Source)
			in = in.With(item.own.PartOver(current))
		}
	}

	namesAnotherSecret := in.FilesSecret() != "" && in.FilesSecret() != earlierSecret
	if namesAnotherSecret || s.secret() != nil {
		in.Files = nil // The files are unknown until the cluster's Secret has been read.
	}
	return in
}

// Has reports whether the set replaces one of the cluster's objects.
func (s Set) Has(source string) bool {
	return slices.ContainsFunc(s, func(item Item) bool { return item.Source == source })
}

// Annotations returns those that the set adds to one of the cluster's objects.
func (s Set) Annotations(source string) map[string]string {
	annotations := map[string]string{}
	for _, item := range s {
		if node := yamldoc.Child(item.node, "metadata", "annotations"); item.Source == source && node != nil {
			_ = node.Decode(annotations) // Read has checked the annotations' type.
		}
	}
	return annotations
}

// sendsConfigToObject reports whether a configuration belongs in the cluster's SchedulerSettings.
// It is false for a set with a SchedulerSettings object of its own, whose items are all stored as they are given.
func (s Set) sendsConfigToObject(cluster bundle.Inputs) bool {
	hasConfig := slices.ContainsFunc(s, func(i Item) bool { return i.Config != nil })
	hasObject := slices.ContainsFunc(s, func(i Item) bool { return i.Object != nil })
	_, clusterHasObject := cluster.Object()
	needsObject := clusterHasObject || !cluster.Layout.HasUserConfig() || s.secret() != nil
	return needsObject && hasConfig && !hasObject
}

// MapToFiles converts findings about the cluster's objects into findings about the files that the set's items came
// from.
func (s Set) MapToFiles(findings finding.List) finding.List {
	placed := slices.Clone(findings)
	for i, f := range placed {
		for _, item := range s {
			if f.Source == item.Source {
				placed[i] = item.Place(f)
			}
		}

		// A finding with no Source is about the whole set, so it gets a file's name only if all items share the file.
		isElsewhere := func(item Item) bool { return item.File != s[0].File }
		if f.Source == "" && len(s) > 0 && !slices.ContainsFunc(s, isElsewhere) {
			placed[i].Source = s[0].File
		}
	}
	return placed
}
