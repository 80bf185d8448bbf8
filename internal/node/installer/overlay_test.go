package installer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// kubeadmNode has kubeadm's manifest, and a cluster with revisions 2 to 9, of which the last is plain.
type kubeadmNode struct {
	node
	Overlay
}

func newKubeadmNode(t *testing.T) kubeadmNode {
	t.Helper()
	client := fake.NewClientset()
	n := kubeadmNode{node{T: t}, Overlay{Client: client, Layout: kubeadm.Layout(), Dir: t.TempDir()}}
	n.Manifest = filepath.Join(t.TempDir(), "kube-scheduler.yaml")
	n.put(kubeadmtest.Manifest)

	for revision := int32(2); revision <= 9; revision++ {
		files := kubeadmtest.Bundle(t, settingsv1.Spec{LogLevel: "Debug"})
		if revision == 9 {
			files = bundle.NoSettings()
		}
		name := bundle.Revisioned(bundle.RevisionConfigMap, revision)
		meta := metav1.ObjectMeta{Namespace: kubeadm.Operator, Name: name}
		n.must(client.Tracker().Add(&corev1.ConfigMap{ObjectMeta: meta, Data: files.RevisionData()}))
	}
	return n
}

func (n kubeadmNode) put(text string) { n.must(os.WriteFile(n.Manifest, []byte(text), 0o600)) }

func (n kubeadmNode) text() string {
	text, _ := os.ReadFile(n.Manifest)
	return string(text)
}

func (n kubeadmNode) lay(revision int32) error {
	n.Install = rollout.Install{Node: "n", Revision: revision, Base: overlay.BaseDigest(kubeadmtest.Base(n.T))}
	return n.Run(n.Context())
}

func (n kubeadmNode) names(dir string) (names string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names += entry.Name() + " "
	}
	return strings.TrimSpace(names)
}

func TestThePlainRevisionLeavesTheManifestAsItWas(t *testing.T) {
	n := newKubeadmNode(t)
	n.must(n.lay(2))
	n.must(n.lay(3))
	if overlay.MarkerOf(manifests.Read(n.Manifest)).Revision != 3 || strings.Count(n.text(), "- --config") != 1 {
		t.Errorf("the manifest is:\n%s", n.text())
	}

	n.must(n.lay(9))
	if n.text() != kubeadmtest.Manifest || n.names(n.Dir) != ".lock" {
		t.Errorf("it leaves %s, and:\n%s", n.names(n.Dir), n.text())
	}
	if beside := n.names(filepath.Dir(n.Manifest)); beside != "kube-scheduler.yaml" {
		t.Errorf("the kubelet finds %s", beside)
	}
}

func TestAnOlderImageNeverComesBack(t *testing.T) {
	upgrade := strings.NewReplacer("v1.33.4", "v1.34.3")
	for name, upgraded := range map[string]func(kubeadmNode) string{
		"from kubeadm": func(kubeadmNode) string { return upgrade.Replace(kubeadmtest.Manifest) },
		"by hand":      func(n kubeadmNode) string { return upgrade.Replace(n.text()) },
	} {
		n := newKubeadmNode(t)
		n.must(n.lay(2))
		text := upgraded(n)
		n.put(text)
		if err := n.lay(3); err == nil || n.text() != text {
			t.Errorf("%s: settings that were not rehearsed on the image give %v, and:\n%s", name, err, n.text())
		}
		n.must(n.lay(9))
		if !strings.Contains(n.text(), "v1.34.3") || strings.Contains(n.text(), "--config") {
			t.Errorf("%s: taking them off leaves:\n%s", name, n.text())
		}
	}
}

func TestFieldsOfALaterVersionAreKept(t *testing.T) {
	n := newKubeadmNode(t)
	text := strings.Replace(kubeadmtest.Manifest, "    resources:", "    laterInContainer: {a: 1}\n    resources:", 1) +
		"  laterInPod: [b]\n"
	n.put(text)
	for _, revision := range []int32{2, 3} {
		n.must(n.lay(revision))
		rollouttest.Mentions(t, n.text(), "laterInContainer:\n      a: 1", "laterInPod:\n  - b", "--config")
	}

	n.must(n.lay(9))
	if n.text() != text {
		t.Errorf("taking the settings off leaves:\n%s", n.text())
	}
}

func TestNoManifestIsCreated(t *testing.T) {
	n := newKubeadmNode(t)
	n.must(os.Remove(n.Manifest))
	if err := n.lay(2); err == nil || n.text() != "" {
		t.Errorf("no manifest gives %v, and:\n%s", err, n.text())
	}
}

