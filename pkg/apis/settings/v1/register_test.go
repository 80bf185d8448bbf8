package v1_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestAClientCanDecodeAndCopyTheObject(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := settingsv1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}

	const text = "apiVersion: " + settingsv1.APIVersion + "\nkind: " + settingsv1.Kind +
		"\nspec: {configuration: {profiles: [{schedulerName: batch}]}}"
	decoded, err := runtime.Decode(serializer.NewCodecFactory(scheme).UniversalDeserializer(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}

	original := decoded.(*settingsv1.SchedulerSettings)
	original.DeepCopy().Spec.Configuration.Profiles[0].SchedulerName = "changed"
	if name := original.Spec.Configuration.Profiles[0].SchedulerName; name != "batch" {
		t.Errorf("the profile is named %q", name)
	}
}
