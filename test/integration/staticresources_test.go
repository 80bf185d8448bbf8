package integration

import (
	"fmt"

	"github.com/openshift/library-go/pkg/operator/events"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/staticresources"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// staticResources shows which of a real API server's refusals make the controller replace an object.
func staticResources(b bed) {
	const namespace = metav1.NamespaceDefault
	// repair stores one object, has the controller make it another, and reports whether that deleted it.
	repair := func(b bed, existing, wanted string) (deleted bool, _ error) {
		b.Do(b.Apply(b.Ctx(), existing))
		object := testbed.Must(manifest.Parse([]byte(wanted)))(b.T)[0]
		api := b.Dynamic.Resource(manifest.Resource(object)).Namespace(object.GetNamespace())
		store := cache.NewStore(cache.MetaNamespaceKeyFunc)
		b.Do(store.Add(testbed.Must(api.Get(b.Ctx(), object.GetName(), metav1.GetOptions{}))(b.T)))

		err := (&staticresources.Controller{
			Resources: []*staticresources.Resource{{Wanted: object, Cache: store}},
			Client:    b.Dynamic,
			Recorder:  events.NewInMemoryRecorder("test", clock.RealClock{}),
		}).Sync(b.Ctx())
		_, getErr := api.Get(b.Ctx(), object.GetName(), metav1.GetOptions{})
		return apierrors.IsNotFound(getErr), err
	}

	const meta = "metadata: {name: kept, namespace: " + namespace + "}"
	const priorityClass = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: kept}, "
	for _, object := range []struct{ form, existing, wanted string }{
		{"{apiVersion: v1, kind: Secret, " + meta + ", type: %s}", "a", "b"},
		{priorityClass + "value: %s}", "1", "2"},
		{priorityClass + "value: 1, preemptionPolicy: %s}", "PreemptLowerPriority", "Never"},
		{"{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, " + meta +
			", roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %s}}", "a", "b"},
	} {
		wanted := fmt.Sprintf(object.form, object.wanted)
		deleted, err := repair(b, fmt.Sprintf(object.form, object.existing), wanted)
		if !deleted || err != nil {
			b.T.Errorf("it is not replaced by %s: %v", wanted, err)
		}
	}

	const secret = "{apiVersion: v1, kind: Secret, " + meta + ", data: {a: %s}}"
	lift := b.Deny("UPDATE", "secrets", "has(object.data) && object.data.a == 'Yg=='")
	defer lift()
	deleted, err := repair(b, fmt.Sprintf(secret, "YQ=="), fmt.Sprintf(secret, "Yg=="))
	if deleted || !apierrors.IsInvalid(err) {
		b.T.Errorf("after an admission policy's denial, deleted is %t and the error is %v", deleted, err)
	}
}
