package conformance

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/informers"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Each folder of testdata holds what a release stored on a one-node sandbox. That release was given a configuration
// with parallelism 8 as revision 2, and then, if it had the kind, a SchedulerSettings object as revision 3.
type release struct {
	*world
	folder string
	layout *distribution.Layout
	target pipeline.Target
	latest int32
}

func openRelease(t *testing.T, folder string, latest int32) release {
	w := &world{T: t, client: newClient()}
	w.caches = informers.NewSharedInformerFactory(w.client, 0)
	r := release{world: w, folder: folder, latest: latest, layout: kubeadm.Layout(), target: kubeadmTarget(w)}
	if strings.HasSuffix(folder, "openshift") {
		r.layout = openshift.Layout()
		r.target = openShiftTarget(w, &operatorv1.StaticPodOperatorStatus{})
	}

	for _, configMap := range stored[corev1.ConfigMapList](r, "configmaps.yaml").Items {
		w.must(w.client.Tracker().Add(&configMap))
	}
	w.caches.Start(t.Context().Done())
	w.caches.WaitForCacheSync(t.Context().Done())
	return r
}

func (r release) file(name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", r.folder, name))
	r.must(err)
	return content
}

func stored[T any](r release, name string) (value T) {
	r.must(yaml.Unmarshal(r.file(name), &value))
	return value
}

func TestWhatReleasesHaveStoredOpensWhole(t *testing.T) {
	for folder, latest := range map[string]int32{"5cbafa3-openshift": 2, "ea11d9d-openshift": 3, "ea11d9d-kubeadm": 3} {
		t.Run(folder, func(t *testing.T) {
			r := openRelease(t, folder, latest)
			state := r.checkState()
			r.checkRevisions(state)
			r.checkManifest(state)
			if latest == 3 {
				r.checkHistory(state)
				r.checkObject()
				r.checkSnapshot()
			}
		})
	}
}

// secondDigest matches a digest of the settings that only older plugins read, and a decision that has nothing else.
var secondDigest = regexp.MustCompile(`"decision": {\s*"edit": "\w+"\s*},|"edit": "\w+",`)

// checkState stores the State again, and expects to find every value that the release stored.
func (r release) checkState() rollout.State {
	configMap, err := r.caches.Core().V1().ConfigMaps().Lister().ConfigMaps(r.layout.Namespace).
		Get(rollout.StateConfigMap)
	r.must(err)
	state, err := rollout.DecodeState(configMap.Data)
	r.must(err)
	again, err := state.Encode()
	r.must(err)

	for key, before := range configMap.Data {
		if key == "state.json" {
			r.expectNothingLost(secondDigest.ReplaceAll([]byte(before), nil), []byte(again[key]))
		} else if again[key] != before {
			r.Errorf("the file %s has changed", key)
		}
	}
	return state
}

// expectNothingLost allows new fields in a JSON document.
func (r release) expectNothingLost(before, after []byte) {
	var old, present any
	r.must(json.Unmarshal(before, &old))
	r.must(json.Unmarshal(after, &present))
	isNewField := func(path cmp.Path) bool {
		_, isField := path.Last().(cmp.MapIndex)
		oldValue, _ := path.Last().Values()
		return isField && !oldValue.IsValid()
	}
	if diff := cmp.Diff(old, present, cmp.FilterPath(isNewField, cmp.Ignore())); diff != "" {
		r.Errorf("stored (-) and read (+):\n%s", diff)
	}
}

func (r release) checkRevisions(state rollout.State) {
	if second := r.target.Bundle(2); second == nil || *second.Config().Parallelism != 8 {
		r.Errorf("revision 2 is %v", second)
	}
	latest := r.target.Bundle(r.latest)
	// The pods differ, since a revision on OpenShift also has the flags of the serving certificate.
	diff := cmp.Diff(latest.Config(), state.LastGoodBundle().Config())
	if diff != "" || latest.Hash() != state.LastGood.Hash {
		r.Errorf("revision %d has the hash %s, and is not the last good Bundle:\n%s", r.latest, latest.Hash(), diff)
	}
	if state.LastGood.Revision != r.latest {
		r.Errorf("the last good revision is %d", state.LastGood.Revision)
	}
}

func (r release) checkManifest(state rollout.State) {
	pod := stored[corev1.Pod](r, "manifest.yaml")
	if r.layout.Name == openshift.Layout().Name {
		if pod.Labels[bundle.RevisionLabel] != strconv.Itoa(int(r.latest)) {
			r.Errorf("the manifest has the labels %v", pod.Labels)
		}
		return
	}

	marker := overlay.MarkerOf(&pod)
	if marker == nil || marker.Revision != r.latest || marker.Hash != state.LastGood.Hash || !marker.IsOutdated() {
		r.Errorf("the overlay is %+v", marker)
	}
	base := overlay.Strip(&pod)
	hasOurMetadata := len(base.Annotations) > 0 || base.UID != ""
	if hasOurMetadata || len(base.Spec.Containers[0].Args) > 0 || len(base.Spec.Volumes) != 1 {
		r.Errorf("without the overlay, the manifest is %v", base)
	}
}

func (r release) checkHistory(state rollout.State) {
	records := map[string]history.Record{}
	for _, secret := range stored[corev1.SecretList](r, "history.yaml").Items {
		record, err := history.Decode(secret.Data)
		r.must(err)
		// The name is a digest of every field.
		if record.Name() != secret.Name {
			r.Errorf("%s is read as %+v", secret.Name, record)
		}
		records[secret.Name] = record
	}
	if written := records[state.LastGood.Record].Written; !strings.Contains(written.Object, "# We pay by the node.") {
		r.Errorf("the last settings were written as %+v", written)
	}
}

func (r release) checkObject() {
	raw := stored[unstructured.Unstructured](r, "schedulersettings.yaml")
	object, err := settingsobject.Read(&raw)
	r.must(err)
	before, err := json.Marshal(raw.Object["spec"])
	r.must(err)
	after, err := json.Marshal(object.Spec)
	r.must(err)
	r.expectNothingLost(before, after)
	if object.Faults != nil || object.Spec.Preset != settingsv1.HighNodeUtilization {
		r.Errorf("the object is read as %+v", object)
	}
}

func (r release) checkSnapshot() {
	content := r.file("snapshot.json")
	files := snapshot.NewFiles()
	r.must(files.Read(bytes.NewReader(content)))
	cluster := files.Snapshot()
	if len(cluster.Nodes) != 1 || len(cluster.Pods) != bytes.Count(content, []byte(`{"kind":"Pod"`)) {
		r.Errorf("the snapshot has %d nodes and %d pods", len(cluster.Nodes), len(cluster.Pods))
	}

	running, _, err := preview.ReadSettings(cluster.Settings, bundle.Inputs{Layout: r.layout})
	r.must(err)
	if !running.ArgsMention("MostAllocated") {
		r.Errorf("the snapshot's scheduler has %+v", running)
	}
}
