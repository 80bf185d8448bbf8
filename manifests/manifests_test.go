package manifests_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubescheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/clusteroperator"
	"github.com/kubescheduleroperator/kube-scheduler-operator/manifests"
)

func read(t *testing.T) (payload, static []*unstructured.Unstructured) {
	t.Helper()
	payload, payloadErr := manifest.Read(manifests.Files, "*.yaml")
	static, staticErr := manifest.Read(bindata.Files, "*/*.yaml")
	err := errors.Join(payloadErr, staticErr)
	if err != nil || len(payload) == 0 || len(static) == 0 {
		t.Fatalf("cannot read the manifests: %v", err)
	}
	return payload, static
}

func TestEveryObjectDecodesStrictlyAndGrantsLittle(t *testing.T) {
	scheme := runtime.NewScheme()
	err := errors.Join(kubescheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme),
		configv1.Install(scheme), operatorv1.Install(scheme))
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range slices.Concat(read(t)) {
		if object.GroupVersionKind().Group == "monitoring.coreos.com" {
			continue // promtool judges the rules.
		}
		typed, err := scheme.New(object.GroupVersionKind())
		if err == nil {
			err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true)
		}
		if err != nil {
			t.Errorf("%s %s: %v", object.GetKind(), object.GetName(), err)
		}
		text := fmt.Sprint(object.Object)
		isRBAC := object.GroupVersionKind().Group == rbacv1.GroupName
		isMentioned := func(word string) bool { return strings.Contains(text, word) }
		if isRBAC && slices.ContainsFunc([]string{"*", "cluster-admin", "escalate", "impersonate"}, isMentioned) {
			t.Errorf("%s %s grants too much: %s", object.GetKind(), object.GetName(), text)
		}
		operator, ok := typed.(*configv1.ClusterOperator)
		if ok && !slices.Equal(operator.Status.RelatedObjects, clusteroperator.RelatedObjects) {
			t.Errorf("the manifest's related objects are not the operator's: %v", operator.Status.RelatedObjects)
		}
	}
}

func TestThePayloadIsInBothClusterProfiles(t *testing.T) {
	payload, _ := read(t)
	for _, object := range payload {
		for _, profile := range []string{"self-managed-high-availability", "single-node-developer"} {
			if object.GetAnnotations()["include.release.openshift.io/"+profile] != "true" {
				t.Errorf("%s %s is not in %s", object.GetKind(), object.GetName(), profile)
			}
		}
	}
}

// The sandbox has no Prometheus, DNS or network policy, so it would not show these mistakes.
func TestTheManifestsSuitARealCluster(t *testing.T) {
	const dns = `"ports":[{"port":5353,"protocol":"TCP"},{"port":5353,"protocol":"UDP"}],` +
		`"to":[{"namespaceSelector":{"matchLabels":{"kubernetes.io/metadata.name":"openshift-dns"}}}]`
	const tolerations = `{"key":"node-role.kubernetes.io/master","operator":"Exists"},` +
		`{"key":"node-role.kubernetes.io/control-plane","operator":"Exists"}`
	const honoured = `"honorLabels":true,"interval":"30s","path":"/metrics/resources"`
	wanted := map[string]string{
		"NetworkPolicy installer-pruner":               dns,
		"NetworkPolicy kube-scheduler-operator":        dns,
		"ServiceMonitor kube-scheduler":                honoured,
		"Deployment openshift-kube-scheduler-operator": tolerations,
	}

	for _, object := range slices.Concat(read(t)) {
		name := object.GetKind() + " " + object.GetName()
		if text, _ := object.MarshalJSON(); strings.Contains(string(text), wanted[name]) {
			delete(wanted, name)
		}
	}
	for name, part := range wanted {
		t.Errorf("%s lacks %s", name, part)
	}
}
