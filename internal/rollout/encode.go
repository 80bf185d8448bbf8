package rollout

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// StateConfigMap is the name of the config map that stores the State, in the Layout's namespace.
const StateConfigMap = "operator-state"

const (
	// formatVersion rises only when an earlier release would misread the state. Added fields leave it alone.
	formatVersion = 1
	stateKey      = "state.json"
)

// ErrNewerFormat marks a state that a later release wrote, and that this one must not overwrite.
var ErrNewerFormat = errors.New("was written by a newer operator")

// Encode returns the config map's data. Each file has a key of its own, so that it stays readable.
func (s *State) Encode() (map[string]string, error) {
	stored := *s
	stored.FormatVersion = formatVersion
	text, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return nil, err
	}
	data := map[string]string{stateKey: string(text)}
	for _, approval := range s.Kept() {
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
	for _, approval := range state.Kept() {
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

// StateCache decodes each version of the config map once. The zero value is ready to use.
type StateCache struct{ last atomic.Pointer[decodedState] }

type decodedState struct {
	from  *corev1.ConfigMap
	state State
}

// Of decodes a config map. The result must not be changed. A nil or damaged config map gives an empty State.
func (c *StateCache) Of(stored *corev1.ConfigMap) *State {
	if stored == nil {
		return &State{}
	}

	decoded := c.last.Load()
	if decoded == nil || decoded.from != stored {
		state, _ := DecodeState(stored.Data) // The pipeline controller reports and repairs damage.
		decoded = &decodedState{from: stored, state: state}
		c.last.Store(decoded)
	}
	return &decoded.state
}
