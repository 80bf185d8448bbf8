// Package configmap writes the config maps in which the operator reports.
package configmap

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Write replaces the data of a config map that the caller watches, and keeps its annotations.
// cached is nil if it does not exist. Nothing is written if nothing changes.
func Write(
	ctx context.Context, client corev1client.ConfigMapInterface, name string, cached *corev1.ConfigMap,
	data map[string]string,
) (err error) {
	switch {
	case cached == nil:
		created := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}
		_, err = client.Create(ctx, created, metav1.CreateOptions{})
	case !maps.Equal(cached.Data, data):
		updated := &corev1.ConfigMap{ObjectMeta: cached.ObjectMeta, Data: data}
		_, err = client.Update(ctx, updated, metav1.UpdateOptions{})
	}

	if apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil // The cache was stale. The caller's watch will deliver the newer object and trigger another Sync.
	}
	return err
}
