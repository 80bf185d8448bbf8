package plugin

import (
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
)

// maxListed bounds each list of workloads on a terminal.
const maxListed = 10

func (a *app) showPreviewProgress(done, total int) {
	if done < total {
		a.showProgress(done, total, "placing pods")
	} else {
		a.showProgress(1, 1, "looking for harm")
	}
}

func (a *app) printPreview(result previewResult) {
	printFindings(a.out, result.Findings)
	if result.Findings.Refuses() {
		a.out.Field(term.Red, "Failed: ", "A configuration has errors, so nothing was previewed.")
		return
	}

	a.out.Say("%s", preview.Caveat)
	a.out.Say("%s\n", result.Headline())
	printTable(a.out, result.Report)
	for _, run := range result.Runs {
		printDetails(a.out, run)
	}

	a.out.Say("")
	a.out.Field(term.Bold, "Not modelled: ", strings.Join(result.NotModelled, "\n"))
	for _, run := range result.Candidates() {
		printVerdict(a.out, run)
	}
}

func printVerdict(screen *term.Screen, run preview.Run) {
	warnings := run.AllWarnings()
	switch {
	case run.Harm.IsHarmful():
		screen.Field(term.Red, "Harm: ", run.Name+" harms workloads. "+run.Harm.String())
	case len(warnings) > 0:
		warning := run.Name + " would be rolled out, but " + strings.Join(warnings, "; and ") + "."
		screen.Field(term.Yellow, "Warning: ", warning)
	default:
		screen.Field(term.Green, "OK: ", run.Name+" "+run.OKText())
	}
}

func printTable(screen *term.Screen, report preview.Report) {
	heading := []string{""}
	for _, run := range report.Runs {
		heading = append(heading, run.Name)
	}
	var rows [][]string
	for _, row := range report.Table() {
		rows = append(rows, append([]string{row.Label}, row.Cells...))
	}
	printColumns(screen, heading, rows)
}

func printDetails(screen *term.Screen, run preview.Run) {
	details := run.Details(maxListed)
	if len(details)+len(run.Warnings) == 0 {
		return
	}
	screen.Say("")
	screen.Raw(term.Bold, "Under "+run.Name+":")
	for _, warning := range run.Warnings {
		screen.Field(term.Yellow, "  Warning: ", warning)
	}
	for _, line := range details {
		screen.Field(term.Plain, "  ", finding.Clip(line, 600))
	}
}
