package eviction

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Client is the command-line client with which an administrator calls the cluster.
type Client struct {
	// Program is kubectl or oc.
	Program string
	// Flags choose the cluster, such as --context=staging.
	Flags []string
}

// Node is the node that the pods are evicted from.
type Node struct {
	Name       string
	IsCordoned bool
}

// Commands returns the shell commands that carry out the steps. Each must succeed before the next is run.
// The node is cordoned meanwhile, since the new pods could otherwise take the room that is being freed.
func (c Client) Commands(node Node, steps []Step) []string {
	const timeout = "--timeout=10m"
	var chain []string
	if !node.IsCordoned {
		chain = append(chain, c.onNode("cordon", node))
	}
	for _, step := range steps {
		pod := step.Pod
		if step.After != nil {
			recovered := fmt.Sprint("--for=jsonpath={.status.disruptionsAllowed}=", step.After.Allowed)
			chain = append(chain, c.command("wait", "-n", pod.Namespace, "pdb/"+step.After.Budget, recovered, timeout))
		}
		eviction := fmt.Sprintf(`{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":%q}}`, pod.Name)
		path := "/api/v1/namespaces/" + pod.Namespace + "/pods/" + pod.Name + "/eviction"
		chain = append(chain, "echo "+quoted(eviction)+" | "+c.command("create", "-f", "-", "--raw", path))
	}
	for _, step := range steps {
		// A StatefulSet's new pod has the old one's name, but not its node.
		oldPod := "--field-selector=metadata.name=" + step.Pod.Name + ",spec.nodeName=" + node.Name
		chain = append(chain, c.command("wait", "-n", step.Pod.Namespace, "pods", oldPod, "--for=delete", timeout))
	}

	if !node.IsCordoned {
		chain = append(chain, c.onNode("uncordon", node))
	}
	return chain
}

func (c Client) onNode(verb string, node Node) string {
	if c.Program == "oc" {
		return c.command("adm", verb, node.Name)
	}
	return c.command(verb, node.Name)
}

func (c Client) command(arguments ...string) string {
	words := slices.Concat([]string{c.Program}, arguments, c.Flags)
	for i, word := range words {
		words[i] = quoted(word)
	}
	return strings.Join(words, " ")
}

var needsNoQuotes = regexp.MustCompile(`^[\w.,/:=@-]+$`)

func quoted(word string) string {
	if needsNoQuotes.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
