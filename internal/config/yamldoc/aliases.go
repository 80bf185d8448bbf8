package yamldoc

import "go.yaml.in/yaml/v3"

const (
	// maxAliased limits the bytes that a file's aliases expand to, so that reading takes linear time and memory.
	maxAliased = 16 << 20
	// nodeSize is the number of bytes counted for each node, in addition to its text.
	nodeSize       = 16
	tooManyAliases = "the file is too large once every alias is expanded; use fewer aliases"
)

// aliasCount adds up the expanded size of a file's aliases, without expanding them.
type aliasCount struct {
	anchored map[*yaml.Node]int
	total    int
}

// size returns the expanded size of a node and its children. The result is invalid once total exceeds maxAliased.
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
