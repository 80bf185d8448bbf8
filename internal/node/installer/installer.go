// Package installer puts one revision on a node, in library-go's layout or as an overlay.
//
// Installers on a node are ordered by a file lock and by the revisions that they find on disk,
// and the manifest is only ever replaced by a rename, so the node always has one.
package installer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"
	"github.com/openshift/library-go/pkg/operator/staticpod/installerpod"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

type installation struct {
	*installerpod.InstallOptions
	revision int32
	attempt  int
	lock     *flock.Flock
}

// Install puts a revision on this node in library-go's layout. It takes library-go's options, to keep the same flags.
// Each attempt gives the pod a new UID. A repair therefore restarts the scheduler, and a kubelet that has rejected one
// pod, whose UID it never tries again, gets another.
func Install(ctx context.Context, options *installerpod.InstallOptions, attempt int) error {
	revision, err := strconv.ParseInt(options.Revision, 10, 32)
	if err != nil || revision < 1 {
		return fmt.Errorf("--revision must be a number above 0, but is %q", options.Revision)
	}
	if options.ResourceDir == "" || options.PodManifestDir == "" {
		return fmt.Errorf("--resource-dir and --pod-manifest-dir are required")
	}

	lockFile := options.StaticPodManifestsLockFile
	if lockFile == "" {
		lockFile = filepath.Join(options.ResourceDir, "."+options.PodConfigMapNamePrefix+".lock")
	}
	in := &installation{InstallOptions: options, revision: int32(revision), attempt: attempt, lock: flock.New(lockFile)}

	content, err := in.fetch(ctx)
	if err != nil {
		return err
	}
	pod, err := in.manifest(content.pod)
	if err != nil {
		return err
	}

	if err := makeDirs(options.ResourceDir, options.PodManifestDir); err != nil {
		return err
	}
	replaced := false
	err = locked(ctx, in.lock, func() (err error) {
		replaced, err = in.write(ctx, content, pod)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot install revision %d on %s: %w", revision, in.NodeName, err)
	}

	klog.InfoS("Installed revision", "revision", revision)
	if replaced {
		in.nudge(ctx, pod)
	}
	return nil
}

func (in *installation) manifestPath() string {
	return filepath.Join(in.PodManifestDir, in.PodConfigMapNamePrefix+".yaml")
}

// write puts every file in place before the manifest that needs them. It reports whether it replaced an earlier pod.
func (in *installation) write(ctx context.Context, content *content, pod *corev1.Pod) (replaced bool, err error) {
	if err := in.checkNotSuperseded(ctx, content.pod); err != nil {
		return false, err
	}

	revisionDir := in.revisionDir(in.revision)
	keys, err := binderKeys(revisionDir, content.dirs[filepath.Join(revisionDir, bundle.ConfigSubdir)])
	if err != nil {
		return false, err
	}
	if keys != nil {
		content.dirs[filepath.Join(revisionDir, binderconfig.KeysSubdir)] = keys
	}
	for dir, files := range content.dirs {
		if err := replaceDir(dir, files); err != nil {
			return false, err
		}
	}

	current := manifests.Read(in.manifestPath())
	if current != nil && current.UID == pod.UID {
		return false, nil // This attempt is already installed, and its pod must not be restarted.
	}
	hasSameName := current != nil && current.Name == pod.Name
	replaced = hasSameName && current.Namespace == pod.Namespace
	if replaced {
		dropPortWaiter(pod)
	}

	if err := in.writeReceipt(content, pod); err != nil {
		return false, err
	}
	if err := writePod(filepath.Join(revisionDir, filepath.Base(in.manifestPath())), pod); err != nil {
		return false, err
	}
	return replaced, writePod(in.manifestPath(), pod)
}

// mirrored reports whether the kubelet has created the mirror pod of this revision and attempt.
func (in *installation) mirrored(ctx context.Context, pod *corev1.Pod) bool {
	mirror, err := in.KubeClient.CoreV1().Pods(pod.Namespace).Get(ctx, pod.Name+"-"+in.NodeName, metav1.GetOptions{})
	if err != nil {
		return false
	}
	revision, attempt := bundle.InstallOf(mirror)
	return revision == in.revision && attempt == in.attempt
}

func (in *installation) nudge(ctx context.Context, pod *corev1.Pod) {
	isMirrored := func(ctx context.Context) bool { return in.mirrored(ctx, pod) }
	nudge(ctx, isMirrored, func(count int) error {
		return locked(ctx, in.lock, func() error {
			current := manifests.Read(in.manifestPath())
			if current == nil || current.UID != pod.UID {
				return os.ErrNotExist
			}

			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, report.NudgeAnnotation, strconv.Itoa(count))
			return writePod(in.manifestPath(), pod)
		})
	})
}
