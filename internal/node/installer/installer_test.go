package installer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/openshift/library-go/pkg/operator/staticpod/installerpod"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const typed = "REVISION NODE_NAME NODE_ENVVAR_NAME"

// node is a disk, and a cluster with revisions 1 to 9.
type node struct {
	*testing.T
	dir     string
	client  *fake.Clientset
	attempt int
}

func newNode(t *testing.T) node {
	t.Helper()
	spec := settingsv1.Spec{Arguments: map[string]apiextensionsv1.JSON{"vmodule": {Raw: []byte(`"` + typed + `"`)}}}
	rendered, _ := bundle.Render(bundle.Inputs{Layout: openshift.Layout()}.With(bundle.ObjectPart(spec)))
	n := node{T: t, dir: t.TempDir(), client: fake.NewClientset()}

	for revision := range int32(9) {
		meta := func(name string) metav1.ObjectMeta {
			return metav1.ObjectMeta{
				Namespace:         openshift.OperandNamespace,
				Name:              bundle.Revisioned(name, revision+1),
				CreationTimestamp: metav1.Now(),
			}
		}
		pod := &corev1.ConfigMap{ObjectMeta: meta(bundle.PodConfigMap), Data: rendered[bundle.PodConfigMap]}
		config := &corev1.ConfigMap{ObjectMeta: meta("config"), Data: map[string]string{"config.yaml": typed}}
		token := &corev1.Secret{ObjectMeta: meta("token"), Data: map[string][]byte{"token": []byte("secret")}}
		n.must(n.client.Tracker().Add(pod))
		n.must(n.client.Tracker().Add(config))
		n.must(n.client.Tracker().Add(token))
	}

	// A kubelet that mirrors the manifest at once.
	n.client.PrependReactor("get", "pods", func(clienttesting.Action) (bool, runtime.Object, error) {
		return true, manifests.Read(n.manifest()), nil
	})
	return n
}

func (n node) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n node) manifest() string { return filepath.Join(n.dir, "manifests", "kube-scheduler-pod.yaml") }

func (n node) install(ctx context.Context, revision int) error {
	return Install(ctx, &installerpod.InstallOptions{
		KubeClient:                 n.client,
		Revision:                   fmt.Sprint(revision),
		NodeName:                   "n1",
		Namespace:                  openshift.OperandNamespace,
		PodConfigMapNamePrefix:     bundle.PodConfigMap,
		ConfigMapNamePrefixes:      []string{"config"},
		SecretNamePrefixes:         []string{"token"},
		OptionalSecretNamePrefixes: []string{"serving-cert"},
		ResourceDir:                filepath.Join(n.dir, "resources"),
		PodManifestDir:             filepath.Dir(n.manifest()),
	}, n.attempt)
}

func (n node) expectRevision(want string) {
	n.Helper()
	pod := manifests.Read(n.manifest())
	if pod == nil || pod.Labels["revision"] != want {
		n.Fatalf("the manifest should have revision %s, but is %v", want, pod)
	}
}

func TestLayoutAndText(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 2))

	pod := manifests.Read(n.manifest())
	mountsRevision := strings.HasSuffix(pod.Spec.Volumes[0].HostPath.Path, "/kube-scheduler-pod-2")
	keepsText := strings.Contains(strings.Join(pod.Spec.Containers[0].Args, " "), typed)
	if !mountsRevision || !keepsText {
		t.Errorf("the manifest is %v", pod)
	}

	for path, want := range map[string]string{"configmaps/config/config.yaml": typed, "secrets/token/token": "secret"} {
		path = filepath.Join(n.dir, "resources/kube-scheduler-pod-2", path)
		content, err := os.ReadFile(path)
		n.must(err)
		info, _ := os.Stat(path)
		if string(content) != want || info.Mode() != 0o600 {
			t.Errorf("%s holds %q with mode %v", path, content, info.Mode())
		}
	}
}

func TestALateInstallerLeavesANewerRevision(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 3))
	err := n.install(t.Context(), 2)
	if err == nil || !strings.Contains(err.Error(), "newer revision 3") {
		t.Errorf("got %v", err)
	}
	n.expectRevision("3")

	n.must(os.Remove(n.manifest()))
	if n.install(t.Context(), 2) == nil {
		t.Error("it goes ahead while the newer manifest is moved away")
	}
}

func TestRacingInstallersOnlyEverMoveForward(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 1))

	var installers sync.WaitGroup
	for _, revision := range []int{5, 9, 2, 8, 3, 7, 4, 6} {
		installers.Go(func() {
			err := n.install(t.Context(), revision)
			if err != nil && !strings.Contains(err.Error(), "newer revision") {
				t.Error(err)
			}
		})
	}

	done := make(chan struct{})
	go func() {
		installers.Wait()
		close(done)
	}()

	seen := "1"
	for racing := true; racing; {
		select {
		case <-done:
			racing = false
		default:
		}

		pod := manifests.Read(n.manifest())
		if pod == nil || pod.Labels["revision"] < seen {
			t.Errorf("after revision %s the manifest is %v", seen, pod)
			<-done
			return
		}
		seen = pod.Labels["revision"]
	}
	n.expectRevision("9")
}

