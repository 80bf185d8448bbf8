// Package e2e tests the real operator on a real API server. TestOnStandIns has all that needs no container.
// The other tests have real kubelets, for what only those show.
package e2e

import (
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && guests[os.Args[1]] != nil {
		guests[os.Args[1]](os.Args[2])
		return
	}
	os.Exit(m.Run())
}

// Two cores carry only three clusters. The two longest tests start at once, and the others take turns in the third
// place, and in those two when they are free.
var turns = func() chan struct{} {
	free := make(chan struct{}, 3)
	free <- struct{}{}
	return free
}()

// startAtOnce is for the two longest tests.
func startAtOnce(t *testing.T) {
	t.Cleanup(func() {
		select {
		case turns <- struct{}{}:
		default: // With -count, an earlier round has freed the place already.
		}
	})
}

func awaitTurn(t *testing.T) {
	<-turns
	startAtOnce(t)
}

func TestOnStandIns(t *testing.T) {
	t.Parallel()
	startAtOnce(t)
	t.Run("life cycle", testLifecycle)
	t.Run("configuration", testConfiguration)
	t.Run("settings", testSettings)
	t.Run("twin", testTwin)
	t.Run("drills", testQuickDrills)
	t.Run("single node", testSingleNode)
	t.Run("takeover", testTakeover)
}

func TestUpgradesAndKubeadmOnStandIns(t *testing.T) {
	t.Parallel()
	awaitTurn(t)
	t.Run("scheduler upgrade", testSchedulerUpgrade)
	t.Run("upgrade from the last release", testUpgradeFromTheLastRelease)
	t.Run("kubeadm", testKubeadmOnStandIns)
	t.Run("installs on kubeadm", testInstallsOnKubeadm)
}

type bed = testbed.Bed

const (
	operandNS  = openshift.OperandNamespace
	operatorNS = openshift.OperatorNamespace
	header     = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

	// onlyInRehearsal is a file that exists where config maps are volumes, and that a node lacks.
	onlyInRehearsal   = openshift.CADir + "/..data/ca-bundle.crt"
	crashesOnNodeOnly = `{"client-ca-file":"` + onlyInRehearsal + `"}`
)

// requesting shapes a pod that asks for an amount of one resource.
func requesting(name corev1.ResourceName, amount string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		wanted := corev1.ResourceList{name: resource.MustParse(amount)}
		pod.Spec.Containers[0].Resources = corev1.ResourceRequirements{Requests: wanted, Limits: wanted}
	}
}

// expectNodesUsed places six pods on three empty workers.
func expectNodesUsed(b bed, want int, shape func(*corev1.Pod)) {
	b.T.Helper()
	placed := b.PlaceEach(6, b.Pool("a", "b", "c"), shape)
	if len(placed) != want {
		b.T.Fatalf("the pods should be on %d nodes, but are at %v", want, placed)
	}
}
