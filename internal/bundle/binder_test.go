package bundle_test

import (
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func binderWith(fields string) string { return "{keepRoomAfterBindingError: true, " + fields + "}" }

func withPlugins(plugins string) string {
	return binderWith("image: 'a:1', configuration: {profiles: [{plugins: " + plugins + "}]}")
}

func TestWhatTheBinderCannotStandBeside(t *testing.T) {
	const all = "disabled: [{name: '*'}], enabled: [{name: PrioritySort}, {name: NodeResourcesFit}, "
	for _, test := range []struct{ version, spec, refusal string }{
		{"1.30.0", binderWith(""), ""},
		{"1.29.4", binderWith(""), "1.29.4 would bind no pod while the binder is down"},
		{"1.34.3", binderWith("configuration: {extenders: [{urlPrefix: 'http://a', filterVerb: f}]}"), ""},
		{"1.34.3", binderWith("configuration: {extenders: [{urlPrefix: 'http://a', bindVerb: b}]}"), "only one"},
		{"1.34.3", "{configuration: {extenders: [{urlPrefix: 'http://a', bindVerb: keep-room}]}}", "own binder"},

		{"1.34.3", withPlugins("{multiPoint: {enabled: [{name: Mine}]}}"), ""},
		{"1.34.3", withPlugins("{multiPoint: {" + all + "{name: DefaultBinder}, {name: Mine}]}}"), ""},
		{"1.34.3", withPlugins("{multiPoint: {" + all + "{name: Mine}, {name: DefaultBinder}]}}"), `"Mine"`},
		{"1.34.3", withPlugins("{bind: {enabled: [{name: Mine}]}}"), `"Mine", which binds pods`},
		{
			"1.34.3", withPlugins("{multiPoint: {enabled: [{name: Mine}]}, bind: {disabled: [{name: DefaultBinder}]}}"),
			"switches DefaultBinder off",
		},
	} {
		in := withObject(t, inputs(""), test.spec)
		in.Image.Name = in.Program().Image
		in.Image.Version = test.version

		rendered, findings := bundle.Render(in)
		said := strings.Join(findings.Lines(10), "\n")
		if test.refusal != "" {
			rollouttest.Mentions(t, said, test.refusal, "spec.keepRoomAfterBindingError")
		}
		if rendered.HasBinder() != (test.refusal == "") {
			t.Errorf("%s on %s gives: %s", test.spec, test.version, said)
		}
	}
}

func TestTheBinderIsAChangeOfItsOwn(t *testing.T) {
	off := render(t, inputs(""))
	on := render(t, withObject(t, inputs(""), binderWith("")))
	golden(t, "binder.yaml", on.ConfigText())

	if change := bundle.DescribeChange(off, on); change != "keepRoomAfterBindingError switched on" {
		t.Errorf("the change is %q", change)
	}
	if change := bundle.DescribeChange(on, off); change != "keepRoomAfterBindingError switched off" {
		t.Errorf("the way back is %q", change)
	}
	if bare := render(t, withObject(t, inputs(""), binderWith("")).WithoutCustomSettings()); bare.HasBinder() {
		t.Error("the control of a rehearsal would have it too")
	}
}
