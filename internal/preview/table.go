package preview

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// Row is one figure, with a cell for each Run.
type Row struct {
	Label string
	Cells []string
}

// Headline says what was replayed.
func (r Report) Headline() string {
	headline := fmt.Sprintf("Placed %d of %d pods afresh on %d nodes", r.Replayed, r.Pods, r.Nodes)
	if r.Repetitions == 1 {
		return headline + ", once. Ties are broken at random; --runs shows how much that matters."
	}
	return fmt.Sprintf("%s, %d times. Ranges that overlap may differ by chance alone.", headline, r.Repetitions)
}

// Table has the runs' figures side by side, as the terminal and the page show them.
func (r Report) Table() []Row {
	count := func(label string, figure func(Totals) int) Row {
		return r.row(label, func(t Totals) string { return strconv.Itoa(figure(t)) })
	}
	rows := []Row{
		count("Pods placed", func(t Totals) int { return t.Placed }),
		count("Pods unplaced", func(t Totals) int { return t.Unplaced }),
	}
	evictions := count("Evictions by preemption", func(t Totals) int { return t.Preempted })
	if slices.ContainsFunc(evictions.Cells, func(cell string) bool { return cell != "0" }) {
		rows = append(rows, evictions)
	}
	rows = append(rows,
		count("Nodes in use", func(t Totals) int { return t.NodesInUse }),
		count("Nodes empty", func(t Totals) int { return t.NodesEmpty }),
		count("Workloads on one node", func(t Totals) int { return t.OnOneNode }),
		count("Workloads in one zone", func(t Totals) int { return t.InOneZone }))

	for i, use := range r.Runs[0].Resources {
		name := string(use.Name)
		rows = append(rows, r.row(name+" requested, of "+Amount(use.Name, use.Allocatable), func(t Totals) string {
			return Percent(t.Resources[i].Requested, use.Allocatable)
		}))
		if use.Name != corev1.ResourcePods {
			rows = append(rows, r.row(name+", largest pod that fits", func(t Totals) string {
				return Amount(use.Name, t.Resources[i].LargestFit)
			}))
		}
		if snapshot.IsExtended(use.Name) {
			freeNodes := func(t Totals) int { return t.Resources[i].FreeNodes }
			rows = append(rows, count(name+", whole nodes free", freeNodes))
		}
	}
	return rows
}

func (r Report) row(label string, figure func(Totals) string) Row {
	row := Row{Label: label}
	for _, run := range r.Runs {
		cell := figure(run.Totals)
		if run.Range != nil && figure(run.Range.Lowest) != figure(run.Range.Highest) {
			cell = figure(run.Range.Lowest) + " to " + figure(run.Range.Highest)
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// Percent formats part as a percentage of whole, or as "-" if whole is 0.
func Percent(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}

// Amount formats a quantity as in a pod's requests. Bytes are rounded down, so that a pod of that size does fit.
func Amount(name corev1.ResourceName, amount float64) string {
	isBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
	if !isBytes {
		return strconv.FormatFloat(amount, 'f', -1, 64)
	}

	unit := ""
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		if amount >= 1024 {
			amount /= 1024
			unit = larger
		}
	}
	return strconv.FormatFloat(math.Floor(amount*10)/10, 'f', -1, 64) + unit
}

// Details describes the planned, unplaced and concentrated workloads. most limits each of the last two lists.
func (r Run) Details(most int) (lines []string) {
	for _, planned := range r.Planned {
		lines = append(lines, fmt.Sprintf("Planned: %s gets a node for %d of %s.",
			planned.Workload, planned.Placed, pods(planned.Pods)))
	}
	lines = append(lines, listed("Unplaced", r.UnplacedWorkloads, describeUnplaced, most)...)
	return append(lines, listed("Concentrated", r.Concentrated, describeConcentration, most)...)
}

func listed[T any](label string, items []T, describe func(T) string, most int) (lines []string) {
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, label+": "+describe(item))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("%s: %d more workloads; -o json lists them all.", label, len(items)-most))
	}
	return lines
}

func describeUnplaced(u harm.Unplaced) string {
	if strings.HasPrefix(u.Workload, "Pod ") {
		return u.Workload + ": " + u.Reason
	}
	return fmt.Sprintf("%s of %s: %s", pods(u.Pods), u.Workload, u.Reason)
}

func describeConcentration(c harm.Concentration) string {
	place := "in the zone " + c.Zone
	if c.Node != "" {
		place = "on the node " + c.Node
	}
	return fmt.Sprintf("all %s of %s are %s.", pods(c.Pods), c.Workload, place)
}

func pods(count int) string {
	if count == 1 {
		return "1 pod"
	}
	return fmt.Sprint(count, " pods")
}
