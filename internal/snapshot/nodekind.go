package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// maxLabelValues tells a label that sorts nodes, such as a zone, from one that names them.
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

// NodeKinds gives the same text to nodes that are alike in labels, taints and kinds of resources.
func NodeKinds(nodes []*corev1.Node) map[string]string {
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
