// Package integration tests the programs against a real API server and scheduler, with no nodes and no root.
package integration

import (
	"path/filepath"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

type bed = testbed.Bed

const header = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

func TestOnAControlPlane(t *testing.T) {
	t.Parallel()
	b := testbed.Start(t, 0, tools.KubernetesVersion)
	b.Step("the plugin names what it lacks", pluginTrouble)
	b.Step("the operator runs outside a pod, and refuses a Policy", operatorAsProcess)
	b.Step("admission judges SchedulerSettings", admission)
	b.Step("an installer that wakes late", lateInstaller)
	b.Step("static resources are replaced only for a field that cannot change", staticResources)
	b.Step("a cluster with no control plane in sight has no scheduler to manage", noControlPlane)
	b.Step("rehearsals", rehearsals)
	b.Step("only a scheduler that is too old needs its binder", tooOldForTheBinder)
	b.Step("a reserved lease waits for a scheduler with the settings, and then no longer", leaseReservation)
}

func schedulerBinary(t *testing.T, version string) string {
	t.Helper()
	return filepath.Join(testbed.Must(testbed.Tools(t).Kubernetes(t.Context(), version))(t), "kube-scheduler")
}

// sh runs a command line with no cluster.
func sh(t *testing.T, line string, args ...string) testbed.Result {
	t.Helper()
	return testbed.Run(t, testbed.Shell(t, filepath.Join(t.TempDir(), "absent"), line, args...))
}
