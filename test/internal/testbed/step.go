package testbed

import (
	"context"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// timeoutAfterFailure keeps a cluster that a failure has broken from using up the whole run's time.
const timeoutAfterFailure = 90 * time.Second

// Step runs a subtest on the same cluster.
// After a failure the settings are put back as they were, and the later steps run all the same.
func (b Bed) Step(name string, step func(b Bed)) {
	b.T.Helper()
	before := b.storedSettings()
	if b.passes(name, step) {
		return
	}
	for _, object := range before {
		if err := object.restore(b.Ctx()); err != nil {
			b.T.Logf("cannot put the settings back: %v", err)
		}
	}
}

// Prepare is a Step without which no later one can run. Its failure ends the test.
func (b Bed) Prepare(name string, step func(b Bed)) {
	b.T.Helper()
	if !b.passes(name, step) {
		b.T.FailNow()
	}
}

func (b Bed) passes(name string, step func(b Bed)) bool {
	b.T.Helper()
	followsFailure := b.followsFailure || b.T.Failed()
	passed := b.T.Run(name, func(t *testing.T) {
		defer func() {
			if t.Failed() && followsFailure {
				t.Log("An earlier step has failed too, and may be the cause.")
			}
		}()
		step(Bed{b.Sandbox, t, followsFailure})
	})
	if !passed {
		b.Describe()
	}
	return passed
}

// storedObject is one that can hold settings. Its content is nil if it did not exist.
type storedObject struct {
	api     dynamic.ResourceInterface
	name    string
	content *unstructured.Unstructured
}

func (b Bed) storedSettings() []storedObject {
	objects := []storedObject{{api: b.Dynamic.Resource(settingsv1.Resource), name: settingsv1.Name}}
	if !b.IsKubeadm() {
		configMaps := b.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("configmaps"))
		objects = append(objects,
			storedObject{api: configMaps.Namespace(openshift.UserNamespace), name: openshift.UserConfigMap},
			storedObject{api: b.Dynamic.Resource(configv1.GroupVersion.WithResource("schedulers")), name: "cluster"},
			storedObject{
				api: b.Dynamic.Resource(operatorv1.GroupVersion.WithResource("kubeschedulers")), name: "cluster",
			})
	}
	for i, object := range objects {
		if found, err := object.api.Get(b.Ctx(), object.name, metav1.GetOptions{}); err == nil {
			objects[i].content = found
		}
	}
	return objects
}

func (o storedObject) restore(ctx context.Context) error {
	current, err := o.api.Get(ctx, o.name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && o.content == nil:
		return nil
	case apierrors.IsNotFound(err):
		o.content.SetResourceVersion("")
		_, err = o.api.Create(ctx, o.content, metav1.CreateOptions{})
	case err != nil:
	case o.content == nil:
		err = o.api.Delete(ctx, o.name, metav1.DeleteOptions{})
	default:
		o.content.SetResourceVersion(current.GetResourceVersion())
		o.content.SetUID(current.GetUID())
		_, err = o.api.Update(ctx, o.content, metav1.UpdateOptions{})
	}
	return err
}
