package rollout

import "fmt"

// Wait says why a node does not get an install that it needs. The zero value means that it is not waiting.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Node is the node that is waited for, which may be the waiting node itself.
	Node string `json:"node"`
}

// WaitReason is the cause of a Wait. It is stored in the State, so its values must not change.
type WaitReason string

// The reasons. waitPhrases says what each means.
const (
	NodeIsNotReady          WaitReason = "NodeIsNotReady"
	HasSecondManifest       WaitReason = "HasSecondManifest"
	FirstNodeIsTesting      WaitReason = "FirstNodeIsTesting"
	SchedulerIsNotReady     WaitReason = "SchedulerIsNotReady"
	LeaderGoesLast          WaitReason = "LeaderGoesLast"
	ManifestIsUnknown       WaitReason = "ManifestIsUnknown"
	ManifestIsNotOurs       WaitReason = "ManifestIsNotOurs"
	BaseIsBeingTested       WaitReason = "BaseIsBeingTested"
	SettingsAreIncompatible WaitReason = "SettingsAreIncompatible"
	RetryIsDelayed          WaitReason = "RetryIsDelayed"
	NoOtherSchedulerIsReady WaitReason = "NoOtherSchedulerIsReady"
	IsSuspended             WaitReason = "IsSuspended"
)

// waitPhrases complete a sentence that ends in "waiting for".
var waitPhrases = map[WaitReason]string{
	NodeIsNotReady:          "node %s, which is not ready",
	HasSecondManifest:       "the second manifest on %s to be removed",
	FirstNodeIsTesting:      "the revision to run well on %s first",
	SchedulerIsNotReady:     "the scheduler on %s to be ready again",
	LeaderGoesLast:          "%s to be updated, since the leader goes last",
	ManifestIsUnknown:       "a report of the scheduler's manifest on %s",
	ManifestIsNotOurs:       "the scheduler of the node's own manifest on %s",
	BaseIsBeingTested:       "a rehearsal with the manifest of %s",
	SettingsAreIncompatible: "settings that work with the manifest of %s",
	RetryIsDelayed:          "the time of the next attempt on %s",
	NoOtherSchedulerIsReady: "another scheduler to be ready, before that on %s is replaced",
	IsSuspended:             "spec.suspend to be false, before the scheduler on %s is changed",
}

// IsSet reports whether there is a wait.
func (w Wait) IsSet() bool { return w.Reason != "" }

// String returns a phrase that completes "waiting for".
func (w Wait) String() string {
	phrase, isKnown := waitPhrases[w.Reason]
	if !isKnown {
		return string(w.Reason)
	}
	return fmt.Sprintf(phrase, w.Node)
}

func waitIf(mustWait bool, reason WaitReason, node *Node) Wait {
	if !mustWait {
		return Wait{}
	}
	return Wait{reason, node.Name}
}

// waitForAny returns a Wait for the first node that matches, or the zero value if none does.
func (p *pass) waitForAny(reason WaitReason, matches func(*Node) bool) Wait {
	node := p.cluster.find(matches)
	return waitIf(node != nil, reason, node)
}
