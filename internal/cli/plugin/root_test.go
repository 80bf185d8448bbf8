package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kubeadmobjects "github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/objects"
	kubeadmremote "github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/remote"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/remote"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

// runOffline runs the plugin where no cluster is configured, and returns its exit status and all that it printed.
func runOffline(t *testing.T, stdin, line string) (status int, output string) {
	t.Helper()
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	platforms := []Platform{
		{Format: objects.Format(), Connect: remote.New, Detect: remote.Detect},
		{Format: kubeadmobjects.Format(), Connect: kubeadmremote.New},
	}
	var out bytes.Buffer
	status = Main(platforms, strings.Fields("kubectl-scheduler "+line), strings.NewReader(stdin), &out, &out)
	return status, strings.Join(strings.Fields(out.String()), " ")
}

func TestExitStatuses(t *testing.T) {
	const config = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
	const unknownField = config + "profile: []\n"
	const onlyWarns = config + "clientConnection: {qps: 1}\n"
	for _, test := range []struct {
		name, stdin, line string
		status            int
		says              string
	}{
		{"a good file", config, "check -f -", 0, "OK: 0 errors"},
		{"a fault", unknownField, "check -f -", 1, "Failed: 1 error"},
		{"a fault in JSON", unknownField, "check -f - -o json", 1, `"ok": false`},
		{"a warning", onlyWarns, "check -f -", 0, "1 warning"},
		{"a warning with --strict", onlyWarns, "check -f - --strict", 1, "1 warning"},
		{"no cluster", "", "status", 2, "no cluster is configured"},
		{"an unknown format", config, "check -f - -o xml", 2, "choose json or yaml"},
		{"an unknown platform", config, "check -f - --platform eks", 2, "choose openshift or kubeadm"},
		{"a flag given twice", config, "check -f - --image a --image b", 2, `already has "a"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			status, output := runOffline(t, test.stdin, test.line)
			if status != test.status {
				t.Errorf("exited with %d, not %d: %s", status, test.status, output)
			}
			rollouttest.Mentions(t, output, test.says)
		})
	}
}

func TestCommonErrorsComeWithARemedy(t *testing.T) {
	forbidden := apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "web", errors.New("no role"))
	unreachable := &url.Error{Op: "Get", URL: "https://127.0.0.1:1", Err: errors.New("connection refused")}
	for remedy, err := range map[string]error{
		"log in again":                apierrors.NewUnauthorized("expired"),
		"ask a cluster administrator": forbidden,
		"check your context":          unreachable,
		"interrupted":                 context.Canceled,
	} {
		rollouttest.Mentions(t, explain(fmt.Errorf("cannot list: %w", err)), remedy)
	}
}