func TestOnlyANewAttemptRestartsThePod(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 1))
	first := manifests.Read(n.manifest()).UID

	n.must(n.install(t.Context(), 1))
	if manifests.Read(n.manifest()).UID != first {
		t.Error("an installer that runs twice restarts the pod")
	}

	n.attempt++
	n.must(n.install(t.Context(), 1))
	if manifests.Read(n.manifest()).UID == first {
		t.Error("a rejected pod is offered again unchanged")
	}
}

func TestAFailedInstallLeavesTheManifest(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 1))
	n.must(os.WriteFile(filepath.Join(n.dir, "resources/kube-scheduler-pod-2"), nil, 0o600))
	n.must(n.client.CoreV1().Secrets(openshift.OperandNamespace).Delete(t.Context(), "token-3", metav1.DeleteOptions{}))
	for revision, cause := range map[int]string{2: "not a directory", 3: "token-3"} {
		err := n.install(t.Context(), revision)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("revision %d gives %v", revision, err)
		}
	}

	lock := flock.New(filepath.Join(n.dir, "resources/.kube-scheduler-pod.lock"))
	n.must(lock.Lock())
	defer lock.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if n.install(ctx, 4) == nil {
		t.Error("it does not wait for the lock")
	}
	n.expectRevision("1")
}

func TestRevisionsMayGoBackAfterAnEtcdRestore(t *testing.T) {
	n := newNode(t)
	n.must(n.install(t.Context(), 9))

	configMaps := n.client.CoreV1().ConfigMaps(openshift.OperandNamespace)
	n.must(configMaps.Delete(t.Context(), "kube-scheduler-pod-9", metav1.DeleteOptions{}))
	copied := filepath.Join(n.dir, "resources/kube-scheduler-pod-9/kube-scheduler-pod.yaml")
	for _, path := range []string{n.manifest(), copied} {
		n.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}

	n.must(n.install(t.Context(), 4))
	n.expectRevision("4")
}

func TestEveryEditIsNoticedAndTheNextAttemptUndoesIt(t *testing.T) {
	n := newNode(t)
	dir := filepath.Join(n.dir, "resources/kube-scheduler-pod-2")
	changed := func() []string { return report.ChangedFiles(n.manifest(), dir) }
	replaceInManifest := func(old, edited string) {
		text, err := os.ReadFile(n.manifest())
		n.must(err)
		n.must(os.WriteFile(n.manifest(), bytes.Replace(text, []byte(old), []byte(edited), 1), 0o600))
	}

	n.must(n.install(t.Context(), 2))
	replaceInManifest(`nudge":"0"`, `nudge":"12"`)
	if changed() != nil {
		t.Fatalf("a nudge reads as a change of %v", changed())
	}

	for _, test := range []struct {
		file string
		edit func()
	}{
		{n.manifest(), func() { replaceInManifest(`"--v=2"`, `"--leader-elect=false"`) }},
		{n.manifest(), func() { replaceInManifest(`"revision":"2"`, `"revision":"99"`) }},
		{"secrets/token/token", func() { n.must(os.Remove(filepath.Join(dir, "secrets/token/token"))) }},
		{report.ReceiptFile, func() { n.must(os.RemoveAll(dir)) }},
	} {
		before := manifests.Read(n.manifest()).UID
		test.edit()
		if !slices.Equal(changed(), []string{test.file}) {
			t.Errorf("an edit of %s reads as %v", test.file, changed())
		}

		n.attempt++
		n.must(n.install(t.Context(), 2))
		if changed() != nil || manifests.Read(n.manifest()).UID == before {
			t.Errorf("after an edit of %s, the repair leaves %v or the old pod", test.file, changed())
		}
	}
}

func TestTheAgentOfAnEarlierReleasesRevisionCanReadTheManifests(t *testing.T) {
	n := newNode(t)
	configMaps := n.client.CoreV1().ConfigMaps(openshift.OperandNamespace)
	stored, err := configMaps.Get(t.Context(), bundle.Revisioned(bundle.PodConfigMap, 2), metav1.GetOptions{})
	n.must(err)
	earlier := &corev1.Pod{}
	n.must(yaml.Unmarshal([]byte(stored.Data["pod.yaml"]), earlier))
	agentOf := func(pod *corev1.Pod) *corev1.Container {
		isAgent := func(c corev1.Container) bool { return c.Name == bundle.AgentContainer }
		return &pod.Spec.Containers[slices.IndexFunc(pod.Spec.Containers, isAgent)]
	}
	isOfManifests := func(volume corev1.Volume) bool { return volume.Name == "manifests" }
	earlier.Spec.Volumes = slices.DeleteFunc(earlier.Spec.Volumes, isOfManifests)
	agentOf(earlier).VolumeMounts = nil
	text, err := yaml.Marshal(earlier)
	n.must(err)
	stored.Data["pod.yaml"] = string(text)
	_, err = configMaps.Update(t.Context(), stored, metav1.UpdateOptions{})
	n.must(err)

	n.must(n.install(t.Context(), 2))
	pod := manifests.Read(n.manifest())
	want := corev1.VolumeMount{Name: "manifests", MountPath: filepath.Dir(n.manifest()), ReadOnly: true}
	if !slices.Contains(agentOf(pod).VolumeMounts, want) || !slices.ContainsFunc(pod.Spec.Volumes, isOfManifests) {
		t.Errorf("the manifest is %v", pod)
	}
}
