package staticresources

import (
	"errors"
	"strings"
	"testing"

	"github.com/openshift/library-go/pkg/operator/events"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
)

func TestRepair(t *testing.T) {
	secret := func(kind string) *unstructured.Unstructured {
		objects, err := manifest.Parse([]byte(`{apiVersion: v1, kind: Secret, type: ` + kind +
			`, metadata: {name: token, namespace: ns, resourceVersion: "1"}}`))
		if err != nil {
			t.Fatal(err)
		}
		return objects[0]
	}
	filled := secret("wanted")
	filled.Object["data"] = map[string]any{"token": "YQ=="}
	invalid := func(errs ...*field.Error) error { return apierrors.NewInvalid(schema.GroupKind{}, "token", errs) }

	for name, test := range map[string]struct {
		existing *unstructured.Unstructured
		refusal  error
		verbs    string
		fails    bool
	}{
		"what others fill in is left": {filled, nil, "", false},
		"an edit is undone":           {secret("other"), nil, "update", false},
		"an immutable field is replaced": {
			secret("other"), invalid(field.Invalid(field.NewPath("type"), "", "")), "update delete", false,
		},
		"an admission denial is an error": {secret("other"), invalid(), "update", true},
		"so is another invalid field": {
			secret("other"), invalid(field.Required(field.NewPath("data"), "")), "update", true,
		},
	} {
		client := dynamicfake.NewSimpleDynamicClient(runtime.NewScheme(), test.existing)
		store := cache.NewStore(cache.MetaNamespaceKeyFunc)
		client.PrependReactor("update", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
			return test.refusal != nil, nil, test.refusal
		})
		controller := &Controller{
			Resources: []*Resource{{Wanted: secret("wanted"), Cache: store}},
			Client:    client,
			Recorder:  events.NewInMemoryRecorder("test", clock.RealClock{}),
		}
		err := errors.Join(store.Add(test.existing), controller.Sync(t.Context()))

		var verbs []string
		for _, action := range client.Actions() {
			verbs = append(verbs, action.GetVerb())
		}
		if strings.Join(verbs, " ") != test.verbs || (err != nil) != test.fails {
			t.Errorf("not true that %s: %v, %v", name, verbs, err)
		}
	}
}
