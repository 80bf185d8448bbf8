// Package resourcesync copies the API server's CA and the client certificate into the operand's namespace.
// A source that is missing or corrupt is not copied, so the last good copy stays.
package resourcesync

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/resourcesynccontroller"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

// New returns library-go's resource sync controller, set up to copy the CA and the client certificate.
func New(cluster *view.View, object v1helpers.OperatorClient, caches v1helpers.KubeInformersForNamespaces,
	client corev1client.CoreV1Interface, recorder events.Recorder,
) (factory.Controller, error) {
	controller := resourcesynccontroller.NewResourceSyncController(
		openshift.Operand, object, caches, client, client, recorder)
	type location = resourcesynccontroller.ResourceLocation
	return controller, errors.Join(
		controller.SyncConfigMapConditionally(
			location{Namespace: openshift.OperandNamespace, Name: openshift.CAConfigMap},
			location{Namespace: openshift.ManagedNamespace, Name: openshift.ServerCA},
			func() (bool, error) { return CAOutdated(cluster), nil }),
		controller.SyncSecretConditionally(
			location{Namespace: openshift.OperandNamespace, Name: openshift.ClientCertSecret},
			location{Namespace: openshift.ManagedNamespace, Name: openshift.ClientCertSecret},
			func() (bool, error) {
				source := cluster.Secret(openshift.ManagedNamespace, openshift.ClientCertSecret)
				return credentials.ClientCert(source, time.Now()) == nil, nil
			}))
}

// CAOutdated reports whether the copy of the CA is about to be rewritten.
func CAOutdated(cluster *view.View) bool {
	source := cluster.ConfigMap(openshift.ManagedNamespace, openshift.ServerCA)
	copied := cluster.ConfigMap(openshift.OperandNamespace, openshift.CAConfigMap)
	if credentials.CABundle(source) != nil {
		return false
	}
	if copied == nil {
		return true
	}
	want := source.Data[distribution.CAKey]
	have := copied.Data[distribution.CAKey]
	// The stock operator's copy also has the ingress CA.
	// While its Bundle is the approved one, accept such a copy, since removing that CA would restart the schedulers.
	approved := cluster.State().ApprovedBundle()
	if approved == nil || approved.Stock() {
		return !strings.Contains(have, strings.TrimSpace(want))
	}
	return have != want
}

// CheckCredentials returns an error for the first certificate or token that is missing or corrupt.
func CheckCredentials(cluster *view.View) error {
	const (
		operand = openshift.OperandNamespace
		managed = openshift.ManagedNamespace
	)
	ca := func(namespace, name string) error {
		return about("config map", namespace, name, credentials.CABundle(cluster.ConfigMap(namespace, name)))
	}
	secret := func(namespace, name string, check func(*corev1.Secret) error) error {
		return about("secret", namespace, name, check(cluster.Secret(namespace, name)))
	}
	unexpired := func(secret *corev1.Secret) error { return credentials.ClientCert(secret, time.Now()) }
	optionalPair := func(secret *corev1.Secret) error {
		if secret == nil {
			return nil
		}
		return credentials.KeyPair(secret)
	}

	return cmp.Or(
		ca(managed, openshift.ServerCA),
		secret(managed, openshift.ClientCertSecret, unexpired),
		ca(operand, openshift.CAConfigMap),
		secret(operand, openshift.ClientCertSecret, credentials.KeyPair),
		secret(operand, openshift.RecoveryTokenSecret, credentials.Token),
		secret(operand, openshift.ServingCertSecret, optionalPair))
}

func about(kind, namespace, name string, fault error) error {
	if fault == nil {
		return nil
	}
	return fmt.Errorf("the %s %s/%s %w", kind, namespace, name, fault)
}
