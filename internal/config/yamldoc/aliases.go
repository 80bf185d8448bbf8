package yamldoc

import "go.yaml.in/yaml/v3"

const (
	// maxAliased bounds the bytes that a file's aliases stand for, so that reading it takes linear time and memory.
	maxAliased = 16 << 20
	// nodeSize is what a node counts for beside its text.
	nodeSize       = 16
	tooManyAliases = "the file is too large once every alias is expanded; use fewer aliases"
)

// aliasCount adds up what aliases stand for, without expanding them.
type aliasCount struct {
	anchored map[*yaml.Node]int
	total    int
}

// size counts the bytes of a node and of all that is in it. It means nothing once the total is past the limit.
func (c *aliasCount) size(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode && c.total <= maxAliased {
		c.total += c.anchored[node.Alias]
		return c.anchored[node.Alias]
	}

	size := nodeSize + len(node.Value)
	for _, child := range node.Content {
		size += c.size(child)
	}
	if node.Anchor != "" {
		c.anchored[node] = size
	}
	return size
}
