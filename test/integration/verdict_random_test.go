package integration

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

var randomClusters = flag.Int("clusters", 9, "how many random clusters the verdict is tried on")

// randomCluster has been filled by a real scheduler with the default settings, often until it was full.
type randomCluster struct {
	*snapshot.Snapshot
	t      *testing.T
	runner twin.Local
}

func newRandomCluster(t *testing.T, random *rand.Rand) randomCluster {
	var objects []string
	zones := 1 + random.IntN(3)
	for i := range 3 + random.IntN(6) {
		objects = append(objects, nodeObject(fmt.Sprint("n", i), fmt.Sprint("z", i%zones), 2<<random.IntN(3), ""))
	}
	for i := range 3 + random.IntN(10) {
		name := fmt.Sprint("app", i)
		rules := []string{
			"", "", awayFrom(name), awayFrom("app0"),
			fmt.Sprintf("nodeSelector: {%s: z%d}", zoneKey, random.IntN(zones)),
			fmt.Sprintf("topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: DoNotSchedule, "+
				"labelSelector: {matchLabels: {app: %s}}}]", zoneKey, name),
		}
		spec := fmt.Sprintf("priority: %d, preemptionPolicy: Never, %s", random.IntN(3), rules[random.IntN(len(rules))])
		requests := fmt.Sprintf("cpu: %dm", 250*(1+random.IntN(8)))
		objects = append(objects, replicas(name, requests, spec, strings.Repeat("- ", 1+random.IntN(8))))
	}

	c := randomCluster{t: t, runner: twin.Local{Binary: schedulerBinary(t, tools.KubernetesVersion), CPUs: 1}}
	c.Snapshot = c.read(objects...)
	c.FillMissingReferences()
	random.Shuffle(len(c.Pods), func(i, j int) { c.Pods[i], c.Pods[j] = c.Pods[j], c.Pods[i] })

	filling := twin.Task{Cluster: c.Snapshot, Scheduler: c.side("").Scheduler, Replay: snapshot.Keys(c.Pods)}
	filled := testbed.Must(c.runner.Run(t.Context(), filling, func(int, int) {}))(t)
	for i, pod := range c.Pods {
		c.Pods[i] = snapshot.OnNode(pod, filled.Answers[snapshot.Key(pod)].Node)
	}
	return c
}

func (c randomCluster) read(objects ...string) *snapshot.Snapshot {
	return testbed.Must(snapshot.Read(strings.NewReader(documents(objects...))))(c.t)
}

func (c randomCluster) side(fields string) harm.SchedulerUnderTest {
	config, _, faults := schedconfig.Parse([]byte(profile("schedulerName: default-scheduler, " + fields)))
	if faults != nil {
		c.t.Fatal(faults)
	}
	return harm.SchedulerUnderTest{Scheduler: twin.Scheduler{Config: config}, Runner: c.runner}
}

func (c randomCluster) harmOf(fields string) harm.Harm {
	comparison := harm.Comparison{Cluster: c.Snapshot, Running: c.side(""), Candidate: c.side(fields)}
	return testbed.Must(comparison.Judge(c.t.Context()))(c.t).Harm
}

// running is the cluster without its pending pods.
func (c randomCluster) running() randomCluster {
	var pods []*corev1.Pod
	for _, pod := range c.Pods {
		if pod.Spec.NodeName != "" {
			pods = append(pods, pod)
		}
	}
	c.Snapshot = c.WithPods(pods)
	return c
}

// withSpareFor adds an empty node that is just like one of the others.
func (c randomCluster) withSpareFor(node *corev1.Node) randomCluster {
	spare := nodeObject("spare", node.Labels[zoneKey], int(node.Status.Allocatable.Cpu().Value()), "")
	c.Snapshot = c.WithPods(c.Pods)
	c.Nodes = slices.Concat(c.Nodes, c.read(spare).Nodes)
	return c
}

// barredUntilOverfull names nodes without which the others have fewer CPUs than the running pods request.
func (c randomCluster) barredUntilOverfull() string {
	var free int64
	for _, node := range c.Nodes {
		free += node.Status.Allocatable.Cpu().MilliValue()
	}
	for _, pod := range c.running().Pods {
		free -= pod.Spec.Containers[0].Resources.Requests.Cpu().MilliValue()
	}

	var barred []string
	for i := 0; free >= 0; i++ {
		barred = append(barred, c.Nodes[i].Name)
		free -= c.Nodes[i].Status.Allocatable.Cpu().MilliValue()
	}
	return strings.Join(barred, ", ")
}

func TestRandomClustersRefuseHarmAndNothingElse(t *testing.T) {
	t.Parallel()
	const noScoring = "plugins: {preScore: {disabled: [{name: '*'}]}, score: {disabled: [{name: '*'}]}}"
	// These change the filters without ruling any node out, so every pod is really offered again.
	sameNodesAllowed := []string{
		configuring(packed, barring("no-such-node")),
		noScoring + ", " + configuring(barring("no-such-node")),
		configuring(hardSpread("kubernetes.io/hostname", 110)),
	}

	for seed := range *randomClusters {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 21))
			c := newRandomCluster(t, random)
			chosen := c.Nodes[random.IntN(len(c.Nodes))]

			replaced := c.running().withSpareFor(chosen)
			if found := replaced.harmOf(configuring(packed, barring(chosen.Name))); found.IsHarmful() {
				t.Errorf("an empty node takes the place of %s, and it says: %s", chosen.Name, found)
			}
			if barred := c.barredUntilOverfull(); !c.harmOf(configuring(barring(barred))).IsHarmful() {
				t.Errorf("the pods cannot fit without %s, and it finds no harm", barred)
			}

			chosen.Spec.Unschedulable = true
			candidate := sameNodesAllowed[seed%len(sameNodesAllowed)]
			if found := c.harmOf(candidate); found.IsHarmful() {
				t.Errorf("with %s cordoned, it says of %s: %s", chosen.Name, candidate, found)
			}
		})
	}
}
