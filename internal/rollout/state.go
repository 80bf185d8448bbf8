package rollout

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// StateConfigMap is in the operand's namespace, and holds what must outlive a restart of the operator.
const StateConfigMap = "operator-state"

const (
	formatVersion = 1
	stateKey      = "state.json"
)

// ErrNewerFormat marks a state that a later release wrote, and that this one must not overwrite.
var ErrNewerFormat = errors.New("was written by a newer operator")

// State is the operator's memory. docs/architecture.md describes its stored form.
type State struct {
	FormatVersion int            `json:"formatVersion"`
	Release       bundle.Release `json:"release"`
	Image         bundle.Image   `json:"image,omitzero"`
	// Approved is the only Bundle that may be published.
	Approved *Approval `json:"approved,omitempty"`
	// LastGood is the newest Bundle that every node has run.
	LastGood *Approval `json:"lastGood,omitempty"`
	// Previous returns if LastGood crashes during its probation.
	Previous *Approval `json:"previous,omitempty"`
	// Failure keeps a candidate from being tried again.
	Failure *Failure `json:"failure,omitempty"`
	// Ailing names the nodes on which the good Bundle was not working either, so that they convict no other.
	Ailing   []string `json:"ailing,omitempty"`
	Decision Decision `json:"decision,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	History  []Entry  `json:"history,omitempty"`
}

// Approval is a Bundle that passed the gates, with what was learned on the way.
type Approval struct {
	Hash   string        `json:"hash"`
	Bundle bundle.Bundle `json:"-"`
	Cause  string        `json:"cause"`
	// StartSeconds is how long the rehearsal took to get ready, which grows with the cluster.
	StartSeconds int      `json:"startSeconds,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	// Probe is the outcome of the SchedulerError probe on the Bundle's image.
	Probe string `json:"probe,omitempty"`
	// Revision and GoodSince say where and when every node first ran it.
	Revision  int32     `json:"revision,omitempty"`
	GoodSince time.Time `json:"goodSince,omitzero"`
}

// Failure is a verdict against one candidate.
type Failure struct {
	// Key is the Bundle's hash, or Proposal.ImageKey for an image that cannot be inspected.
	Key    string `json:"key"`
	Reason Reason `json:"reason"`
	Cause  string `json:"cause"`
}

// Decision lets the command line see what the operator made of one edit.
type Decision struct {
	// Edit is the EditDigest of what was judged.
	Edit string `json:"edit"`
	// Reason is empty once the edit is approved.
	Reason  Reason `json:"reason,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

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

func (s State) approvals() []*Approval {
	var all []*Approval
	for _, approval := range []*Approval{s.Approved, s.LastGood, s.Previous} {
		if approval != nil {
			all = append(all, approval)
		}
	}
	return all
}

// ApprovedBundle is nil before the first approval.
func (s State) ApprovedBundle() bundle.Bundle {
	if s.Approved == nil {
		return nil
	}
	return s.Approved.Bundle
}

// Encode returns the config map's data. Each file has a key of its own, so that it stays readable.
func (s State) Encode() (map[string]string, error) {
	s.FormatVersion = formatVersion
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return nil, err
	}
	data := map[string]string{stateKey: string(text)}
	for _, approval := range s.approvals() {
		for name, files := range approval.Bundle {
			for key, content := range files {
				data[approval.Hash+"."+name+"."+key] = content
			}
		}
	}
	return data, nil
}

// DecodeState reads what Encode wrote.
func DecodeState(data map[string]string) (State, error) {
	var state State
	// A newer format may not decode, but its version number still does.
	err := json.Unmarshal([]byte(data[stateKey]), &state)
	switch {
	case state.FormatVersion > formatVersion:
		return State{}, fmt.Errorf("%w (format %d)", ErrNewerFormat, state.FormatVersion)
	case err != nil:
		return State{}, fmt.Errorf("has an unreadable %s: %w", stateKey, err)
	case state.FormatVersion != formatVersion:
		return State{}, errors.New("has no format version")
	}
	for _, approval := range state.approvals() {
		approval.Bundle = bundle.Bundle{}
		for _, name := range bundle.ConfigMaps {
			approval.Bundle[name] = map[string]string{}
			for key, content := range data {
				if file, ok := strings.CutPrefix(key, approval.Hash+"."+name+"."); ok {
					approval.Bundle[name][file] = content
				}
			}
		}
		if approval.Bundle.Hash() != approval.Hash || !approval.Bundle.Intact() {
			return State{}, fmt.Errorf("holds a damaged copy of Bundle %s", approval.Hash)
		}
	}
	return state, nil
}

// LastGoodBundle is nil until a rollout has completed.
func (s State) LastGoodBundle() bundle.Bundle {
	if s.LastGood == nil {
		return nil
	}
	return s.LastGood.Bundle
}
