package takeover

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/manifests"
)

func TestHandBackKnowsEveryRole(t *testing.T) {
	static, staticErr := manifest.Read(bindata.Files, "static/*.yaml")
	payload, payloadErr := manifest.Read(manifests.Files, "0000_25_*.yaml")
	if err := errors.Join(staticErr, payloadErr); err != nil {
		t.Fatal(err)
	}
	for _, object := range slices.Concat(static, payload) {
		role := struct{ namespace, name string }{object.GetNamespace(), object.GetName()}
		if strings.HasPrefix(object.GetAPIVersion(), rbac) && !slices.Contains(ownRoles, role) {
			t.Errorf("hand-back would leave the %s %v", object.GetKind(), role)
		}
	}
}
