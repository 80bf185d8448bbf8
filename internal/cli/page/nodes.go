package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

const (
	// maxNamedNodes is the most nodes for which the page shows a row each. A larger cluster is shown as heat maps.
	maxNamedNodes = 24
	// shades is the number of CSS classes, shade1 to shade5, for a resource's use. shade0 means that it is unused.
	shades = 5
)

// nodeUse is what pods request of each node, in several runs side by side.
type nodeUse struct {
	Runs []preview.Run
	// Either Rows or Maps is set.
	Rows []nodeRow
	Maps []resourceMaps
}

// nodeRow is one node, with its gauges for each run.
type nodeRow struct {
	Name string
	Runs [][]gauge
}

// resourceMaps holds one resource's heat maps, one for each run. Each has a gauge for every node with the resource.
type resourceMaps struct {
	Resource corev1.ResourceName
	Runs     []nodeMap
}

type nodeMap struct {
	Name   string
	Unused int
	Gauges []gauge
}

// gauge shows how much of one resource is requested on one node.
type gauge struct {
	Node     string
	Resource corev1.ResourceName
	Text     string
	Percent  float64
	Shade    int
}

func nodeUseOf(runs []preview.Run) nodeUse {
	if len(runs[0].NodeUse) <= maxNamedNodes {
		return nodeUse{Runs: runs, Rows: rowsOf(runs)}
	}
	return nodeUse{Runs: runs, Maps: mapsOf(runs)}
}

func gaugeOf(node preview.NodeUse, resource corev1.ResourceName) (_ gauge, nodeHasIt bool) {
	requested := node.Requested.Of(resource)
	allocatable := node.Allocatable.Of(resource)
	if allocatable <= 0 {
		return gauge{}, false
	}
	share := min(requested/allocatable, 1)
	return gauge{
		Node:     node.Name,
		Resource: resource,
		Text:     fmt.Sprint(preview.Amount(resource, requested), " of ", preview.Amount(resource, allocatable)),
		Percent:  math.Round(1000*share) / 10,
		Shade:    int(math.Ceil(shades * share)),
	}, true
}

func rowsOf(runs []preview.Run) (rows []nodeRow) {
	for i, node := range runs[0].NodeUse {
		row := nodeRow{Name: node.Name}
		for _, run := range runs {
			var gauges []gauge
			for _, use := range run.Resources {
				if g, nodeHasIt := gaugeOf(run.NodeUse[i], use.Name); nodeHasIt {
					gauges = append(gauges, g)
				}
			}
			row.Runs = append(row.Runs, gauges)
		}
		rows = append(rows, row)
	}
	return rows
}

// mapsOf returns the heat maps of every resource. Extended resources, such as GPUs, come first, since they are scarce.
func mapsOf(runs []preview.Run) []resourceMaps {
	var devices, others []resourceMaps
	for _, use := range runs[0].Resources {
		maps := resourceMaps{Resource: use.Name}
		for _, run := range runs {
			maps.Runs = append(maps.Runs, mapOf(run, use.Name))
		}
		if snapshot.IsExtended(use.Name) {
			devices = append(devices, maps)
		} else {
			others = append(others, maps)
		}
	}
	return append(devices, others...)
}

// mapOf returns one run's heat map of a resource, with the fullest node first.
// Sorting by name would add noise, since the scheduler chooses at random between equal nodes.
func mapOf(run preview.Run, resource corev1.ResourceName) nodeMap {
	found := nodeMap{Name: run.Name}
	for _, node := range run.NodeUse {
		g, nodeHasIt := gaugeOf(node, resource)
		if !nodeHasIt {
			continue
		}
		found.Gauges = append(found.Gauges, g)
		if g.Shade == 0 {
			found.Unused++
		}
	}
	slices.SortStableFunc(found.Gauges, func(a, b gauge) int {
		return cmp.Or(b.Shade-a.Shade, cmp.Compare(b.Percent, a.Percent))
	})
	return found
}
