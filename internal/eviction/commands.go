package eviction

import (
	"fmt"
	"strings"
)

// Commands carry out the steps for one node, when run in their order.
// The node is cordoned meanwhile, since the new pods could otherwise take the room that is being freed.
//
// The names of nodes, namespaces and pods hold nothing that a shell would read. That of a budget may.
func Commands(node string, steps []Step) []string {
	const (
		timeout  = "--timeout=10m"
		eviction = `{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":"%s"}}`
	)
	commands := []string{"kubectl cordon " + node}
	for _, step := range steps {
		pod := step.Pod
		if step.After != nil {
			commands = append(commands, fmt.Sprintf(
				"kubectl wait -n %s %s --for=jsonpath='{.status.disruptionsAllowed}'=%d %s",
				pod.Namespace, quoted("pdb/"+step.After.Budget), step.After.Allowed, timeout))
		}
		commands = append(commands,
			fmt.Sprintf("echo '"+eviction+"' | kubectl create -f - --raw /api/v1/namespaces/%s/pods/%[1]s/eviction",
				pod.Name, pod.Namespace))
	}
	for _, step := range steps {
		// A StatefulSet's new pod has the old one's name, but not its node.
		commands = append(commands, fmt.Sprintf(
			"kubectl wait -n %s pods --field-selector=metadata.name=%s,spec.nodeName=%s --for=delete %s",
			step.Pod.Namespace, step.Pod.Name, node, timeout))
	}
	return append(commands, "kubectl uncordon "+node)
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
