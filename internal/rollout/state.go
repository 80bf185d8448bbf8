package rollout

import (
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/version"
)

// State is all that the operator remembers between syncs and restarts. docs/architecture.md describes its stored form.
type State struct {
	FormatVersion int            `json:"formatVersion"`
	Release       bundle.Release `json:"release"`
	// Operator is the program that stored the State.
	Operator version.Program `json:"operator,omitzero"`
	Image    bundle.Image    `json:"image,omitzero"`
	// Approved is the only Bundle that may be published.
	Approved *Approval `json:"approved,omitempty"`
	// LastGood is the newest Bundle that every node has run.
	LastGood *Approval `json:"lastGood,omitempty"`
	// Previous is the Bundle that was LastGood before the current one.
	Previous *Approval `json:"previous,omitempty"`
	// LastProven is the newest proven Bundle. It is kept only if Previous was replaced before its probation ended.
	LastProven *Approval `json:"reserve,omitempty"`
	// Failure is the last refusal or rollback, which keeps that candidate from being tried again.
	Failure *Failure `json:"failure,omitempty"`
	// RehearsedAgain is the hash of the last Bundle that got a second rehearsal because the API servers had changed.
	RehearsedAgain string `json:"rehearsedAgain,omitempty"`

	// IsSuspended is spec.suspend. While it is set, the only installs that start are those that renew certificates.
	IsSuspended bool `json:"suspended,omitempty"`

	// AlreadyFailing names the nodes on which the last good Bundle does not work either.
	AlreadyFailing []string         `json:"ailing,omitempty"`
	Nodes          []Progress       `json:"nodes,omitempty"`
	Attempts       *FailingAttempts `json:"attempts,omitempty"`
	// UnknownLeader is the host name of the leader, if that matches no ready node.
	UnknownLeader string `json:"unknownLeader,omitempty"`
	// CanaryCreationError is the error that prevents a canary, while canaries are the only way to monitor the leader.
	CanaryCreationError string `json:"canaryObstacle,omitempty"`
	// LeaseTakenAt is the time of the last TakeLease.
	LeaseTakenAt    time.Time       `json:"leaseTakenAt,omitzero"`
	Compatibilities []Compatibility `json:"clearances,omitempty"`

	Decision Decision `json:"decision,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	History  []Entry  `json:"history,omitempty"`
	// SeenWrites identifies the writes that led to the approved settings, so that the next change is not attributed to
	// their authors.
	SeenWrites []string `json:"seenWrites,omitempty"`

	// Timers are not stored: a new operator starts every wait again.
	Timers Timers `json:"-"`
}

// Approval is a Bundle that passed the gates, with what was learned on the way.
type Approval struct {
	Hash   string        `json:"hash"`
	Bundle bundle.Bundle `json:"-"`
	Cause  string        `json:"cause"`
	Origin
	// StartSeconds is how long the rehearsal took to get ready, which grows with the cluster.
	StartSeconds int      `json:"startSeconds,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	// Probe is the outcome of the SchedulerError probe on the Bundle's image.
	Probe string `json:"probe,omitempty"`
	// Revision is the revision in which every node first ran the Bundle, and GoodSince is when.
	Revision  int32     `json:"revision,omitempty"`
	GoodSince time.Time `json:"goodSince,omitzero"`
	// OnProbation is set from GoodSince until the Bundle is proven.
	OnProbation bool `json:"onProbation,omitempty"`
}

// Is reports whether the Approval's Bundle has the hash. The receiver may be nil.
func (a *Approval) Is(hash string) bool { return a != nil && a.Hash == hash }

// Failure says why one candidate was refused or rolled back.
type Failure struct {
	// Key is the Bundle's hash, or gate.Proposal.ImageKey for an image that cannot be inspected.
	Key    string `json:"key"`
	Reason Reason `json:"reason"`
	Cause  string `json:"cause"`
	// CauseWhileRollingBack is shown instead of Cause while a rollback has yet to reach some node.
	CauseWhileRollingBack string `json:"underWay,omitempty"`
}

// Decision is the gates' result for one edit of the settings. It is stored so that the command line can show it.
type Decision struct {
	// SettingsDigest and Files identify the settings and the secret files that were judged. See
	// gate.Proposal.IsJudgedBy.
	SettingsDigest string `json:"stored,omitempty"`
	Files          string `json:"files,omitempty"`
	// Object is the UID of the SchedulerSettings object that was judged, at Generation.
	Object     string `json:"object,omitempty"`
	Generation int64  `json:"generation,omitempty"`

	// Reason is empty once the edit is approved.
	Reason  Reason `json:"reason,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	// CredentialsFault names a certificate or token that is missing or corrupt, since the plugin does not read them.
	CredentialsFault string `json:"credentialsFault,omitempty"`
	// IsAtRest says that a rollback had ended on every node when its Refusal was written.
	IsAtRest bool `json:"isAtRest,omitempty"`
	// IsRetrying says that the edit's inspection or rehearsal keeps ending in transient errors.
	IsRetrying bool `json:"isHeldUp,omitempty"`
	// Acceptance is the value of the accept-harm annotation that lets a harmful change, or a blocked removal, through.
	Acceptance string `json:"acceptance,omitempty"`
}

// IsAtRest reports whether every node runs the approved Bundle, or is incompatible with it and runs without settings.
func (s *State) IsAtRest(cluster Cluster) bool {
	isChanging := func(n *Node) bool {
		isLeftWithoutSettings := s.IncompatibilityOn(n) != nil && n.HasNoSettings()
		return !n.IsSettledOn(cluster.Latest) && !isLeftWithoutSettings
	}
	return s.Approved.Is(cluster.LatestHash) && !cluster.Has(isChanging)
}

// Kept lists the Bundles that the State holds.
func (s *State) Kept() []*Approval {
	var all []*Approval
	for _, approval := range []*Approval{s.Approved, s.LastGood, s.Previous, s.LastProven} {
		if approval != nil {
			all = append(all, approval)
		}
	}
	return all
}

// ApprovedBundle returns the approved Bundle, or nil before the first approval.
func (s *State) ApprovedBundle() bundle.Bundle {
	if s.Approved == nil {
		return nil
	}
	return s.Approved.Bundle
}

// LastGoodBundle returns the last good Bundle, or nil until a rollout has completed.
func (s *State) LastGoodBundle() bundle.Bundle {
	if s.LastGood == nil {
		return nil
	}
	return s.LastGood.Bundle
}
