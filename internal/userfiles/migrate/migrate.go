// Package migrate turns what schedulers no longer read into a v1 configuration:
// a Policy, which Kubernetes 1.23 removed, and a configuration of an earlier version.
package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Result is a converted configuration and the findings about it. Config is unusable if Notes has an error.
type Result struct {
	Config settingsv1.Configuration
	// Lost lists the input's behaviour that Config cannot express.
	// Notes lists what Config expresses differently, and any errors.
	Lost, Notes finding.List
	// Advice has the warnings of check.Config about the converted configuration.
	Advice finding.List
}

// Findings returns Notes, Advice and Lost, in that order.
func (r Result) Findings() finding.List { return slices.Concat(r.Notes, r.Advice, r.Lost) }

// MapFindings returns a copy of the Result in which each list of findings has been passed through place.
func (r Result) MapFindings(place func(finding.List) finding.List) Result {
	return Result{Config: r.Config, Lost: place(r.Lost), Notes: place(r.Notes), Advice: place(r.Advice)}
}

// Convert converts a Policy or a configuration, in YAML or JSON, to a v1 configuration.
func Convert(raw []byte) Result {
	root, findings := yamldoc.SingleMapping(raw)
	if findings != nil {
		return Result{Notes: findings}
	}

	m := &migration{}
	switch kind := yamldoc.Scalar(root, "kind"); kind {
	case schedconfig.Kind:
		m.configuration(root)
	case schedconfig.PolicyKind, "":
		m.policy(root)
	default:
		m.lines = yamldoc.Lines{"kind": yamldoc.Child(root, "kind").Line}
		m.fail("kind", "must be %s or %s, but is %q", schedconfig.PolicyKind, schedconfig.Kind, kind)
	}
	return m.result()
}

// migration holds the state of one conversion, and builds its Result.
type migration struct {
	Result
	lines yamldoc.Lines
	// policyFollows is set for a configuration that is converted together with the Policy that it names.
	policyFollows bool
}

func (m *migration) note(field, format string, args ...any) {
	m.Notes = append(m.Notes, finding.Warnf(field, format, args...))
}

func (m *migration) lose(field, format string, args ...any) {
	m.Lost = append(m.Lost, finding.Warnf(field, format, args...))
}

func (m *migration) fail(field, format string, args ...any) {
	m.Notes = append(m.Notes, finding.Errorf(field, format, args...))
}

func (m *migration) result() Result {
	if !m.Notes.Refuses() {
		m.Config.APIVersion = schedconfig.APIVersion
		m.Config.Kind = schedconfig.Kind
		m.checkResult()
	}
	if m.Notes.Refuses() {
		m.Result = Result{Notes: m.Notes.Only(finding.Error)}
	}
	return m.MapFindings(func(findings finding.List) finding.List { return m.lines.Locate(findings).Capped() })
}

// checkResult checks the converted configuration. What a scheduler would refuse is an error.
// An extender that only the operator refuses is a warning, since the user can correct it in the output.
func (m *migration) checkResult() {
	m.Notes = slices.Concat(m.Notes, check.ExtenderRules(m.Config.Extenders), check.StartupFaults(m.Config))
	if m.Notes.Refuses() {
		return
	}

	for _, f := range check.Config(m.Config, check.Scheduler{MayAddPlugins: true}) {
		if f.Severity == finding.Error && strings.HasPrefix(f.Field, "extenders") {
			f.Severity = finding.Warning
			f.Message = "the operator will refuse this: it " + f.Message
		}
		if strings.Contains(f.Field, ".plugin") {
			// The plugin lists have been rewritten, so these paths do not exist in the input.
			profile, inProfile, _ := strings.Cut(f.Field, ".")
			f.Field = profile
			f.Message = fmt.Sprintf("once converted, %s: %s", inProfile, f.Message)
		}

		if f.Severity == finding.Error {
			m.Notes = append(m.Notes, f)
		} else {
			m.Advice = append(m.Advice, f)
		}
	}
}

// Comments returns Lost and Notes as YAML comments, for the top of the converted file.
func (r Result) Comments() string {
	var text strings.Builder
	write := func(label string, findings finding.List) {
		for _, f := range findings {
			// The field's name goes in parentheses, so that a search of the file for "field:" matches no comment.
			if f.Field != "" {
				f.Message = "(" + f.Field + ") " + f.Message
				f.Field = ""
			}
			f.Source = finding.Clip(f.Source, 200)
			fmt.Fprintf(&text, "# %s: %s\n", label, f)
		}
	}
	write("Lost", r.Lost)
	write("Note", r.Notes)
	return text.String()
}
