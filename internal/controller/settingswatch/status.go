package settingswatch

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// WriteStatus updates the status of the object that was read, if it differs. It fills in the conditions' times.
func (w *Watch) WriteStatus(ctx context.Context, read *settingsobject.Stored, status settingsv1.Status) error {
	conditions := slices.Clone(read.Status.Conditions)
	for _, condition := range status.Conditions {
		meta.SetStatusCondition(&conditions, condition)
	}
	status.Conditions = conditions
	if equality.Semantic.DeepEqual(read.Status, status) {
		return nil
	}

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&settingsv1.SchedulerSettings{
		TypeMeta:   metav1.TypeMeta{APIVersion: settingsv1.APIVersion, Kind: settingsv1.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: read.Name, ResourceVersion: read.ResourceVersion},
		Status:     status,
	})
	if err != nil {
		return err
	}

	api := w.client.Resource(settingsv1.Resource)
	_, err = api.UpdateStatus(ctx, &unstructured.Unstructured{Object: content}, metav1.UpdateOptions{})
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // The watch will deliver the newer object.
	}
	return err
}