func TestASecondManifestIsNamed(t *testing.T) {
	n := newKubeadmNode(t)
	beside := func(name, text string) {
		n.must(os.WriteFile(filepath.Join(filepath.Dir(n.Manifest), name), []byte(text), 0o600))
	}
	beside(".kube-scheduler.yaml.swp", kubeadmtest.Manifest)
	beside("other.yaml", strings.Replace(kubeadmtest.Manifest, "name: kube-scheduler", "name: other", 1))
	beside("notes.txt", "Not a pod.")
	n.must(n.lay(2))

	beside("kube-scheduler.yaml.bak", kubeadmtest.Manifest)
	before := n.text()
	if err := n.lay(3); err == nil || !strings.Contains(err.Error(), n.Manifest+".bak") || n.text() != before {
		t.Errorf("it gives %v, and:\n%s", err, n.text())
	}
}

func TestGoingBackTakesAnyBase(t *testing.T) {
	n := newKubeadmNode(t)
	n.must(n.lay(2))
	n.put(strings.Replace(n.text(), "- --leader-elect=true", "- --leader-elect=true\n    - --bind-address=0.0.0.0", 1))

	n.Install = rollout.Install{Node: "n", Revision: 3, Base: rollout.AnyBase}
	n.must(n.Run(t.Context()))
	rollouttest.Mentions(t, n.text(), "--bind-address=0.0.0.0", "revision-3")
}

func TestTheManifestKeepsItsMode(t *testing.T) {
	n := newKubeadmNode(t)
	n.must(os.Chmod(n.Manifest, 0o640))
	n.must(n.lay(2))
	if info, err := os.Stat(n.Manifest); err != nil || info.Mode() != 0o640 {
		t.Errorf("it is %v, %v", info, err)
	}
}

func TestOnlyAPlainSchedulerIsHeldBack(t *testing.T) {
	n := newKubeadmNode(t)
	plain := strings.Replace(kubeadmtest.Manifest, "elect=true", "elect=false", 1)
	n.put(plain)
	n.must(n.HoldBack(t.Context()))
	held := manifests.Read(n.Manifest)
	if overlay.SkipsElection(held) {
		t.Errorf("the manifest is:\n%s", n.text())
	}

	n.Install = rollout.Install{Node: "n", Revision: 2, Base: overlay.BaseDigest(overlay.Strip(held))}
	n.must(n.Run(t.Context()))
	n.must(n.HoldBack(t.Context()))
	if pod := manifests.Read(n.Manifest); !overlay.SkipsElection(pod) || overlay.InstallOf(pod).Revision != 2 {
		t.Errorf("with the settings it is:\n%s", n.text())
	}

	n.must(n.lay(9))
	if n.text() != plain {
		t.Errorf("it leaves:\n%s", n.text())
	}
}

// The release ea11d9d wrote the manifest in testdata, over kubeadmtest.Manifest.
func TestAnOverlayOfTheLastReleaseIsReplaced(t *testing.T) {
	n := newKubeadmNode(t)
	released, err := os.ReadFile("testdata/overlay-ea11d9d.yaml")
	n.must(err)
	n.put(string(released))
	n.FormerDir = t.TempDir()
	n.must(os.WriteFile(filepath.Join(n.FormerDir, baseCopy), []byte(kubeadmtest.Manifest), 0o600))
	n.must(os.Mkdir(filepath.Join(n.FormerDir, "revision-2"), 0o700))
	if marker := overlay.MarkerOf(manifests.Read(n.Manifest)); !marker.IsOutdated() {
		t.Fatalf("its marker is %+v", marker)
	}

	n.must(n.lay(2))
	pod := manifests.Read(n.Manifest)
	if marker := overlay.MarkerOf(pod); marker.IsOutdated() || !marker.IsIntact(pod) || pod.UID != "" {
		t.Errorf("the manifest is:\n%s", n.text())
	}
	if left := n.names(n.FormerDir); left != "" {
		t.Errorf("the former folder has %s", left)
	}

	n.must(n.lay(9))
	if n.text() != kubeadmtest.Manifest {
		t.Errorf("taking the settings off leaves:\n%s", n.text())
	}
}

func TestTheFilesOfKubeadmsBackupStay(t *testing.T) {
	n := newKubeadmNode(t)
	for revision := int32(2); revision <= 8; revision++ {
		n.must(n.lay(revision))
	}
	n.Install = rollout.Install{Node: "n", Revision: 8, Removes: true}
	n.must(n.Run(t.Context()))

	const want = ".lock base.yaml revision-4 revision-5 revision-6 revision-7 revision-8"
	if n.names(n.Dir) != want || n.text() != kubeadmtest.Manifest {
		t.Errorf("it leaves %s, and:\n%s", n.names(n.Dir), n.text())
	}
}

func TestASwapYieldsToAnotherWriter(t *testing.T) {
	n := newKubeadmNode(t)
	err := swapFile(n.Manifest, []byte("what was read"), []byte("ours"))
	if err == nil || n.text() != kubeadmtest.Manifest {
		t.Errorf("it gives %v, and:\n%s", err, n.text())
	}
}
