package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	_ "github.com/openshift/api/config/v1/zz_generated.crd-manifests" // Vendored for its files.
	"github.com/openshift/api/features"
	_ "github.com/openshift/api/operator/v1/zz_generated.crd-manifests" // Vendored for its files.
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
)

var asSandbox = metav1.ApplyOptions{FieldManager: "sandbox", Force: true}

const clusterObjects = `
{apiVersion: v1, kind: Namespace, metadata: {name: openshift-config}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: openshift-config-managed}}
---
{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {mastersSchedulable: true}}
---
{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, ` +
	`spec: {clusterID: 00000000-0000-4000-8000-000000000000}}
`

// supplyOpenShift provides what the installer and the other operators would.
func (s *Sandbox) supplyOpenShift(ctx context.Context) error {
	for _, crd := range release.CRDs {
		above := filepath.Dir(filepath.Dir(s.Program))
		text, err := os.ReadFile(filepath.Join(above, release.CRDsInCheckout, crd))
		if err != nil {
			text, err = os.ReadFile(filepath.Join(above, release.CRDsInArchive, crd))
		}
		if err != nil {
			return fmt.Errorf("the sandbox must stay in the bin/ folder of a checkout or an archive, "+
				"where it finds OpenShift's CRDs: %w", err)
		}
		if err := s.Apply(ctx, string(text)); err != nil {
			return err
		}
	}

	err := await(ctx, "OpenShift's APIs", time.Minute, func(ctx context.Context) error {
		_, err := s.Operator.KubeSchedulers().List(ctx, metav1.ListOptions{})
		return errors.Join(err, s.Apply(ctx, clusterObjects))
	})
	if err != nil {
		return err
	}

	infrastructure, err := s.Config.Infrastructures().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	if err != nil {
		return err
	}

	topology := configv1.HighlyAvailableTopologyMode
	if s.record.Nodes == 1 {
		topology = configv1.SingleReplicaTopologyMode
	}

	infrastructure.Status = configv1.InfrastructureStatus{
		APIServerInternalURL:   "https://" + InternalHost,
		ControlPlaneTopology:   topology,
		InfrastructureTopology: topology,
	}
	_, err = s.Config.Infrastructures().UpdateStatus(ctx, infrastructure, metav1.UpdateOptions{})
	return errors.Join(err,
		s.SetServerCA(ctx, s.InternalCA().Cert),
		s.SetClientCert(ctx, s.CA().Client(SchedulerUser, Year)))
}

// SchedulerUser is who the scheduler is to the API server.
const SchedulerUser = "system:kube-scheduler"

// SetServerCA publishes the bundle that schedulers trust.
func (s *Sandbox) SetServerCA(ctx context.Context, bundle []byte) error {
	configMap := corev1apply.ConfigMap(openshift.ServerCA, openshift.ManagedNamespace).
		WithData(map[string]string{distribution.CAKey: string(bundle)})
	_, err := s.Kube.CoreV1().ConfigMaps(openshift.ManagedNamespace).Apply(ctx, configMap, asSandbox)
	return err
}

// SetClientCert publishes the scheduler's client certificate.
func (s *Sandbox) SetClientCert(ctx context.Context, pair KeyPair) error {
	return s.SetKeyPair(ctx, openshift.ManagedNamespace, openshift.ClientCertSecret, pair)
}

// SetKeyPair writes a TLS secret.
func (s *Sandbox) SetKeyPair(ctx context.Context, namespace, name string, pair KeyPair) error {
	secret := corev1apply.Secret(name, namespace).
		WithType(corev1.SecretTypeTLS).
		WithData(map[string][]byte{corev1.TLSCertKey: pair.Cert, corev1.TLSPrivateKeyKey: pair.Key})
	_, err := s.Kube.CoreV1().Secrets(namespace).Apply(ctx, secret, asSandbox)
	return err
}

// gateFilter passes all of OpenShift's gates, or for another project's operator those that upstream's scheduler knows.
// Such an operator may hand it every gate, which only OpenShift's build puts up with.
func (s *Sandbox) gateFilter(ctx context.Context, r Release) (func(gate string) bool, error) {
	if !r.isForeign() {
		return func(string) bool { return true }, nil
	}
	programs, err := s.Tools.Kubernetes(ctx, r.OperandVersion)
	if err != nil {
		return nil, err
	}
	scheduler, err := run.InspectBinary(ctx, filepath.Join(programs, PlainScheduler))
	return func(gate string) bool { return slices.Contains(scheduler.Gates, gate) }, err
}

// publishFeatureGates adds OpenShift's default gates for a release.
func (s *Sandbox) publishFeatureGates(ctx context.Context, r Release) error {
	isWanted, err := s.gateFilter(ctx, r)
	if err != nil {
		return err
	}
	gates, err := s.Config.FeatureGates().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	if err != nil {
		return err
	}

	attributes := func(descriptions []features.FeatureGateDescription) (list []configv1.FeatureGateAttributes) {
		for _, description := range descriptions {
			if isWanted(string(description.FeatureGateAttributes.Name)) {
				list = append(list, description.FeatureGateAttributes)
			}
		}
		slices.SortFunc(list, func(a, b configv1.FeatureGateAttributes) int {
			return strings.Compare(string(a.Name), string(b.Name))
		})
		return list
	}
	defaults := features.FeatureSets(4, features.SelfManaged, configv1.Default)
	gates.Status.FeatureGates = append(gates.Status.FeatureGates, configv1.FeatureGateDetails{
		Version:  r.Version,
		Enabled:  attributes(defaults.Enabled),
		Disabled: attributes(defaults.Disabled),
	})
	_, err = s.Config.FeatureGates().UpdateStatus(ctx, gates, metav1.UpdateOptions{})
	return err
}

// Apply creates or updates the objects in a YAML stream.
func (s *Sandbox) Apply(ctx context.Context, text string) error {
	objects, err := manifest.Parse([]byte(text))
	for _, object := range objects {
		err = errors.Join(err, s.applyObject(ctx, object))
	}
	return err
}

func (s *Sandbox) applyObject(ctx context.Context, object *unstructured.Unstructured) error {
	client := s.Dynamic.Resource(manifest.Resource(object)).Namespace(object.GetNamespace())
	if _, err := client.Apply(ctx, object.GetName(), object, asSandbox); err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}
