package settings_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const objectHeader = "apiVersion: " + settingsv1.APIVersion + "\nkind: SchedulerSettings\nmetadata: {name: cluster}\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func objectOf(text string) *unstructured.Unstructured { return must(manifest.Parse([]byte(text)))[0] }

// cluster has an object with a spec, unless that is "".
func cluster(spec string) (bundle.Inputs, *settingsobject.Stored) {
	in := bundle.Inputs{Layout: openshift.Layout()}
	if spec == "" {
		return in, nil
	}

	stored := must(settingsobject.Read(objectOf(objectHeader + "spec: " + spec)))
	return in.With(bundle.ObjectPart(stored.Spec)), stored
}

func read(t *testing.T, text string) settings.Set {
	t.Helper()
	file := settings.File{Name: "file", Content: []byte(text)}
	items, faults := objects.Format().Read(file, "")
	if faults != nil {
		t.Fatalf("%v in:\n%s", faults, text)
	}
	return items
}

func TestWhatIsStoredIsWhatWasChecked(t *testing.T) {
	in, object := cluster("{preset: NoScoring}")
	set := read(t, "# Why.\n\n"+schedconfig.Empty+`
profiles: [{pluginConfig: [{name: Mine, args: {mode: off}}]}]
extenders: [{urlPrefix: "https://a", ignorable: yes, tlsConfig: {keyData: c2VjcmV0IGtleQ==}}] # Ours.
`)

	edit := must(set.Edits(in, object))[0]
	stored := must(settingsobject.Read(edit.Wanted))
	after := in.With(bundle.ObjectPart(stored.Spec))
	if !history.SettingsOf(after).HasSameChoices(history.SettingsOf(set.ApplyTo(in))) {
		t.Errorf("it stores %s", stored.RawSpec)
	}

	rollouttest.Mentions(t, stored.Text(), "# Why.", "# Ours.", "NoScoring", "c2VjcmV0IGtleQ==")
	if strings.Contains(fmt.Sprint(stored.Annotations), "c2VjcmV0IGtleQ==") {
		t.Error("the key is in an annotation")
	}

	// Comments do not outlive the spec that they were about.
	edit.Wanted.Object["spec"] = map[string]any{"preset": "NoScoring"}
	if text := must(settingsobject.Read(edit.Wanted)).Text(); strings.Contains(text, "#") {
		t.Errorf("after an edit it reads:\n%s", text)
	}
}

func TestAnEditLeavesOthersFieldsAlone(t *testing.T) {
	const scheduler = "apiVersion: config.openshift.io/v1\nkind: Scheduler\nmetadata: {name: cluster}\nspec: "
	in, _ := cluster("")

	edit := must(read(t, scheduler+"{defaultNodeSelector: a=b}").Edits(in, nil))[0]
	result := edit.ApplyTo(objectOf(scheduler + "{profile: NoScoring, policy: {name: old}, mastersSchedulable: true}"))
	if got := fmt.Sprint(result.Object["spec"]); got != "map[defaultNodeSelector:a=b mastersSchedulable:true]" {
		t.Errorf("the spec becomes %s", got)
	}
}

func TestEarlierSettingsComeBackFromAnyPlaceAndAreNeverInNone(t *testing.T) {
	const config = "parallelism: 2"
	inObject, object := cluster("{logLevel: Debug, preset: NoScoring, configuration: {" + config + "}}")
	spread, smallObject := cluster("{logLevel: Debug}")
	spread = spread.With(
		openshift.SchedulerPart(configv1.SchedulerSpec{Profile: configv1.NoScoring}),
		bundle.FilePart(openshift.ConfigSource, []byte(schedconfig.Empty+config)))

	var operator operatorv1.StaticPodOperatorSpec
	operator.LogLevel = operatorv1.Trace
	operator.UnsupportedConfigOverrides.Raw = []byte(`{"arguments":{"v":"3"}}`)
	withFlags, _ := cluster("")
	withFlags = withFlags.With(openshift.OperatorPart(operator))
	bare, _ := cluster("")

	type state struct {
		bundle.Inputs
		object *settingsobject.Stored
	}
	states := []state{{inObject, object}, {spread, smallObject}, {withFlags, nil}, {bare, nil}}
	for i, then := range states {
		for j, now := range states {
			set := read(t, objects.Format().RestoreFile(history.WrittenIn(then.Inputs, then.object), now.Inputs))
			wanted, _ := bundle.Render(then.Inputs)
			restored, faults := bundle.Render(set.ApplyTo(now.Inputs))
			if restored.Hash() != wanted.Hash() {
				t.Errorf("from %d back to %d: %v", j, i, faults)
			}

			edits := must(set.Edits(now.Inputs, now.object))
			leavesObject := j == 0 && i == 1
			entersObject := j == 1 && i == 0
			if leavesObject && edits[len(edits)-1].Source != settingsv1.Source {
				t.Error("the object gives its settings up before the others have them")
			}
			if entersObject && edits[0].Source != settingsv1.Source {
				t.Error("the others give their settings up before the object has them")
			}
		}
	}
}
