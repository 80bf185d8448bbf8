package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
)

func TestEveryNodeIsShownAndItsNameStaysText(t *testing.T) {
	const name = `"><script>`
	for _, nodes := range []int{3, 1500} {
		run := preview.Run{Name: name, Totals: preview.Totals{Resources: []preview.ResourceUse{{Name: "cpu"}}}}
		for i := range nodes {
			run.NodeUse = append(run.NodeUse, preview.NodeUse{
				Name:        fmt.Sprint(name, i),
				Allocatable: preview.Amounts{"cpu": 4000},
				Requested:   preview.Amounts{"cpu": 1000},
			})
		}

		var html strings.Builder
		if err := WritePreview(&html, preview.Report{Nodes: nodes, Runs: []preview.Run{run, run}}); err != nil {
			t.Fatal(err)
		}
		gauges := strings.Count(html.String(), "1 of 4")
		if gauges != 2*nodes || strings.Contains(html.String(), "<script") {
			t.Errorf("%d nodes give %d gauges in:\n%.3000s", nodes, gauges, html.String())
		}
	}
}
