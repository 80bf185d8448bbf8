// Package manifests reads the folder of static pods as a kubelet does.
package manifests

import (
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// Read returns the pod in a manifest, or nil if the file is missing or is not a pod. The kubelet skips such a file too.
func Read(path string) *corev1.Pod {
	pod := &corev1.Pod{}
	text, err := os.ReadFile(path)
	if err != nil || yaml.Unmarshal(text, pod) != nil || len(pod.Spec.Containers) == 0 {
		return nil
	}
	return pod
}

// Files lists the files that the kubelet reads in a folder: any whose name does not begin with a dot.
func Files(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed counts as empty.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Duplicates lists the files beside a pod's manifest that describe a pod of the same name.
func Duplicates(path string, pod *corev1.Pod) (others []string) {
	for _, file := range Files(filepath.Dir(path)) {
		other := Read(file)
		if file != path && other != nil && other.Name == pod.Name && other.Namespace == pod.Namespace {
			others = append(others, file)
		}
	}
	return others
}
