package finding

import "regexp"

const (
	// maxAlike is how many findings of one kind are shown, and maxShown how many of one severity.
	maxAlike = 5
	maxShown = 100
)

// namesAndNumbers matches quoted names and numbers. Findings that differ only in these are of the same kind.
var namesAndNumbers = regexp.MustCompile(`"(\\.|[^"\\])*"|\d+`)

// Capped keeps the first few findings of each kind in each source. The rest are counted in More of the last one kept.
func (l List) Capped() List {
	type tally struct{ shown, last int }
	kinds := map[string]tally{}
	severities := map[Severity]tally{}

	kept := l[:0:0]
	for _, f := range l {
		name := string(f.Severity) + f.Source + namesAndNumbers.ReplaceAllString(f.Field+" "+f.Message, "")
		kind := kinds[name]
		severity := severities[f.Severity]
		switch {
		case kind.shown == maxAlike:
			kept[kind.last].More += 1 + f.More
		case severity.shown == maxShown:
			kept[severity.last].More += 1 + f.More
		default:
			kinds[name] = tally{kind.shown + 1, len(kept)}
			severities[f.Severity] = tally{severity.shown + 1, len(kept)}
			kept = append(kept, f)
		}
	}
	return kept
}

// Count is the number of findings of one severity, with those that Capped has left out.
func (l List) Count(severity Severity) (count int) {
	for _, f := range l.Only(severity) {
		count += 1 + f.More
	}
	return count
}
