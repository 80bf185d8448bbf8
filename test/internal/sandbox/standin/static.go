package standin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

// manifests holds what each file of the manifests' folder said when it was last read.
type manifests map[string]manifest

type manifest struct {
	text []byte
	pod  *corev1.Pod
}

// read returns the static pods. Like a kubelet, it passes over hidden files and those that hold no pod.
func (m *manifests) read(node string) (pods []*corev1.Pod) {
	paths, _ := filepath.Glob(manifestDir + "/[^.]*") // The pattern is well formed.
	current := manifests{}
	for _, path := range paths {
		text, _ := os.ReadFile(path) // A file that has just gone holds no pod.
		known := (*m)[path]
		if !bytes.Equal(known.text, text) {
			known = manifest{text, staticPod(text, node)}
		}
		current[path] = known
		if known.pod != nil {
			pods = append(pods, known.pod)
		}
	}
	*m = current
	return pods
}

// staticPod gives the pod a UID. As for a kubelet, any change makes a new pod of a manifest that sets no UID,
// and new annotations restart nothing in one that does.
func staticPod(text []byte, node string) *corev1.Pod {
	pod := &corev1.Pod{}
	if yaml.Unmarshal(text, pod) != nil || len(pod.Spec.Containers) == 0 {
		return nil
	}
	identity, _ := json.Marshal(pod) // It was read from YAML.
	if pod.UID != "" {
		identity, _ = json.Marshal(pod.Spec)
		identity = append(identity, pod.UID...)
	}
	pod.UID = types.UID(fmt.Sprintf("%.16x", sha256.Sum256(identity)))
	pod.Name += "-" + node
	pod.Spec.NodeName = node
	return pod
}

func isMirror(pod *corev1.Pod) bool {
	return metav1.HasAnnotation(pod.ObjectMeta, corev1.MirrorPodAnnotationKey)
}

// uidOnNode is the UID that a pod's worker goes by. A mirror pod has that of its static pod in an annotation.
func uidOnNode(pod *corev1.Pod) types.UID {
	if isMirror(pod) {
		return types.UID(pod.Annotations[corev1.MirrorPodAnnotationKey])
	}
	return pod.UID
}

// ensureMirror creates the mirror pod of a static pod that has a worker.
func (k *kubelet) ensureMirror(ctx context.Context, static *corev1.Pod) error {
	mirror, _ := k.pods.Pods(static.Namespace).Get(static.Name) // A lister's only error is NotFound.
	if mirror != nil || k.workers.of(static) == nil {
		return nil
	}
	owner, err := k.client.CoreV1().Nodes().Get(ctx, k.name, metav1.GetOptions{})
	if err != nil {
		return err
	}

	mirror = &corev1.Pod{Spec: static.Spec, ObjectMeta: metav1.ObjectMeta{
		Name:        static.Name,
		Labels:      maps.Clone(static.Labels),
		Annotations: labels.Merge(static.Annotations, labels.Set{corev1.MirrorPodAnnotationKey: string(static.UID)}),
		OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "v1", Kind: "Node", Name: owner.Name, UID: owner.UID, Controller: new(true)},
		},
	}}
	_, err = k.client.CoreV1().Pods(static.Namespace).Create(ctx, mirror, metav1.CreateOptions{})
	return err
}
