package yamldoc

import "go.yaml.in/yaml/v3"

// RepeatedKey returns the second occurrence of a key that is repeated in a mapping, at any depth.
// Kubernetes' own decoder would silently drop the first value.
func RepeatedKey(node *yaml.Node) (key *yaml.Node, isFound bool) {
	if node.Kind == yaml.MappingNode {
		isUsed := map[string]bool{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if isUsed[key.Value] && key.ShortTag() != "!!merge" {
				return key, true
			}
			isUsed[key.Value] = true
		}
	}

	for _, child := range node.Content {
		if key, isFound := RepeatedKey(child); isFound {
			return key, true
		}
	}
	return nil, false
}
