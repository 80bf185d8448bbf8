package rollout

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// testdata/state-v1.yaml is what a release stored. It is never regenerated: every later release must open it.
func storedState(t *testing.T) (data map[string]string) {
	t.Helper()
	text, err := os.ReadFile("testdata/state-v1.yaml")
	if err := errors.Join(err, yaml.UnmarshalStrict(text, &data)); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormat1OpensWhole(t *testing.T) {
	stored := storedState(t)
	state, err := DecodeState(stored)
	if err != nil {
		t.Fatal(err)
	}
	hasLastGood := state.LastGoodBundle().SchedulerVersion() == "1.34.3"
	if !hasLastGood || state.Failure.Reason != RolledBack || len(state.History) == 0 {
		t.Errorf("got %+v", state)
	}

	// Only that release's plugin read this digest.
	stored[stateKey] = regexp.MustCompile(`(?m)^ *"edit": .*\n`).ReplaceAllString(stored[stateKey], "")
	again, err := state.Encode()
	diff := cmp.Diff(stored, again)
	if diff != "" || err != nil {
		t.Errorf("writing it back loses something: %v\n%s", err, diff)
	}
}

func TestDamagedAndNewerStatesAreNotUsed(t *testing.T) {
	newer := storedState(t)
	newer[stateKey] = `{"formatVersion": 2, "history": "of another shape"}`
	_, err := DecodeState(newer)
	if !errors.Is(err, ErrNewerFormat) {
		t.Errorf("a newer format gives %v", err)
	}
	for key := range storedState(t) {
		damaged := storedState(t)
		damaged[key] += "x"
		if strings.HasSuffix(key, ".config.yaml") || key == stateKey {
			_, err := DecodeState(damaged)
			if err == nil || errors.Is(err, ErrNewerFormat) {
				t.Errorf("damage to %s gives %v", key, err)
			}
		}
	}
}
