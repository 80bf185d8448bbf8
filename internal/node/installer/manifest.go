package installer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// manifest returns the static pod to install, with its placeholders filled in. In this operator's pod only labels and
// host paths are filled in, since the arguments hold users' text. In the stock operator's pod everything is.
func (in *installation) manifest(configMap *corev1.ConfigMap) (*corev1.Pod, error) {
	fill := strings.NewReplacer(
		"REVISION", in.Revision,
		"NODE_NAME", in.NodeName,
		"NODE_ENVVAR_NAME", strings.NewReplacer("-", "_", ".", "_").Replace(in.NodeName))
	text := configMap.Data[bundle.PodKey]
	isStock := configMap.Data[bundle.HashKey] == ""
	if isStock {
		text = fill.Replace(text)
	}

	pod := &corev1.Pod{}
	if err := yaml.Unmarshal([]byte(text), pod); err != nil {
		return nil, fmt.Errorf("%s in the config map %s is not a pod: %w", bundle.PodKey, configMap.Name, err)
	}
	if pod.Name == "" || len(pod.Spec.Containers) == 0 {
		return nil, fmt.Errorf("the config map %s has no pod with a name and containers in %s",
			configMap.Name, bundle.PodKey)
	}

	for key, value := range pod.Labels {
		pod.Labels[key] = fill.Replace(value)
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.HostPath != nil {
			volume.HostPath.Path = fill.Replace(volume.HostPath.Path)
		}
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, bundle.AttemptAnnotation, strconv.Itoa(in.attempt))
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, report.NudgeAnnotation, "0")

	// Without a UID the kubelet derives one from the file's content, so each nudge would create a new pod.
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s %s", in.NodeName, in.revision, in.attempt, configMap.UID, text))
	pod.UID = types.UID(fmt.Sprintf("%x", sum[:16]))
	if isStock {
		return pod, nil
	}
	return pod, in.assignAgent(pod)
}

// dropPortWaiter removes the init container that waits for the scheduler's port, which saves the time of its start.
// A pod that replaces one of the same name does not need it, since the kubelet stops the old pod first.
func dropPortWaiter(pod *corev1.Pod) {
	isWaiter := func(c corev1.Container) bool { return c.Name == bundle.PortWaiter }
	pod.Spec.InitContainers = slices.DeleteFunc(pod.Spec.InitContainers, isWaiter)
}

// checkNotSuperseded fails if a newer revision has been installed on this node.
func (in *installation) checkNotSuperseded(ctx context.Context, own *corev1.ConfigMap) error {
	// Also check the copies in the revisions' folders, since an administrator may have moved the manifest away.
	copies := filepath.Join(in.ResourceDir, in.PodConfigMapNamePrefix+"-*", filepath.Base(in.manifestPath()))
	paths, err := filepath.Glob(copies)
	if err != nil {
		return err
	}

	for _, path := range append(paths, in.manifestPath()) {
		pod := manifests.Read(path)
		info, err := os.Stat(path)
		if pod == nil || err != nil {
			continue
		}

		found, _ := bundle.InstallOf(pod)
		if found <= in.revision {
			continue
		}

		name := bundle.Revisioned(in.PodConfigMapNamePrefix, found)
		_, err = get(ctx, in.KubeClient.CoreV1().ConfigMaps(in.Namespace).Get, name)
		// Restoring etcd from a backup resets the revision numbers.
		// The higher revision is then older than this one, and its config map is gone from the cluster.
		wasRestored := own.CreationTimestamp.After(info.ModTime())
		// An installer always leaves a copy, so a revision that only the manifest has comes from a manual edit.
		mayBeTyped := path == in.manifestPath()
		isGone := apierrors.IsNotFound(err)
		hasExplanation := wasRestored || mayBeTyped
		isVoid := isGone && hasExplanation
		if !isVoid {
			return fmt.Errorf("the newer revision %d is already installed", found)
		}
	}
	return nil
}

func writePod(path string, pod *corev1.Pod) error {
	text, err := json.Marshal(pod)
	if err != nil {
		return err
	}
	return replaceFile(path, text)
}
