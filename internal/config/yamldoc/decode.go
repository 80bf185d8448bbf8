package yamldoc

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// Lines maps a field's path, such as profiles[0].schedulerName, to its line.
type Lines map[string]int

// Locate gives each finding the line of its field, or of the nearest field above it.
func (l Lines) Locate(findings finding.List) finding.List {
	out := slices.Clone(findings)
	for i := range out {
		path := out[i].Field
		for out[i].Line == 0 && path != "" {
			out[i].Line = l[path]
			path = path[:max(0, strings.LastIndexAny(path, ".["))]
		}
	}
	return out
}

// Options adapt Decode to a format. Each may be nil.
type Options struct {
	// AnyCase says at which paths field names may be in any letter case.
	AnyCase func(path string) bool
	// Ignores says at which paths an unknown field is dropped with a warning.
	Ignores func(path string) bool
	// RawType returns the type to check a json.RawMessage field against, given the mapping that holds the field.
	// A nil type accepts any value.
	RawType func(parent *yaml.Node) reflect.Type
}

// Decode fills target, a pointer to a struct with JSON tags. Unknown, repeated and mistyped fields are errors.
func Decode[T any](root *yaml.Node, target *T, options Options) (Lines, finding.List) {
	checked, lines, findings := inspect(root, reflect.TypeFor[T](), options)
	if findings.Refuses() {
		return lines, findings
	}
	if err := unmarshal(checked, target); err != nil {
		findings = append(findings, finding.Errorf("", "%v", err).At(root.Line))
	}
	return lines, findings
}

// Expand returns a copy of a node with every alias expanded, so that it can be written as a document of its own.
func Expand(node *yaml.Node) (*yaml.Node, Lines, finding.List) {
	return inspect(node, anyType, Options{})
}

// unmarshal decodes a node by converting it to JSON first, as Kubernetes does.
func unmarshal(node *yaml.Node, target any) error {
	var value any
	if err := node.Decode(&value); err != nil {
		return err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, target)
}

// JSONFields returns a struct's fields by their names in JSON, embedded ones included.
func JSONFields(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}

	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields[name] = field.Type
		} else if field.Anonymous {
			for embedded, embeddedType := range JSONFields(field.Type) {
				if fields[embedded] == nil {
					fields[embedded] = embeddedType
				}
			}
		}
	}
	return fields
}
