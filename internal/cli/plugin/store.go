package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// writer stores settings. It fails if someone else has changed an object since the settings were read.
type writer struct {
	client  *inspect.Client
	read    inspect.Settings
	manager string
}

func newWriter(ctx context.Context, client *inspect.Client, read inspect.Settings) writer {
	user := "unknown user"
	reviews := client.Kube.AuthenticationV1().SelfSubjectReviews()
	review, err := reviews.Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err == nil {
		user = review.Status.UserInfo.Username
	}
	return writer{client, read, history.ManagerFor(user)}
}

// settingsObjectOf returns the object that was read for a source, or nil if it did not exist.
func settingsObjectOf(read inspect.Settings, source string) *history.SettingsObject {
	for _, object := range read.SettingsObjects {
		if object.Source == source {
			return &object
		}
	}
	return nil
}

// dryRun has the API server validate every edit before any is made, since several objects cannot be written atomically.
func (w writer) dryRun(ctx context.Context, edits []settings.Edit) error {
	for _, edit := range edits {
		if err := w.write(ctx, edit, []string{metav1.DryRunAll}); err != nil {
			return err
		}
	}
	return nil
}

// store makes the edits, and returns the names of the objects that it created or updated.
func (w writer) store(ctx context.Context, edits []settings.Edit) (written []string, _ error) {
	for _, edit := range edits {
		err := w.write(ctx, edit, nil)
		if err != nil && written != nil {
			err = fmt.Errorf("%s is written, but the rest is not; run this again: %w",
				strings.Join(written, " and "), err)
		}
		if err != nil {
			return nil, err
		}

		if !edit.Deletes {
			written = append(written, edit.Source)
		}
	}
	return written, nil
}

func (w writer) write(ctx context.Context, edit settings.Edit, dryRun []string) error {
	api := w.client.Dynamic.Resource(edit.Resource).Namespace(edit.Wanted.GetNamespace())
	read := settingsObjectOf(w.read, edit.Source)
	changedMeanwhile := fmt.Errorf("someone else has just changed %s; look at it, and run this again", edit.Source)

	// Retry a conflict, since its cause may be only that the operator has updated the object's status.
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		existing, err := inspect.IgnoreNotFound(api.Get(ctx, edit.Wanted.GetName(), metav1.GetOptions{}))
		switch {
		case err != nil:
			return err
		case !edit.AddsData && hasChanged(read, existing):
			return changedMeanwhile
		case edit.Deletes && existing == nil:
			return nil
		case edit.Deletes:
			options := metav1.NewRVDeletionPrecondition(existing.GetResourceVersion())
			options.DryRun = dryRun
			return api.Delete(ctx, existing.GetName(), *options)
		case existing != nil:
			options := metav1.UpdateOptions{FieldManager: w.manager, DryRun: dryRun}
			_, err = api.Update(ctx, stamped(edit.ApplyTo(existing)), options)
			return err
		}

		options := metav1.CreateOptions{FieldManager: w.manager, DryRun: dryRun}
		_, err = api.Create(ctx, stamped(edit.Wanted.DeepCopy()), options)
		if apierrors.IsNotFound(err) && edit.Resource == settingsv1.Resource {
			return errors.New("this cluster does not know SchedulerSettings; " +
				"apply manifests/*_schedulersettings.yaml from the operator's release first")
		}
		return err
	})
}

// hasChanged reports whether an object has changed since it was read. A nil argument is an object that does not exist.
func hasChanged(read *history.SettingsObject, existing *unstructured.Unstructured) bool {
	if read == nil || existing == nil {
		return (read == nil) != (existing == nil)
	}
	return history.VersionOf(existing) != history.VersionOf(read)
}

func stamped(object *unstructured.Unstructured) *unstructured.Unstructured {
	stamp := labels.Set{history.AppliedAnnotation: time.Now().UTC().Format(time.RFC3339Nano)}
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), stamp))
	return object
}
