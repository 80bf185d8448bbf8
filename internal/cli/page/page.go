// Package page writes a result as one HTML file, which has no script and loads nothing. Every name in it is escaped.
package page

import (
	"embed"
	"html/template"
	"io"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/whatif"
)

// maxListed bounds each list of workloads in a preview.
const maxListed = 50

//go:embed *.html
var sources embed.FS

var templates = template.Must(template.ParseFS(sources, "*.html"))

// WritePreview renders a preview.
func WritePreview(w io.Writer, report preview.Report) error {
	return templates.ExecuteTemplate(w, "preview.html", struct {
		preview.Report
		Caveat    string
		MaxListed int
		NodeUse   nodeUse
	}{report, preview.Caveat, maxListed, nodeUseOf(report.Runs)})
}

// WriteWhatIf renders the answer to a question.
func WriteWhatIf(w io.Writer, report whatif.Report) error {
	return templates.ExecuteTemplate(w, "whatif.html", struct {
		whatif.Report
		NodeUse nodeUse
	}{report, nodeUseOf(report.Figures())})
}
