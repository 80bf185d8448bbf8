package yamldoc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

const (
	maxDepth = 64
	// maxKeys bounds a mapping, since the YAML library compares each key with every other.
	maxKeys = 10_000
	// maxExpanded bounds a document once its aliases are written out.
	maxExpanded = 8 * MaxSize
	maxFindings = 50
)

var (
	anyType         = reflect.TypeFor[any]()
	rawType         = reflect.TypeFor[json.RawMessage]()
	unmarshalerType = reflect.TypeFor[json.Unmarshaler]()
)

// inspector checks a YAML tree against a Go type.
// Unlike the YAML and JSON libraries, it reports every fault and not only the first, each with its path and line.
type inspector struct {
	Options
	lines    Lines
	findings finding.List
	budget   int
}

// inspect checks a node against t. It returns a copy of the node that has no aliases and is ready for unmarshal.
func inspect(node *yaml.Node, t reflect.Type, options Options) (*yaml.Node, Lines, finding.List) {
	in := &inspector{Options: options, lines: Lines{}, budget: maxExpanded}
	return in.visit(node, t, "", 0), in.lines, in.findings
}

func (in *inspector) fail(node *yaml.Node, path, format string, args ...any) {
	if in.budget >= 0 {
		in.findings = append(in.findings, finding.Errorf(path, format, args...).At(node.Line))
	}
	if len(in.findings) >= maxFindings {
		in.budget = -1
	}
}

// withinLimits deducts a node's size from the budget, and reports whether the node is within every limit.
// Once one node has exceeded a limit, it returns false for all later nodes.
func (in *inspector) withinLimits(node *yaml.Node, depth int) bool {
	cost := 16 + len(node.Value)
	switch {
	case depth > maxDepth:
		in.fail(node, "", "the nesting is deeper than %d levels, or an alias contains itself", maxDepth)
	case node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys:
		in.fail(node, "", "a mapping has more than the limit of %d keys", maxKeys)
	case cost > in.budget:
		in.fail(node, "", tooManyAliases)
	default:
		in.budget -= cost
		return true
	}
	in.budget = -1
	return false
}

func (in *inspector) visit(node *yaml.Node, t reflect.Type, path string, depth int) *yaml.Node {
	node = Child(node)
	out := *node
	out.Anchor = ""
	out.Content = nil
	if !in.withinLimits(node, depth) || isNull(node) {
		return &out
	}

	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	hasOwnSyntax := t == reflect.TypeFor[[]byte]() || reflect.PointerTo(t).Implements(unmarshalerType)
	isMapping := node.Kind == yaml.MappingNode
	isList := node.Kind == yaml.SequenceNode

	switch {
	case hasOwnSyntax:
		earlier := len(in.findings)
		out = *in.visit(node, anyType, path, depth)
		if len(in.findings) == earlier {
			in.checkValue(&out, t, path)
		}
	case isMapping && (t == anyType || t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		out.Content = in.fields(node, t, path, depth)
	case isList && (t == anyType || t.Kind() == reflect.Slice):
		out.Content = in.items(node, t, path, depth)
	default:
		retag(&out, t)
		in.checkValue(&out, t, path)
	}
	return &out
}

// retag changes a scalar's tag so that the YAML library reads it as Kubernetes does: a date is a string, and yes or off
// is a boolean if t is one.
func retag(node *yaml.Node, t reflect.Type) {
	var value bool
	switch {
	case node.ShortTag() == "!!timestamp" || node.ShortTag() == "!!binary":
		node.Tag = "!!str"
	case t.Kind() == reflect.Bool && node.Style == 0 && node.Decode(&value) == nil:
		node.Tag = "!!bool"
		node.Value = strconv.FormatBool(value)
	}
}

// checkValue adds a finding if a value cannot be decoded into t.
func (in *inspector) checkValue(node *yaml.Node, t reflect.Type, path string) {
	switch {
	case unmarshal(node, reflect.New(t).Interface()) == nil:
	case t == reflect.TypeFor[[]byte]():
		in.fail(node, path, "must be base64 text") // The value is left out: it may be a private key.
	default:
		in.fail(node, path, "must be %s, but is %s", expected(t), describe(node))
	}
}

func (in *inspector) items(list *yaml.Node, t reflect.Type, path string, depth int) (items []*yaml.Node) {
	if t != anyType {
		t = t.Elem()
	}
	for i, item := range list.Content {
		itemPath := fmt.Sprintf("%s[%d]", path, i)
		in.lines[itemPath] = item.Line
		if t != anyType && isNull(item) && !holds(in.Ignores, itemPath) {
			in.fail(item, itemPath, "is an empty list entry; fill it in or remove it")
		}
		if items = append(items, in.visit(item, t, itemPath, depth+1)); in.budget < 0 {
			break
		}
	}
	return items
}

func (in *inspector) fields(mapping *yaml.Node, t reflect.Type, path string, depth int) (pairs []*yaml.Node) {
	// Mappings merged with "<<" are visited first, so that a field that overrides them records its own line.
	inherited := in.inherited(mapping, t, path, depth+1)
	if inherited != nil {
		merge := &yaml.Node{Kind: yaml.ScalarNode, Value: "<<"}
		pairs = append(pairs, merge, &yaml.Node{Kind: yaml.SequenceNode, Content: inherited})
	}

	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content) && in.withinLimits(Child(mapping.Content[i]), depth); i += 2 {
		key := *Child(mapping.Content[i])
		value := mapping.Content[i+1]
		fieldPath := strings.TrimPrefix(path+"."+shownName(key.Value, t), ".")

		switch {
		case key.Kind != yaml.ScalarNode:
			in.fail(&key, path, "a field's name must be text, but is %s", describe(&key))
		case isMerge(&key):
		case seen[key.Value]:
			in.fail(&key, fieldPath, "is set twice; remove one")
		default:
			in.lines[fieldPath] = key.Line
			key.Tag = "!!str"
			key.Anchor = ""
			fieldType := in.typeOf(mapping, t, &key, fieldPath)
			// A null field is dropped. Plugin arguments are a merge patch, in which null deletes the preset's value.
			isUnset := t != anyType && isNull(Child(value)) && inherited == nil
			if fieldType != nil && !isUnset {
				pairs = append(pairs, &key, in.visit(value, fieldType, fieldPath, depth+1))
			}
		}
		seen[key.Value] = true
	}
	return pairs
}

