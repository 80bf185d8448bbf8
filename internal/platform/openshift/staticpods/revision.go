package staticpods

import (
	"context"
	"errors"
	"strings"

	"github.com/openshift/library-go/pkg/operator/revisioncontroller"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/resourcesync"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

// Revisions tells library-go's revision controller when a revision is a whole, approved Bundle with sound certificates.
// That controller copies objects one at a time from caches, so both the sources and the copies are verified.
type Revisions struct {
	View *view.View
	// ConfigMaps and Secrets read from the API server.
	ConfigMaps corev1client.ConfigMapInterface
	Secrets    corev1client.SecretInterface
}

// Resources lists what a revision is made of.
func (Revisions) Resources() (configMaps, secrets []revisioncontroller.RevisionResource) {
	return revisionConfigMaps, revisionSecrets
}

// SourcesAreValid reports whether the objects that a revision is copied from hold the approved Bundle and valid
// certificates. library-go starts a new revision only if they do.
func (r Revisions) SourcesAreValid(ctx context.Context) (bool, error) {
	if resourcesync.CAOutdated(r.View) {
		return false, nil
	}
	isBehind, err := r.secretCacheIsBehind(ctx)
	if isBehind || err != nil {
		return false, err
	}
	const namespace = openshift.OperandNamespace
	return r.isWhole(r.View.ConfigMaps.ConfigMaps(namespace).Get, r.View.Secrets.Secrets(namespace).Get)
}

// CopiesAreValid makes the same check on a revision's own objects, before library-go makes it the latest revision.
func (r Revisions) CopiesAreValid(ctx context.Context, revision int32) (bool, error) {
	return r.isWhole(
		func(name string) (*corev1.ConfigMap, error) {
			return r.ConfigMaps.Get(ctx, bundle.Revisioned(name, revision), metav1.GetOptions{})
		},
		func(name string) (*corev1.Secret, error) {
			return r.Secrets.Get(ctx, bundle.Revisioned(name, revision), metav1.GetOptions{})
		})
}

type getter[T any] func(name string) (*T, error)

func (r Revisions) isWhole(configMap getter[corev1.ConfigMap], secret getter[corev1.Secret]) (bool, error) {
	files, filesErr := bundle.ReadBundle(0, configMap)
	ca, caErr := configMap(openshift.CAConfigMap)
	token, tokenErr := secret(openshift.RecoveryTokenSecret)
	servingCert, servingErr := secret(openshift.ServingCertSecret)
	for _, err := range []error{filesErr, caErr, tokenErr, servingErr} {
		if ignoreNotFound(err) != nil {
			return false, err
		}
	}

	approved := r.View.State().ApprovedBundle()
	isComplete := approved != nil && errors.Join(filesErr, caErr, tokenErr) == nil
	isSound := isComplete && errors.Join(credentials.CABundle(ca), credentials.Token(token)) == nil
	canServe := servingErr == nil && credentials.KeyPair(servingCert) == nil
	lacksServingCert := !canServe && strings.Contains(files.PodText(), openshift.ServingCertDir)
	return isSound && !lacksServingCert && files.Equal(withServingCert(approved, canServe)), nil
}

// secretCacheIsBehind reports whether the latest revision has a secret that is not in the cache yet. library-go would
// take that secret for missing, and create an identical revision.
func (r Revisions) secretCacheIsBehind(ctx context.Context) (bool, error) {
	_, status, _, err := r.View.Object.GetStaticPodOperatorState()
	if err != nil || status.LatestAvailableRevision == 0 {
		return false, err
	}

	for _, secret := range revisionSecrets {
		name := bundle.Revisioned(secret.Name, status.LatestAvailableRevision)
		hasSource := r.View.Secret(openshift.OperandNamespace, secret.Name) != nil
		hasCopy := r.View.Secret(openshift.OperandNamespace, name) != nil
		if hasCopy || !hasSource {
			continue
		}
		_, err := r.Secrets.Get(ctx, name, metav1.GetOptions{})
		if !apierrors.IsNotFound(err) {
			return true, err
		}
	}
	return false, nil
}
