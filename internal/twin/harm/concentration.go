package harm

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Concentration is a workload whose replicas share one Node, one Zone, or both.
type Concentration struct {
	Workload string `json:"workload"`
	Pods     int    `json:"pods"`
	Node     string `json:"node,omitempty"`
	Zone     string `json:"zone,omitempty"`
}

// Topology is a cluster's nodes and zones.
type Topology struct {
	zones           map[string]string
	hasSeveralZones bool
}

// TopologyOf returns the Topology of a cluster, given all its nodes.
func TopologyOf(nodes []*corev1.Node) Topology {
	return Topology{zonesOf(nodes), snapshot.LabelValues(nodes)[corev1.LabelTopologyZone].Len() > 1}
}

// zonesOf maps every node's name to its zone, or to "" if it has none.
func zonesOf(nodes []*corev1.Node) map[string]string {
	zones := map[string]string{}
	for _, node := range nodes {
		zones[node.Name] = node.Labels[corev1.LabelTopologyZone]
	}
	return zones
}

// ConcentrationOf reports whether a workload's replicas share one node or one zone, given the node of each placed one.
// A single replica does not count, and neither does a cluster's only node or only zone.
func (t Topology) ConcentrationOf(workload string, nodes []string) (_ Concentration, isConcentrated bool) {
	found := Concentration{Workload: workload, Pods: len(nodes)}
	if len(nodes) < 2 {
		return found, false
	}

	zone := t.zones[nodes[0]]
	isInOtherZone := func(node string) bool { return t.zones[node] != zone }
	if t.hasSeveralZones && !slices.ContainsFunc(nodes, isInOtherZone) {
		found.Zone = zone
	}
	if len(t.zones) > 1 && sets.New(nodes...).Len() == 1 {
		found.Node = nodes[0]
	}
	return found, found.Node != "" || found.Zone != ""
}
