package pipeline

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// ArchiveLabel marks the Archive's Secrets.
// Its value is the Secret's name, so that a renamed copy does not count as one.
const ArchiveLabel = settingsv1.Group + "/archive"

// maxChanges keeps the history within the State's config map.
const maxChanges = 30

// Archive keeps what must not be in a config map: the files of each Bundle, and the Records of the history.
// Each is an immutable Secret that is named after its content.
type Archive struct {
	Secrets corelisters.SecretNamespaceLister
	// ConfigMaps holds the revisions.
	ConfigMaps corelisters.ConfigMapNamespaceLister
	Client     corev1client.SecretInterface

	// last caches the Record of the last Proposal, so that events do not build it again.
	last struct {
		inputs bundle.Inputs
		object *settingsobject.Stored
		record history.Record
		name   string
	}
}

// KeepFiles stores an immutable copy of a rendered Proposal's Secret, since the original can change at any time.
func (a *Archive) KeepFiles(ctx context.Context, proposal *gate.Proposal) error {
	name := proposal.Bundle.FilesCopy()
	if name == "" || a.has(name) {
		return nil
	}
	return a.create(ctx, name, proposal.Secret.Data)
}

// KeepRecord stores the Record of a rendered Proposal, and sets its Origin. The Origin is set even after an error.
func (a *Archive) KeepRecord(ctx context.Context, state *rollout.State, proposal *gate.Proposal) error {
	record, name := a.describe(proposal)
	proposal.Origin = rollout.Origin{Record: name}

	earlier, err := a.Secrets.Get(state.LastEntry().Record)
	if err == nil && !state.Approved.Is(proposal.Bundle.Hash()) {
		author := history.Author(history.Writes(proposal.SettingsObjects), state.SeenWrites)
		proposal.Origin = originSince(earlier, record, author)
	}

	if a.has(name) {
		return nil
	}
	data, err := record.Encode()
	if err != nil {
		return err
	}
	return a.create(ctx, name, data)
}

func originSince(earlier *corev1.Secret, record history.Record, author string) rollout.Origin {
	origin := rollout.Origin{Record: record.Name()}
	before, err := history.Decode(earlier.Data)
	if err != nil {
		return origin
	}

	changes := record.ChangesSince(before)
	origin.Changes = changes[:min(len(changes), maxChanges)]
	hasNoAuthor := len(changes) == 0 || slices.Equal(changes.Fields(), []string{"release"})
	if !hasNoAuthor {
		origin.Author = author
	}
	return origin
}

func (a *Archive) describe(proposal *gate.Proposal) (history.Record, string) {
	last := &a.last
	if last.object != proposal.Object || !reflect.DeepEqual(last.inputs, proposal.Inputs) {
		last.inputs = proposal.Inputs
		last.object = proposal.Object
		last.record = history.NewRecord(proposal.Inputs, proposal.Object, proposal.Bundle)
		last.name = last.record.Name()
	}
	return last.record, last.name
}

// Files returns a Bundle's secret files, or nil.
func (a *Archive) Files(files bundle.Bundle) map[string][]byte {
	secret, err := a.Secrets.Get(files.FilesCopy())
	if err != nil {
		return nil
	}
	return secret.Data
}

func (a *Archive) has(name string) bool {
	_, err := a.Secrets.Get(name)
	return err == nil
}

func (a *Archive) create(ctx context.Context, name string, data map[string][]byte) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{ArchiveLabel: name}},
		Immutable:  new(true),
		Data:       data,
	}

	_, err := a.Client.Create(ctx, secret, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("the secret %s cannot be created: %w", name, err)
	}
	return nil
}

// CleanUp deletes what neither a stored State nor a revision needs, and never the administrator's own Secret.
func (a *Archive) CleanUp(ctx context.Context, state *rollout.State, filesSecret string) error {
	needed := sets.New(state.Decision.Files, filesSecret)
	for _, approval := range state.Kept() {
		needed.Insert(approval.Record, approval.Bundle.FilesCopy())
	}
	for _, entry := range state.History {
		needed.Insert(entry.Record)
	}

	// A lister's List cannot fail.
	configMaps, _ := a.ConfigMaps.List(labels.Everything())
	secrets, _ := a.Secrets.List(labels.Everything())
	for _, configMap := range configMaps {
		needed.Insert(configMap.Data[bundle.FilesKey])
	}

	var errs []error
	for _, secret := range secrets {
		if needed.Has(secret.Name) || secret.Labels[ArchiveLabel] != secret.Name {
			continue
		}

		// The cache may still show a Secret that has since been deleted and created again.
		err := a.Client.Delete(ctx, secret.Name, *metav1.NewPreconditionDeleteOptions(string(secret.UID)))
		if !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
