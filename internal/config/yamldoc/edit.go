package yamldoc

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Write turns a node that has been read back into YAML, with its comments.
func Write(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()

	_ = errors.Join(encoder.Encode(node), encoder.Close()) // What was read can be written.
	return text.String()
}

// With returns a copy of a mapping, which may be nil, with another value for a key. A nil value removes the key.
func With(mapping *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	result := yaml.Node{Kind: yaml.MappingNode}
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		result = *mapping
	}
	result.Content = slices.Clone(result.Content)
	result.Style = 0

	i := 0
	for i < len(result.Content) && result.Content[i].Value != key {
		i += 2
	}
	if i == len(result.Content) {
		result.Content = append(result.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, nil)
	}

	result.Content[i+1] = value
	if value == nil {
		result.Content = slices.Delete(result.Content, i, i+2)
	}
	return &result
}

// HasComments reports whether a text has any.
func HasComments(text string) bool {
	roots, _ := Documents([]byte(text)) // What cannot be read has none to keep.
	return slices.ContainsFunc(roots, isCommented)
}

func isCommented(node *yaml.Node) bool {
	return node.HeadComment+node.LineComment+node.FootComment != "" || slices.ContainsFunc(node.Content, isCommented)
}
