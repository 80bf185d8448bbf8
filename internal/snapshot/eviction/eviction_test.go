package eviction

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	var object T
	if err := yaml.UnmarshalStrict([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return &object
}

func TestRisks(t *testing.T) {
	const (
		scratch  = "volumes: [{name: work, emptyDir: {}}]"
		accepted = snapshot.SafeToEvict + ": 'true'"
	)
	for _, test := range []struct {
		owner, annotations, spec string
		want                     Risk
	}{
		{"ReplicaSet", "", "", NoRisk},
		{"StatefulSet", "", "volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]", NoRisk},
		{"DaemonSet", accepted, "", BelongsToNode},
		{"ReplicaSet", "", "priority: 2000000000", SystemCritical},
		{"", "", "", NoController},
		{"", accepted, "", NoController},
		{"ReplicaSet", snapshot.SafeToEvict + ": 'false'", "", MarkedNotSafeToEvict},
		{"ReplicaSet", accepted + ", " + snapshot.DoNotDisrupt + ": 'true'", "", MarkedDoNotDisrupt},
		{"ReplicaSet", snapshot.DoNotDisrupt + ": 4h", "", MarkedDoNotDisrupt},
		{"ReplicaSet", snapshot.DoNotDisrupt + ": 'false'", "", NoRisk},
		{"Job", "", "", LosesProgress},
		{"Workflow", "", "restartPolicy: Never", LosesProgress},
		{"Job", accepted, scratch, NoRisk},
		{"ReplicaSet", "", scratch, LosesLocalData},
		{"ReplicaSet", "", "volumes: [{name: a, hostPath: {path: /data}}]", LosesLocalData},
		{"ReplicaSet", "", "volumes: [{name: a, ephemeral: {}}]", LosesLocalData},
		{"ReplicaSet", "", "volumes: [{name: a, emptyDir: {medium: Memory}}]", NoRisk},
		{"ReplicaSet", snapshot.SafeToEvictLocalVolumes + ": 'cache,work'", scratch, NoRisk},
		{"ReplicaSet", snapshot.SafeToEvictLocalVolumes + ": cache", scratch, LosesLocalData},
	} {
		pod := decode[corev1.Pod](t, fmt.Sprintf(
			"{metadata: {annotations: {%s}, ownerReferences: [{kind: %q, controller: %t}]}, spec: {%s}}",
			test.annotations, test.owner, test.owner != "", test.spec))
		if got := RiskOf(pod); got != test.want {
			t.Errorf("%+v: it %s", test, got)
		}
	}
}

func TestAPodThatItsControllerPinsIsNotMoved(t *testing.T) {
	for _, test := range []struct {
		ownerVersion, manager, field string
		want                         Risk
	}{
		{"apps/v1", "kube-controller-manager", "f:nodeName", Pinned},
		{"apps/v1", "kube-controller-manager", "f:containers", NoRisk},
		{"apps/v1", "kubectl-create", "f:nodeName", NoRisk},
		{"example.com/v1", "an-operator", "f:nodeName", Pinned},
	} {
		pod := decode[corev1.Pod](t, fmt.Sprintf(`{metadata: {ownerReferences: [{apiVersion: %s, controller: true}],
  managedFields: [{manager: %s, fieldsV1: {"f:spec": {%q: {}}}}]}}`, test.ownerVersion, test.manager, test.field))
		if got := RiskOf(pod); got != test.want {
			t.Errorf("%+v: it %s", test, got)
		}
	}
}

func budgetsOf(t *testing.T, texts ...string) Budgets {
	budgets := Budgets{}
	for _, text := range texts {
		budgets.Add(decode[policyv1.PodDisruptionBudget](t, text))
	}
	return budgets
}

func budgetFor(name, selector string, allowed int) string {
	return fmt.Sprintf(
		"{metadata: {name: %s, namespace: shop}, spec: {selector: %s}, status: {disruptionsAllowed: %d}}",
		name, selector, allowed)
}

func web(name string) Pod {
	return Pod{Namespace: "shop", Name: name, Labels: labels.Set{"app": "web"}}
}

const ofWeb = "{matchLabels: {app: web}}"

func TestBudgetsBlockWhatTheAPIServerWouldRefuse(t *testing.T) {
	isStale := strings.Replace(budgetFor("a", ofWeb, 1), "name: a", "name: a, generation: 2", 1)
	isElsewhere := strings.Replace(budgetFor("a", ofWeb, 0), "shop", "other", 1)
	for _, test := range []struct {
		budgets []string
		want    string
	}{
		{[]string{budgetFor("a", ofWeb, 1)}, ""},
		{[]string{budgetFor("a", ofWeb, 0)}, "budget a, which allows no disruption"},
		{[]string{budgetFor("all", "{}", 0)}, "budget all"},
		{[]string{budgetFor("none", "null", 0), isElsewhere}, ""},
		{[]string{isStale}, "allows no disruption"},
		{[]string{budgetFor("a", ofWeb, 1), budgetFor("all", "{}", 1)}, "several disruption budgets (a, all)"},
	} {
		got, isInTheWay := budgetsOf(t, test.budgets...).Obstacle(web("web-1"))
		if isInTheWay != (test.want != "") || !strings.Contains(got, test.want) {
			t.Errorf("%v: it %s", test.budgets, got)
		}
	}
}

func TestStepsWaitWheneverABudgetIsUsedUp(t *testing.T) {
	pods := []Pod{web("1"), {Namespace: "shop", Name: "other"}, web("2"), web("3"), web("4"), web("5")}
	var waiting []string
	for _, step := range budgetsOf(t, budgetFor("a", ofWeb, 2)).Steps(pods) {
		if step.After != nil && *step.After == (Recovery{"a", 2}) {
			waiting = append(waiting, step.Pod.Name)
		}
	}
	if !slices.Equal(waiting, []string{"3", "5"}) {
		t.Errorf("it waits before %q", waiting)
	}
}

func TestCommandsKeepToTheClusterAndToACordon(t *testing.T) {
	client := Client{Program: "kubectl", Flags: []string{"--context=it's staging"}}
	for isCordoned, want := range map[bool]int{false: 2, true: 0} {
		commands := client.Commands(Node{"a", isCordoned}, []Step{{Pod: web("1")}})
		script := strings.Join(commands, "\n")
		keepsToCluster := strings.Count(script, `'--context=it'\''s staging'`) == len(commands)
		if strings.Count(script, "cordon a") != want || !keepsToCluster {
			t.Errorf("for a node with the cordon %t:\n%s", isCordoned, script)
		}
	}
}
