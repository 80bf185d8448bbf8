package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// maxLabelValues is the most values that a label has if it groups nodes, as a zone does.
// A label with more is taken to identify single nodes, and its values are ignored.
const maxLabelValues = 16

// LabelValues returns the values that the nodes have for each label.
func LabelValues(nodes []*corev1.Node) map[string]sets.Set[string] {
	values := map[string]sets.Set[string]{}
	for _, node := range nodes {
		for key, value := range node.Labels {
			if values[key] == nil {
				values[key] = sets.New[string]()
			}
			values[key].Insert(value)
		}
	}
	return values
}

// NodeGroupKeys maps each node's name to a key that is equal for nodes with the same labels, taints and resource names.
func NodeGroupKeys(nodes []*corev1.Node) map[string]string {
	values := LabelValues(nodes)
	kinds := map[string]string{}
	for _, node := range nodes {
		var kind strings.Builder
		for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
			kind.WriteString(key + " ")
			if values[key].Len() <= maxLabelValues {
				kind.WriteString(node.Labels[key] + " ")
			}
		}
		for _, taint := range node.Spec.Taints {
			kind.WriteString(taint.ToString() + " ")
		}
		fmt.Fprint(&kind, node.Spec.Unschedulable, slices.Sorted(maps.Keys(node.Status.Allocatable)))
		kinds[node.Name] = kind.String()
	}
	return kinds
}