// shownName returns a key as findings show it. YAML reads "keyData:abc" as one key, so what follows a colon is hidden.
func shownName(name string, t reflect.Type) string {
	field, _, hasValue := strings.Cut(name, ":")
	if hasValue && t.Kind() == reflect.Struct {
		name = field + ":…"
	}
	return finding.Clip(name, 100)
}

func isMerge(key *yaml.Node) bool { return Child(key).ShortTag() == "!!merge" }

// inherited visits the mappings that are merged in with "<<". If several have the same field, the first one wins.
func (in *inspector) inherited(mapping *yaml.Node, t reflect.Type, path string, depth int) []*yaml.Node {
	var sources []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch value := Child(pair[1]); {
		case !isMerge(pair[0]):
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}

	for i := range slices.Backward(sources) {
		sources[i] = in.visit(sources[i], t, path, depth)
	}
	return sources
}

// typeOf returns the type of the field that key names. If t has no such field, it adds a finding and returns nil.
func (in *inspector) typeOf(mapping *yaml.Node, t reflect.Type, key *yaml.Node, path string) reflect.Type {
	switch {
	case t == anyType:
		return anyType
	case t.Kind() == reflect.Map:
		return t.Elem()
	}

	fields := JSONFields(t)
	for name, fieldType := range fields {
		matches := name == key.Value || strings.EqualFold(name, key.Value) && holds(in.AnyCase, path)
		if matches && fieldType == rawType && in.RawType != nil {
			return cmp.Or(in.RawType(mapping), rawType)
		} else if matches {
			return fieldType
		}
	}

	suggestion := finding.Suggest(key.Value, slices.Collect(maps.Keys(fields)))
	if holds(in.Ignores, path) {
		ignored := finding.Warnf(path, "is unknown%s, so the scheduler ignored it; it is left out", suggestion)
		in.findings = append(in.findings, ignored.At(key.Line))
	} else {
		in.fail(key, path, "unknown field%s", suggestion)
	}
	return nil
}

func holds(rule func(string) bool, path string) bool { return rule != nil && rule(path) }

func expected(t reflect.Type) string {
	zero := reflect.Zero(t)
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return "a number of nanoseconds, such as 30000000000 for 30s"
	case t.Name() == "Duration":
		return "a duration with a unit, such as 30s"
	case t.Name() == "Time":
		return "a time such as 2030-01-31T12:00:00Z"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt():
		return fmt.Sprintf("a whole number of at most %d bits, without quotes", t.Bits())
	case zero.CanFloat():
		return "a number without quotes"
	case t.Kind() == reflect.String:
		return "text (put numbers and booleans in quotes)"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t == anyType:
		return "a value that JSON can hold"
	}
	return "a mapping"
}
