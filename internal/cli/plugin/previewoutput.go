package plugin

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/page"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/term"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
)

// maxListed bounds each list of workloads on a terminal.
const maxListed = 10

func (a *app) showProgress(done, total int) {
	if !a.err.Terminal {
		return
	}
	const width = 30
	filled := width * done / max(total, 1)
	phase := "placing pods"
	if done >= total {
		filled = width
		phase = "looking for harm"
	}
	a.err.Erase()
	bar := strings.Repeat("#", filled) + strings.Repeat("-", width-filled)
	a.err.Raw(term.Plain, fmt.Sprintf("[%s] %3d%% %s", bar, 100*filled/width, phase))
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
	heading := preview.Row{}
	for _, run := range report.Runs {
		heading.Cells = append(heading.Cells, run.Name)
	}

	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range append([]preview.Row{heading}, report.Table()...) {
		for _, cell := range append([]string{row.Label}, row.Cells...) {
			fmt.Fprint(columns, finding.Clip(cell, 100), "\t")
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // Writing to a strings.Builder cannot fail.

	colour := term.Bold
	for line := range strings.Lines(text.String()) {
		screen.Raw(colour, strings.TrimRight(line, " \n"))
		colour = term.Plain
	}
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

// checkPageFolder fails if the folder for --html does not exist, so that the user learns this before a long preview.
func checkPageFolder(file string) error {
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return fmt.Errorf("--html cannot be written: %w; create the folder", err)
	}
	return nil
}

func writePage(file string, report preview.Report) error {
	var html bytes.Buffer
	if err := page.Write(&html, report); err != nil {
		return err
	}
	return os.WriteFile(file, html.Bytes(), 0o666)
}
