package term

import (
	"strings"
	"testing"
)

func TestField(t *testing.T) {
	for _, test := range []struct {
		name       string
		screen     Screen
		text, want string
	}{
		{
			"a pipe gets whole lines and no colour", Screen{},
			"one two three four five", "Note: one two three four five\n",
		},
		{
			"a terminal wraps", Screen{width: 20},
			"one two three four five", "Note: one two three\n      four five\n",
		},
		{
			"a command stays whole", Screen{width: 20},
			"Run:\noc get pods --all-namespaces", "Note: Run:\n      oc get pods --all-namespaces\n",
		},
		{"only the label is coloured", Screen{colour: true}, "a", "\x1b[31mNote: \x1b[0ma\n"},
		{"control characters go", Screen{}, "a\x1b[2J\r\u009b\u202eb", "Note: a[2Jb\n"},
	} {
		var out strings.Builder
		test.screen.out = &out
		test.screen.Field(Red, "Note: ", test.text)
		if out.String() != test.want {
			t.Errorf("%s: got %q", test.name, out.String())
		}
	}
}
