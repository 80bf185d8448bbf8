// Package change lists the fields in which two settings differ. It never reports their values, which may be secret.
package change

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// Kind says what happened to a field.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one field that differs.
type Change struct {
	// Field is a path, in which a list entry is identified by its name, as in profiles[packer].plugins.
	Field string `json:"field"`
	Kind  Kind   `json:"kind"`
}

// List is the changes between two values.
type List []Change

// Between returns the fields that differ between the JSON forms of two values.
func Between[T any](from, to T) List {
	// The settings' types always marshal.
	before, _ := json.Marshal(from)
	after, _ := json.Marshal(to)
	return compare("", before, after)
}

// compare returns the changes at and below a path. A nil value means that the field is absent.
func compare(path string, before, after json.RawMessage) List {
	if bytes.Equal(before, after) {
		return nil
	}

	oldFields, wasMapping := fieldsOf(before)
	newFields, isMapping := fieldsOf(after)
	if wasMapping && isMapping {
		var changes List
		for _, name := range union(slices.Sorted(maps.Keys(oldFields)), slices.Sorted(maps.Keys(newFields))) {
			inside := strings.TrimPrefix(path+"."+finding.Clip(name, 100), ".")
			changes = append(changes, compare(inside, oldFields[name], newFields[name])...)
		}
		return changes
	}

	oldEntries, wasNamed := entriesOf(before)
	newEntries, isNamed := entriesOf(after)
	if wasNamed && isNamed {
		return compareEntries(path, oldEntries, newEntries)
	}
	return List{whole(path, before, after)}
}

func compareEntries(path string, before, after entries) List {
	var changes List
	for _, name := range union(before.names, after.names) {
		inside := fmt.Sprintf("%s[%s]", path, name)
		old := before.byName[name]
		updated := after.byName[name]
		if old == nil || updated == nil {
			changes = append(changes, whole(inside, old, updated))
		} else {
			changes = append(changes, compare(inside, old, updated)...)
		}
	}

	isReordered := changes == nil && !slices.Equal(before.names, after.names)
	if isReordered {
		return List{{path, Changed}}
	}
	return changes
}

func whole(path string, before, after json.RawMessage) Change {
	switch {
	case before == nil:
		return Change{path, Added}
	case after == nil:
		return Change{path, Removed}
	}
	return Change{path, Changed}
}

// fieldsOf decodes a value as a mapping. An absent value counts as an empty mapping.
func fieldsOf(value json.RawMessage) (fields map[string]json.RawMessage, isMapping bool) {
	return fields, value == nil || json.Unmarshal(value, &fields) == nil
}

// entries is a list in which every entry has a unique name.
type entries struct {
	names  []string
	byName map[string]json.RawMessage
}

// entriesOf decodes a value as a list of uniquely named entries. An absent value counts as an empty list.
func entriesOf(value json.RawMessage) (_ entries, isNamed bool) {
	var list []json.RawMessage
	if value != nil && json.Unmarshal(value, &list) != nil {
		return entries{}, false
	}

	found := entries{byName: map[string]json.RawMessage{}}
	for _, entry := range list {
		name := nameOf(entry)
		if name == "" || found.byName[name] != nil {
			return entries{}, false
		}
		found.names = append(found.names, name)
		found.byName[name] = entry
	}
	return found, true
}

func nameOf(entry json.RawMessage) string {
	var named struct{ Name, SchedulerName, URLPrefix string }
	_ = json.Unmarshal(entry, &named) // An entry that is not a mapping has no name.

	// An address may hold a password or a token.
	address, err := url.Parse(named.URLPrefix)
	if err != nil {
		return ""
	}
	address.User = nil
	address.RawQuery = ""
	return finding.Clip(cmp.Or(named.Name, named.SchedulerName, address.String()), 100)
}

func union(first, second []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(first, second), func(name string) bool {
		isRepeat := seen[name]
		seen[name] = true
		return isRepeat
	})
}

// Fields returns the paths of the changes of some kinds, or of all if none is named.
func (l List) Fields(kinds ...Kind) []string {
	var fields []string
	for _, c := range l {
		if len(kinds) == 0 || slices.Contains(kinds, c.Kind) {
			fields = append(fields, c.Field)
		}
	}
	return fields
}

// Summary names the first few fields, and counts the rest.
func (l List) Summary(limit int) string {
	summary := strings.Join(l[:min(limit, len(l))].Fields(), ", ")
	if len(l) > limit {
		summary += fmt.Sprintf(" and %d more", len(l)-limit)
	}
	return summary
}
