package wrapper

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// Candidate is a configuration or a Policy, somewhere in a file.
type Candidate struct {
	Kind, APIVersion string
	// File is the file's name. Find leaves it for the caller to set.
	File string
	Line int
	// Owner is the object that holds the candidate, and Path the field there. Either may be empty.
	Owner, Path string
	// OwnerKind is that of the Owner.
	OwnerKind string

	// A candidate has either text, if it is a whole file or string, or node, if it is a mapping inside a document.
	text   string
	node   *yaml.Node
	origin origin
}

// Whole returns a Candidate for an entire file, whatever its kind.
func Whole(file, text string) Candidate {
	return Candidate{File: file, Line: 1, text: text, origin: origin{hasOwnLines: true}}
}

// AsWhole returns the candidate with its file's text in place of its node, which preserves the formatting.
// The candidate must be the file's only document.
func (c Candidate) AsWhole(text string) Candidate {
	c.text = text
	c.node = nil
	return c
}

// origin locates an embedded text in the file that contains it.
type origin struct {
	offset int
	// hasOwnLines is false if the text's lines are not lines of the file, as in a quoted or base64 string.
	// All of the text then counts as being on the line offset.
	hasOwnLines bool
	depth       int
}

func (o origin) line(inText int) int {
	if o.hasOwnLines {
		return o.offset + inText
	}
	return o.offset
}

func (o origin) enter(scalar *yaml.Node) origin {
	isLiteral := scalar.Style&yaml.LiteralStyle != 0
	return origin{offset: o.line(scalar.Line), hasOwnLines: o.hasOwnLines && isLiteral, depth: o.depth + 1}
}

// Unwrapped is a candidate that has been extracted into a standalone document.
type Unwrapped struct {
	Text string

	from Candidate
	// lines is nil if Text is as it was given.
	lines yamldoc.Lines
}

// Unwrap extracts the candidate into a standalone document. The findings refer to lines of the original file.
func (c Candidate) Unwrap() (Unwrapped, finding.List) {
	whole := Unwrapped{Text: c.text, from: c}
	if c.node == nil {
		return whole, nil
	}

	alone, lines, faults := yamldoc.Expand(c.node)
	if faults != nil {
		return whole, whole.PlaceAll(faults)
	}
	return Unwrapped{Text: yamldoc.Write(alone), from: c, lines: lines}, nil
}

// Place converts a finding about Text into one with the name and line of the original file.
func (u Unwrapped) Place(f finding.Finding) finding.Finding {
	if u.lines != nil {
		f = u.lines.Locate(finding.List{f.At(0)})[0]
		if f.Line == 0 {
			f.Line = u.from.node.Line
		}
	}
	f.Source = u.from.File
	return f.At(u.from.origin.line(f.Line))
}

// PlaceAll is Place for each finding.
func (u Unwrapped) PlaceAll(findings finding.List) finding.List {
	placed := slices.Clone(findings)
	for i, f := range placed {
		placed[i] = u.Place(f)
	}
	return placed
}

// String describes the candidate's kind and location. Choose matches a selector against this description.
func (c Candidate) String() string {
	what := strings.TrimSpace(c.Kind + " " + finding.Clip(c.APIVersion[strings.LastIndex(c.APIVersion, "/")+1:], 20))
	switch {
	case c.Path == "":
		return what
	case c.Owner == "":
		return what + " in " + c.Path
	}
	return what + " in " + c.Owner + ", " + c.Path
}

// maxListed is the most candidates that a finding lists.
const maxListed = 20

// Choose returns the index of the only candidate, or of the one that a selector names by its number or by a part
// of its description. There must be a candidate.
func Choose(candidates []Candidate, selector string) (int, finding.List) {
	var all, matching []int
	number, err := strconv.Atoi(selector)
	for i, c := range candidates {
		all = append(all, i)
		if err == nil && number == i+1 || err != nil && strings.Contains(c.String(), selector) {
			matching = append(matching, i)
		}
	}

	const remedy = "choose one with --select, by its number or a part of its description"
	var problem finding.Finding
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case selector == "":
		problem = finding.Errorf("", "there are %d candidates; %s", len(all), remedy)
	case len(matching) == 0:
		problem = finding.Errorf("", "no candidate matches %q; %s", selector, remedy)
		matching = all
	default:
		problem = finding.Errorf("", "%d candidates match %q; %s", len(matching), selector, remedy)
	}

	for _, i := range matching[:min(len(matching), maxListed)] {
		c := candidates[i]
		problem.Choices = append(problem.Choices, fmt.Sprintf("%d: %s (%s:%d)", i+1, c, c.File, c.Line))
	}
	if len(matching) > maxListed {
		problem.Choices = append(problem.Choices, fmt.Sprintf("and %d more", len(matching)-maxListed))
	}
	return 0, finding.List{problem}
}

// OfKind returns the candidates of one kind.
func OfKind(candidates []Candidate, kind string) []Candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Kind != kind })
}
