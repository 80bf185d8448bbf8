package staticpods

import (
	"context"
	"errors"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/revisioncontroller"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/resourcesync"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

// newRevision makes revisions only of a whole, approved Bundle with sound certificates.
// library-go copies objects one at a time from caches, so both the sources and the copies are verified.
func newRevision(cluster *watch.Cluster) factory.Controller {
	sourcesAreWhole := func(ctx context.Context) (bool, error) {
		if resourcesync.CAOutdated(cluster) {
			return false, nil
		}
		if behind, err := secretCacheIsBehind(ctx, cluster); behind || err != nil {
			return false, err
		}
		return isWhole(ctx, cluster, 0, cluster.ConfigMaps().ConfigMaps(openshift.OperandNamespace), cluster.Secrets().Secrets(openshift.OperandNamespace))
	}
	copiesAreWhole := func(ctx context.Context, revision int32) (bool, error) {
		core := cluster.Kube.CoreV1()
		return isWhole(ctx, cluster, revision, core.ConfigMaps(openshift.OperandNamespace), core.Secrets(openshift.OperandNamespace))
	}
	revisions := revisioncontroller.NewRevisionController(openshift.Operand, openshift.OperandNamespace, revisionConfigMaps, revisionSecrets,
		cluster.Operand, cluster.Operator, cluster.ConfigMaps(), cluster.Secrets(), cluster.Recorder, sourcesAreWhole, copiesAreWhole)
	// The conditions above read more caches than library-go waits for.
	return factory.New().WithInformers(cluster.RolloutInformers()...).
		WithSync(revisions.Sync).WithSyncDegradedOnError(cluster.Operator).ToController(revisions.Name(), cluster.Recorder)
}

type getter[T any] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (*T, error)
}

// isWhole checks one revision's objects, or the sources for revision 0.
func isWhole(ctx context.Context, cluster *watch.Cluster, revision int32, configMaps getter[corev1.ConfigMap], secrets getter[corev1.Secret]) (bool, error) {
	name := func(source string) string {
		if revision == 0 {
			return source
		}
		return openshift.Revisioned(source, revision)
	}
	rendered, bundleErr := bundle.ReadBundle(revision, func(name string) (*corev1.ConfigMap, error) {
		return configMaps.Get(ctx, name, metav1.GetOptions{})
	})
	ca, caErr := configMaps.Get(ctx, name(openshift.CAConfigMap), metav1.GetOptions{})
	token, tokenErr := secrets.Get(ctx, name(openshift.RecoveryTokenSecret), metav1.GetOptions{})
	servingCert, servingErr := secrets.Get(ctx, name(openshift.ServingCertSecret), metav1.GetOptions{})
	for _, err := range []error{bundleErr, caErr, tokenErr, servingErr} {
		if err != nil && !apierrors.IsNotFound(err) {
			return false, err
		}
	}
	approved := cluster.State().ApprovedBundle()
	if approved == nil || errors.Join(bundleErr, caErr, tokenErr) != nil || credentials.CABundle(ca) != nil || credentials.Token(token) != nil {
		return false, nil //nolint:nilerr // A missing object makes a revision incomplete; it is not a failure.
	}
	canServe := servingErr == nil && credentials.KeyPair(servingCert) == nil
	if !canServe && rendered.UsesServingCert() {
		return false, nil
	}
	return rendered.Equal(approved.WithServingCert(canServe)), nil
}

// secretCacheIsBehind keeps library-go from repeating a revision whose secrets it has not yet seen.
func secretCacheIsBehind(ctx context.Context, cluster *watch.Cluster) (bool, error) {
	nodes, err := cluster.Observe()
	if err != nil || nodes.Latest == 0 {
		return false, err
	}
	for _, secret := range revisionSecrets {
		name := openshift.Revisioned(secret.Name, nodes.Latest)
		if cluster.Secret(openshift.OperandNamespace, secret.Name) == nil || cluster.Secret(openshift.OperandNamespace, name) != nil {
			continue
		}
		if _, err := cluster.Kube.CoreV1().Secrets(openshift.OperandNamespace).Get(ctx, name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return true, err
		}
	}
	return false, nil
}
