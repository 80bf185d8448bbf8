// Package resourcesync copies the API server's CA and the client certificate into the operand's namespace.
// A source that is missing or corrupt is not copied, so the last good copy stays.
package resourcesync

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/resourcesynccontroller"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

// New returns the controller.
func New(cluster *watch.Cluster) (factory.Controller, error) {
	controller := resourcesynccontroller.NewResourceSyncController(openshift.Operand, cluster.Operator, cluster.Namespaces,
		cluster.Kube.CoreV1(), cluster.Kube.CoreV1(), cluster.Recorder)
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
				return credentials.ClientCert(cluster.Secret(openshift.ManagedNamespace, openshift.ClientCertSecret), time.Now()) == nil, nil
			}))
}

// CAOutdated reports whether the copy of the CA is about to be rewritten.
func CAOutdated(cluster *watch.Cluster) bool {
	source, copied := cluster.ConfigMap(openshift.ManagedNamespace, openshift.ServerCA), cluster.ConfigMap(openshift.OperandNamespace, openshift.CAConfigMap)
	if credentials.CABundle(source) != nil {
		return false
	}
	if copied == nil {
		return true
	}
	want, have := source.Data[openshift.CAKey], copied.Data[openshift.CAKey]
	// The stock operator adds the ingress CA. Dropping it is not worth restarting that operator's schedulers.
	if approved := cluster.State().ApprovedBundle(); approved == nil || approved.Stock() {
		return !strings.Contains(have, strings.TrimSpace(want))
	}
	return have != want
}

// Unusable names the first certificate or token that is missing or corrupt.
func Unusable(cluster *watch.Cluster) error {
	const operand, managed = openshift.OperandNamespace, openshift.ManagedNamespace
	var servingCert error
	if secret := cluster.Secret(operand, openshift.ServingCertSecret); secret != nil {
		servingCert = credentials.KeyPair(secret)
	}
	for _, input := range []struct {
		kind, namespace, name string
		err                   error
	}{
		{"config map", managed, openshift.ServerCA, credentials.CABundle(cluster.ConfigMap(managed, openshift.ServerCA))},
		{"secret", managed, openshift.ClientCertSecret, credentials.ClientCert(cluster.Secret(managed, openshift.ClientCertSecret), time.Now())},
		{"config map", operand, openshift.CAConfigMap, credentials.CABundle(cluster.ConfigMap(operand, openshift.CAConfigMap))},
		{"secret", operand, openshift.ClientCertSecret, credentials.KeyPair(cluster.Secret(operand, openshift.ClientCertSecret))},
		{"secret", operand, openshift.RecoveryTokenSecret, credentials.Token(cluster.Secret(operand, openshift.RecoveryTokenSecret))},
		{"secret", operand, openshift.ServingCertSecret, servingCert},
	} {
		if input.err != nil {
			return fmt.Errorf("the %s %s/%s %w", input.kind, input.namespace, input.name, input.err)
		}
	}
	return nil
}
