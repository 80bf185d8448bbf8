package why

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestReasons(t *testing.T) {
	for message, want := range map[string][]Reason{
		"0/6 nodes are available: 1 Insufficient cpu, 3 node(s) had untolerated taint {a: b, c}, " +
			"2 node(s) exceed max volume count. " +
			"preemption: 0/6 nodes are available: 6 Preemption is not helpful for scheduling.": {
			{Nodes: 3, Text: "had untolerated taint {a: b, c}"},
			{Nodes: 2, Text: "exceed max volume count"},
			{Nodes: 1, Text: "Insufficient cpu"},
		},
		"0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: not eligible.": {
			{Text: "pod has unbound immediate PersistentVolumeClaims"},
		},
		`0/3 nodes are available: persistentvolumeclaim "nope" not found. not found`: {
			{Text: `persistentvolumeclaim "nope" not found`},
		},
		"no nodes available to schedule pods": {{Text: "no nodes available to schedule pods"}},
	} {
		diff := cmp.Diff(want, reasons(message), cmpopts.IgnoreFields(Reason{}, "Meaning"))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", message, diff)
		}
	}

	got := reasons("0/1 nodes are available: 1 node(s) exceed max volume count.")[0].Meaning
	if !strings.Contains(got, "not yet bound count too") {
		t.Errorf("the attach limit is explained as %q", got)
	}
}
