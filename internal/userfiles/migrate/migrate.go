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

// Result is unusable if a finding refuses it.
type Result struct {
	Config settingsv1.Configuration
	// Lost names what the input did and Config does not. Notes name what it does in another way, and errors.
	Lost, Notes finding.List
	// Advice is what check says of Config.
	Advice finding.List
}

// Findings lists them all, with what is lost last.
func (r Result) Findings() finding.List { return slices.Concat(r.Notes, r.Advice, r.Lost) }

// Placed passes each list of findings through a function.
func (r Result) Placed(place func(finding.List) finding.List) Result {
	return Result{Config: r.Config, Lost: place(r.Lost), Notes: place(r.Notes), Advice: place(r.Advice)}
}

// Convert takes a Policy or a configuration, in YAML or JSON.
func Convert(raw []byte) Result {
	root, findings := yamldoc.One(raw)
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

// migration is a Result in the making.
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
	return m.Placed(func(findings finding.List) finding.List { return m.lines.Locate(findings).Capped() })
}

// checkResult refuses what a scheduler would. What only the operator refuses can be mended in the result.
func (m *migration) checkResult() {
	m.Notes = slices.Concat(m.Notes, check.ExtenderRules(m.Config.Extenders), check.Loads(m.Config))
	if m.Notes.Refuses() {
		return
	}

	for _, f := range check.Config(m.Config, check.Scheduler{MayAddPlugins: true}) {
		if f.Severity == finding.Error && strings.HasPrefix(f.Field, "extenders") {
			f.Severity = finding.Warning
			f.Message = "the operator will refuse this: it " + f.Message
		}
		if strings.Contains(f.Field, ".plugin") {
			// These lists have been rewritten, so their places are not the input's.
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

// Comments returns what is lost and noted, as the head of a YAML file.
func (r Result) Comments() string {
	var text strings.Builder
	write := func(label string, findings finding.List) {
		for _, f := range findings {
			// A field's name is not followed by a colon, so that a search for a setting finds no comment.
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
