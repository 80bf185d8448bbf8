package fit

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type size struct{ cpu, memory int64 }

func (s size) list() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewQuantity(s.cpu, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(s.memory, resource.DecimalSI),
	}
}

func (s size) pod(name, node string) *corev1.Pod {
	containers := []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: s.list()}}}
	spec := corev1.PodSpec{NodeName: node, Containers: containers}
	owners := []metav1.OwnerReference{{Kind: "ReplicaSet", Controller: new(true)}}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, OwnerReferences: owners}, Spec: spec}
}

func (s size) node(name string, labels map[string]string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	node.Status.Allocatable = s.list()
	node.Status.Allocatable[corev1.ResourcePods] = resource.MustParse("100")
	return node
}

// fewestByTrial tries every set of a full node's pods.
func fewestByTrial(placedPods []size, wanted size) int {
	fewest := len(placedPods) + 1
	for set := range uint(1) << len(placedPods) {
		var freed size
		for i, r := range placedPods {
			if set&(1<<i) != 0 {
				freed = size{freed.cpu + r.cpu, freed.memory + r.memory}
			}
		}
		if freed.cpu >= wanted.cpu && freed.memory >= wanted.memory {
			fewest = min(fewest, bits.OnesCount(set))
		}
	}
	return fewest
}

func TestTheMovesAreTheFewest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pool := map[string]string{"pool": "a"}
	for round := range 300 {
		c := NewCluster()
		c.Permissions = Permissions{Nodes: true, AllPods: true, Budgets: true}
		c.AddNode(size{1000, 1000}.node("spare", nil))

		wanted := size{1 + random.Int64N(8), 1 + random.Int64N(8)}
		fewest := maxMoves
		for _, node := range []string{"a", "b", "c"} {
			var placedPods []size
			var total size
			for i := range 8 {
				r := size{1 + random.Int64N(4), 1 + random.Int64N(4)}
				placedPods = append(placedPods, r)
				total = size{total.cpu + r.cpu, total.memory + r.memory}
				c.AddPod(r.pod(fmt.Sprint(node, i), node))
			}
			c.AddNode(total.node(node, pool))
			fewest = min(fewest, fewestByTrial(placedPods, wanted))
		}

		pod := wanted.pod("new", "")
		pod.Spec.NodeSelector = pool
		if d := c.Diagnose(pod); d.Cause != Full || len(d.Help[0].Moves) != fewest {
			t.Fatalf("round %d: %d moves are enough, and it says %+v", round, fewest, d)
		}
	}
}

func TestAnotherSchedulersPodIsNotMoved(t *testing.T) {
	c := NewCluster()
	c.Permissions = Permissions{Nodes: true, AllPods: true, Budgets: true}
	c.AddNode(size{4, 4}.node("a", nil))
	c.AddNode(size{2, 2}.node("b", nil))
	gang := size{1, 1}.pod("gang", "a")
	gang.Spec.SchedulerName = "volcano"
	c.AddPod(gang)

	help := c.Diagnose(size{4, 4}.pod("new", "")).Help[0]
	if help.Action != NoSafeMove || !strings.Contains(help.Text, "gang names the scheduler volcano") {
		t.Errorf("it says %+v", help)
	}
}

func TestAMoveIsSafeWhereverTheSchedulerPutsEachPod(t *testing.T) {
	disks := func(names ...string) map[string]string {
		labels := map[string]string{}
		for _, name := range names {
			labels[name] = "true"
		}
		return labels
	}
	movesWith := func(nodes ...*corev1.Node) []Move {
		c := NewCluster()
		c.Permissions = Permissions{Nodes: true, AllPods: true, Budgets: true}
		for _, node := range append(nodes, size{7, 7}.node("a", disks("ssd", "hdd"))) {
			c.AddNode(node)
		}
		large := size{4, 4}.pod("large", "a")
		large.Spec.NodeSelector = disks("hdd")
		c.AddPod(large)
		small := size{3, 3}.pod("small", "a")
		small.Spec.NodeSelector = disks("ssd")
		c.AddPod(small)
		return c.Diagnose(size{7, 7}.pod("new", "")).Help[0].Moves
	}

	// The large pod could take c, the only node for the small one.
	got := movesWith(size{4, 4}.node("b", disks("hdd")), size{6, 6}.node("c", disks("ssd", "hdd")))
	if want := []Move{{Pod: "small", To: "c"}, {Pod: "large", To: "b"}}; !slices.Equal(got, want) {
		t.Errorf("the moves are %v", got)
	}
}

func TestPodsThatCouldCrowdEachOtherOutAreNotMoved(t *testing.T) {
	c := NewCluster()
	c.Permissions = Permissions{Nodes: true, AllPods: true, Budgets: true}
	c.AddNode(size{10, 10}.node("a", nil))
	c.AddNode(size{4, 4}.node("b", nil))
	c.AddNode(size{6, 6}.node("c", nil))
	// They fit as 4 and 3+3, but not once the 4 has gone to c.
	for name, amount := range map[string]int64{"x": 4, "y": 3, "z": 3} {
		c.AddPod(size{amount, amount}.pod(name, "a"))
	}
	for _, help := range c.Diagnose(size{10, 10}.pod("new", "")).Help {
		if help.Action == MovePods {
			t.Errorf("it says %+v", help)
		}
	}
}
