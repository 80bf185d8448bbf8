package staticpods

import (
	"fmt"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

// cached is a View of some objects, and a client that has the same.
func cached(
	t *testing.T, status operatorv1.StaticPodOperatorStatus, objects ...runtime.Object,
) (*view.View, *fake.Clientset) {
	t.Helper()
	client := fake.NewClientset(objects...)
	watches := informers.NewSharedInformerFactory(client, 0)
	core := watches.Core().V1()
	spec := &operatorv1.StaticPodOperatorSpec{SucceededRevisionLimit: 2}
	cluster := &view.View{
		Object:     v1helpers.NewFakeStaticPodOperatorClient(spec, &status, nil, nil),
		ConfigMaps: core.ConfigMaps().Lister(),
		Secrets:    core.Secrets().Lister(),
		PodCache:   core.Pods().Lister(),
		Nodes:      core.Nodes().Lister(),
		Leases:     watches.Coordination().V1().Leases().Lister(),
	}
	watches.Start(t.Context().Done())
	watches.WaitForCacheSync(t.Context().Done())
	return cluster, client
}

func configMap(name string, data map[string]string) *corev1.ConfigMap {
	meta := metav1.ObjectMeta{Namespace: openshift.OperandNamespace, Name: name}
	return &corev1.ConfigMap{ObjectMeta: meta, Data: data}
}

func expectWrites(t *testing.T, client *fake.Clientset, want ...string) {
	t.Helper()
	var got []string
	for _, action := range client.Actions() {
		switch action := action.(type) {
		case clienttesting.CreateActionImpl:
			got = append(got, "create "+action.Object.(metav1.Object).GetName())
		case clienttesting.DeleteActionImpl:
			got = append(got, "delete "+action.Name)
		case clienttesting.PatchActionImpl:
			got = append(got, "patch "+string(action.Patch))
		}
	}
	slices.Sort(got)
	diff := gocmp.Diff(want, got)
	if diff != "" {
		t.Error(diff)
	}
}

func TestAnInstallerSupersedesTheNodesOthers(t *testing.T) {
	installer := func(name, node string, phase corev1.PodPhase) *corev1.Pod {
		labels := map[string]string{"app": "installer"}
		meta := metav1.ObjectMeta{Namespace: openshift.OperandNamespace, Name: name, Labels: labels}
		return &corev1.Pod{
			ObjectMeta: meta,
			Spec:       corev1.PodSpec{NodeName: node},
			Status:     corev1.PodStatus{Phase: phase},
		}
	}
	cluster, client := cached(t, operatorv1.StaticPodOperatorStatus{}, configMap("revision-status-4", nil),
		installer("installer-2-a", "a", corev1.PodFailed), installer("installer-3-a", "a", corev1.PodRunning),
		installer("installer-4-a", "a", corev1.PodFailed), installer("installer-4-retry-1-a", "a", corev1.PodFailed),
		installer("installer-3-b", "b", corev1.PodRunning))
	nodes := Nodes{View: cluster, PodClient: client.CoreV1().Pods(openshift.OperandNamespace)}

	if err := nodes.Install(t.Context(), rollout.Install{Node: "a", Revision: 4, Attempt: 2}); err != nil {
		t.Fatal(err)
	}
	expectWrites(t, client, "create installer-4-retry-2-a", "delete installer-3-a", "delete installer-4-a")

	err := nodes.Install(t.Context(), rollout.Install{Node: "a", Revision: 5})
	rollouttest.Mentions(t, fmt.Sprint(err), "revision-status-5 does not exist")
}

func TestPruningPassesAnEarlyFailure(t *testing.T) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	objects := []runtime.Object{node, configMap(report.ConfigMap, map[string]string{"a": "{}", "gone": "{}"})}
	// Revision 5 is still being made.
	for revision := range int32(5) {
		objects = append(objects, configMap(bundle.Revisioned(openshift.RevisionStatusConfigMap, revision+1), nil))
	}
	status := operatorv1.StaticPodOperatorStatus{
		NodeStatuses: []operatorv1.NodeStatus{{NodeName: "a", CurrentRevision: 4, LastFailedRevision: 1}},
	}
	status.LatestAvailableRevision = 4
	cluster, client := cached(t, status, objects...)

	const namespace = openshift.OperandNamespace
	pruner := Pruner{
		View:       cluster,
		Pods:       client.CoreV1().Pods(namespace),
		ConfigMaps: client.CoreV1().ConfigMaps(namespace),
	}
	if err := pruner.Sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	expectWrites(t, client,
		"create revision-pruner-4-a",
		"delete revision-status-1", "delete revision-status-2",
		`patch {"data":{"gone":null}}`)
}
