package rollout

import (
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
)

const (
	// historyLength leaves room for ten changes that each bring a rollback or new certificates with them.
	historyLength = 20
)

// Entry is one revision's history.
type Entry struct {
	Revision int32     `json:"revision"`
	Hash     string    `json:"hash"`
	Cause    string    `json:"cause"`
	Outcome  Outcome   `json:"outcome"`
	Time     time.Time `json:"time"`
	Origin
}

// Origin says which settings a Bundle came from. It is empty for Bundles of the stock operator and of earlier releases.
type Origin struct {
	// Record names the Secret that holds the settings.
	Record string `json:"record,omitempty"`
	// Author is a field manager, or the user of `apply`. It is "" if nobody edited, or the API server does not say who.
	Author  string      `json:"author,omitempty"`
	Changes change.List `json:"changes,omitempty"`
}

// Outcome says how a revision ended.
type Outcome string

// Every revision starts InProgress.
const (
	InProgress      Outcome = "InProgress"
	Complete        Outcome = "Complete"
	Superseded      Outcome = "Superseded"
	BeingRolledBack Outcome = "RollingBack"
	Failed          Outcome = "RolledBack"
)

// LastEntry returns the newest entry of the history, or the zero value.
func (s *State) LastEntry() Entry {
	if len(s.History) == 0 {
		return Entry{}
	}
	return s.History[len(s.History)-1]
}

// HashOf returns the hash of a revision's Bundle, or "" for a revision that is not in the history.
func (s *State) HashOf(revision int32) string { return s.EntryOf(revision).Hash }

// EntryOf returns a revision's entry, or the zero value if it is not in the history.
func (s *State) EntryOf(revision int32) Entry {
	for _, entry := range slices.Backward(s.History) {
		if entry.Revision == revision {
			return entry
		}
	}
	return Entry{}
}

// hasOnlyNewCertificates reports whether a revision has the same Bundle as the one before it in the history.
func (s *State) hasOnlyNewCertificates(revision int32) bool {
	i := slices.IndexFunc(s.History, func(entry Entry) bool { return entry.Revision == revision })
	return i > 0 && s.History[i].Hash == s.History[i-1].Hash
}

// ReplaceRecord points the approved Bundle and its history entry at a new record. It is for an edit that renders the
// same Bundle, such as a comment or a move to another object, so that `undo` later restores the edited text.
func (s *State) ReplaceRecord(record string) {
	hash := s.Approved.Hash
	for _, kept := range []**Approval{&s.Approved, &s.LastGood} {
		if (*kept).Is(hash) && (*kept).Record != record {
			updated := **kept
			updated.Record = record
			*kept = &updated
		}
	}

	if s.LastEntry().Hash == hash && s.LastEntry().Record != record {
		s.History = slices.Clone(s.History)
		s.History[len(s.History)-1].Record = record
	}
}

// recordRevision adds the latest revision to the history.
func (p *pass) recordRevision() {
	state := &p.state
	last := p.state.LastEntry()
	if p.cluster.LatestHash == "" || last.Revision == p.cluster.Latest {
		return
	}

	entry := Entry{Revision: p.cluster.Latest, Hash: p.cluster.LatestHash, Outcome: InProgress, Time: p.timestamp()}
	switch {
	case last.Hash == entry.Hash:
		entry.Cause = "certificates changed"
		entry.Record = last.Record
	case p.latestIsApproved():
		entry.Cause = state.Approved.Cause
		entry.Origin = state.Approved.Origin
	default:
		entry.Cause = "an earlier change"
	}

	state.setOutcome(last.Revision, InProgress, Superseded)
	kept := state.History[max(0, len(state.History)+1-historyLength):]
	state.History = append(slices.Clip(kept), entry)
}

// setOutcome changes the newest entry's outcome, if it is the revision's and has the outcome from.
// It reports whether it did.
func (s *State) setOutcome(revision int32, from, to Outcome) bool {
	last := s.LastEntry()
	if last.Revision != revision || last.Outcome != from {
		return false
	}
	s.History = slices.Clone(s.History)
	s.History[len(s.History)-1].Outcome = to
	return true
}
