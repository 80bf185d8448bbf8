package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// baseCopy names the file in Overlay.Dir that is an exact copy of the last manifest without an overlay.
const baseCopy = "base.yaml"

// Overlay applies one revision to the scheduler's manifest, or removes it.
// Another tool, such as kubeadm, may replace that manifest at any moment.
type Overlay struct {
	rollout.Install
	Client kubernetes.Interface
	Layout *distribution.Layout
	// Manifest is the path of the scheduler's manifest, and Dir holds the revisions' folders.
	Manifest, Dir string
	// FormerDir is Dir for an overlay of the older format. It is emptied once the manifest does not refer to it.
	FormerDir string
}

// manifestFile is the scheduler's manifest as it was read.
type manifestFile struct {
	text      []byte
	pod, base *corev1.Pod
	// marker is nil if there is no overlay.
	marker *overlay.Marker
}

// Run installs the revision or removes the overlay. It never creates a manifest, or replaces one that it has not read.
func (o Overlay) Run(ctx context.Context) error {
	files, content, err := o.fetch(ctx)
	if err != nil {
		return err
	}

	if err := o.withLock(ctx, func() error { return o.write(files, content) }); err != nil {
		return fmt.Errorf("cannot install revision %d on %s: %w", o.Revision, o.Node, err)
	}
	klog.InfoS("Installed revision", "revision", o.Revision, "overlay", !files.HasNoSettings())
	return nil
}

// HoldBack turns on leader election in a manifest without the settings, so that its scheduler waits for the lease.
// It does nothing if the manifest already has an overlay.
func (o Overlay) HoldBack(ctx context.Context) error {
	return o.withLock(ctx, func() error {
		found, err := o.read()
		if err != nil || found.marker != nil {
			return err
		}
		if err := o.keepBaseCopy(found); err != nil {
			return err
		}
		return o.replace(found, overlay.WithLeaderElection(found.base))
	})
}

// withLock calls do while it holds the file lock that all installers on the node share.
func (o Overlay) withLock(ctx context.Context, do func() error) error {
	if err := makeDirs(o.Dir); err != nil {
		return err
	}
	return locked(ctx, flock.New(filepath.Join(o.Dir, ".lock")), do)
}

func (o Overlay) write(files bundle.Bundle, content map[string]map[string][]byte) error {
	found, err := o.read()
	if err != nil {
		return err
	}
	if found.marker != nil && found.marker.Revision > o.Revision {
		return fmt.Errorf("the newer revision %d is already installed", found.marker.Revision)
	}
	if err := o.keepBaseCopy(found); err != nil {
		return err
	}

	if files.HasNoSettings() {
		err = o.removeOverlay(found)
	} else {
		err = o.applyOverlay(found, files, content)
	}
	if err != nil {
		return err
	}
	return emptyDir(o.FormerDir)
}

func (o Overlay) read() (manifestFile, error) {
	text, err := os.ReadFile(o.Manifest)
	if errors.Is(err, os.ErrNotExist) {
		return manifestFile{}, fmt.Errorf("%s does not exist; `kubeadm init phase control-plane scheduler` writes it",
			o.Manifest)
	} else if err != nil {
		return manifestFile{}, err
	}

	pod := &corev1.Pod{}
	if err := yaml.Unmarshal(text, pod); err != nil {
		return manifestFile{}, fmt.Errorf("%s is not a pod: %w", o.Manifest, err)
	}
	base := overlay.BaseOf(o.Layout, pod)
	if base == nil {
		return manifestFile{}, fmt.Errorf("%s does not start the scheduler as kubeadm does", o.Manifest)
	}
	if others := manifests.Duplicates(o.Manifest, pod); others != nil {
		return manifestFile{}, fmt.Errorf("the kubelet also reads %s as the scheduler's manifest; move it out of %s",
			strings.Join(others, ", "), filepath.Dir(o.Manifest))
	}
	return manifestFile{text: text, pod: pod, base: base, marker: overlay.MarkerOf(pod)}, nil
}

func (o Overlay) keepBaseCopy(found manifestFile) error {
	text := found.text
	if found.marker != nil {
		former, err := os.ReadFile(filepath.Join(o.FormerDir, baseCopy))
		if err != nil {
			return nil //nolint:nilerr // The copy is in its place already, or is lost, which costs only its comments.
		}
		text = former
	}
	return replaceFile(filepath.Join(o.Dir, baseCopy), text)
}

func (o Overlay) applyOverlay(found manifestFile, files bundle.Bundle, content map[string]map[string][]byte) error {
	if o.Base != rollout.AnyBase && overlay.BaseDigest(found.base) != o.Base {
		return fmt.Errorf("its manifest, whose image is %s, is not the one that was rehearsed on; "+
			"if that lasts, see that the node's agent runs", overlay.ProgramOf(found.base).Image)
	}
	if err := o.writeFiles(content, found.marker); err != nil {
		return err
	}
	install := overlay.Install{Revision: o.Revision, Attempt: o.Attempt, Dir: o.revisionDir(o.Revision)}
	return o.replace(found, overlay.Apply(found.base, files, install))
}

func (o Overlay) replace(found manifestFile, pod *corev1.Pod) error {
	if equality.Semantic.DeepEqual(found.pod, pod) {
		return nil // This attempt is already installed, and its pod must not be restarted.
	}
	text, err := overlay.Rewrite(found.text, found.pod, pod)
	if err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", o.Manifest, err)
	}
	return swapFile(o.Manifest, found.text, text)
}

// removeOverlay restores the manifest without the overlay. It writes baseCopy, which has the original comments and
// layout, only if that describes the same pod as the manifest does once the overlay is removed.
func (o Overlay) removeOverlay(found manifestFile) error {
	copyPath := filepath.Join(o.Dir, baseCopy)
	if !equality.Semantic.DeepEqual(found.pod, found.base) {
		plain, err := overlay.Rewrite(found.text, found.pod, found.base)
		if err != nil {
			return fmt.Errorf("cannot rewrite %s: %w", o.Manifest, err)
		}
		if copied, _ := os.ReadFile(copyPath); isSameManifest(copied, plain) {
			plain = copied
		}
		if err := swapFile(o.Manifest, found.text, plain); err != nil {
			return err
		}
	}

	if o.Removes {
		return nil // Keep the revisions' files: a failed kubeadm upgrade restores a manifest that needs them.
	}
	return errors.Join(o.prune(func(int32) bool { return false }), os.RemoveAll(copyPath))
}

// isSameManifest reports whether two manifests describe the same pod. It ignores comments and layout, and also
// creationTimestamp and status, which some tools write empty and others leave out.
func isSameManifest(a, b []byte) bool {
	content := func(manifest []byte) []byte {
		whole, _ := yaml.YAMLToJSON(manifest) // Invalid YAML gives nil, which is equal to no manifest.
		trimmed, _ := jsonpatch.MergePatch(whole, []byte(`{"metadata":{"creationTimestamp":null},"status":null}`))
		return trimmed
	}
	first := content(a)
	second := content(b)
	return first != nil && second != nil && jsonpatch.Equal(first, second)
}

// emptyDir removes everything in a folder, if it exists. The folder itself stays, since it is a mount point.
func emptyDir(dir string) (err error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}
