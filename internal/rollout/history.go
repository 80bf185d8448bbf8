package rollout

import (
	"slices"
	"time"
)

const (
	historyLength = 10
	// certificatesChanged is the Cause of a revision with the same Bundle as the one before.
	certificatesChanged = "certificates changed"
)

// Entry is one revision's history.
type Entry struct {
	Revision int32     `json:"revision"`
	Hash     string    `json:"hash"`
	Cause    string    `json:"cause"`
	Outcome  Outcome   `json:"outcome"`
	Time     time.Time `json:"time"`
}

// Outcome says how a revision ended.
type Outcome string

// Every revision starts InProgress.
const (
	InProgress Outcome = "InProgress"
	Complete   Outcome = "Complete"
	Superseded Outcome = "Superseded"
	Failed     Outcome = "RolledBack"
)

// LastEntry is the newest revision's, or the zero value.
func (s *State) LastEntry() Entry {
	if len(s.History) == 0 {
		return Entry{}
	}
	return s.History[len(s.History)-1]
}

// HashOf returns the hash of a revision's Bundle, or "" for a revision that is not in the history.
func (s *State) HashOf(revision int32) string { return s.entryOf(revision).Hash }

func (s *State) entryOf(revision int32) Entry {
	for _, entry := range slices.Backward(s.History) {
		if entry.Revision == revision {
			return entry
		}
	}
	return Entry{}
}

// recordRevision adds the latest revision to the history.
func (p *pass) recordRevision() {
	state, last := &p.state, p.state.LastEntry()
	if p.cluster.LatestHash == "" || last.Revision == p.cluster.Latest {
		return
	}

	entry := Entry{Revision: p.cluster.Latest, Hash: p.cluster.LatestHash, Outcome: InProgress, Time: p.timestamp()}
	switch {
	case last.Hash == entry.Hash:
		entry.Cause = certificatesChanged
	case p.latestIsApproved():
		entry.Cause = state.Approved.Cause
	default:
		entry.Cause = "an earlier change"
	}

	state.setOutcome(last.Revision, InProgress, Superseded)
	kept := state.History[max(0, len(state.History)+1-historyLength):]
	state.History = append(slices.Clip(kept), entry)
}

// setOutcome changes the newest entry from one outcome to another, and reports whether it had the first.
func (s *State) setOutcome(revision int32, from, to Outcome) bool {
	last := s.LastEntry()
	if last.Revision != revision || last.Outcome != from {
		return false
	}
	s.History = slices.Clone(s.History)
	s.History[len(s.History)-1].Outcome = to
	return true
}
