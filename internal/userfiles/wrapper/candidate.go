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
	// File is the caller's to set.
	File string
	Line int
	// Owner is the object that holds the candidate, and Path the field there. Either may be empty.
	Owner, Path string

	// A candidate is either a whole text, or a node of one.
	text   string
	node   *yaml.Node
	origin origin
}

// Whole is a file that is taken as it is, whatever its kind.
func Whole(file, text string) Candidate {
	return Candidate{File: file, Line: 1, text: text, origin: origin{hasOwnLines: true}}
}

// AsWhole returns a candidate that is its file's only document with the file's own text, which keeps its layout.
func (c Candidate) AsWhole(text string) Candidate {
	c.text = text
	c.node = nil
	return c
}

// origin says where a text lies in the file.
type origin struct {
	offset int
	// hasOwnLines is false for a text whose lines are not the file's, such as one in quotes. It lies on one line.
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

// Unwrapped is a candidate as a file of its own.
type Unwrapped struct {
	Text string

	from Candidate
	// lines is nil if Text is as it was given.
	lines yamldoc.Lines
}

// Unwrap returns findings that are already placed.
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

// Place moves a finding from the text to the file as it was given.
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

// String says what the candidate is and where, in the words that a selector is matched with.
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

// maxListed bounds a list of candidates.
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
