package overlay

import (
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"
)

// Rewrite applies the difference between two pods to a manifest's text, as a strategic merge patch.
// That keeps the manifest's fields that are newer than the vendored Pod type.
func Rewrite(manifest []byte, from, to *corev1.Pod) ([]byte, error) {
	original, originalErr := yaml.YAMLToJSON(manifest)
	before, beforeErr := json.Marshal(from)
	after, afterErr := json.Marshal(to)
	if err := errors.Join(originalErr, beforeErr, afterErr); err != nil {
		return nil, err
	}

	patch, err := strategicpatch.CreateTwoWayMergePatch(before, after, corev1.Pod{})
	if err != nil {
		return nil, err
	}
	patched, err := strategicpatch.StrategicMergePatch(original, patch, corev1.Pod{})
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(patched)
}
