// Package estate makes up a cluster with three zones, two sizes of general node, a tainted GPU pool, a DaemonSet, and
// ReplicaSets of 1 to 16 replicas. At scale 1 it has 132 nodes and about 1,400 pods, spread over them.
package estate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

const gpu = "nvidia.com/gpu"

type size struct{ millicores, mebibytes, gpus int64 }

func (s size) list() corev1.ResourceList {
	list := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(s.millicores, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(s.mebibytes<<20, resource.BinarySI),
	}
	if s.gpus > 0 {
		list[gpu] = *resource.NewQuantity(s.gpus, resource.DecimalSI)
	}
	return list
}

type node struct {
	name, zone  string
	whole, free size
}

func (n *node) takes(pod size) bool {
	isOfItsKind := n.whole.gpus > 0 == (pod.gpus > 0)
	hasRoom := n.free.millicores >= pod.millicores && n.free.mebibytes >= pod.mebibytes && n.free.gpus >= pod.gpus
	return isOfItsKind && hasRoom
}

type builder struct {
	snapshot.Snapshot
	nodes []*node
}

// New returns the same cluster for the same arguments.
func New(seed uint64, scale int) *snapshot.Snapshot {
	var b builder
	b.addPool("small", 72*scale, size{16000, 64 << 10, 0})
	b.addPool("large", 36*scale, size{32000, 128 << 10, 0})
	b.addPool("gpu", 24*scale, size{96000, 768 << 10, 8})

	random := rand.New(rand.NewPCG(seed, 0))
	oneOf := func(values ...int64) int64 { return values[random.IntN(len(values))] }
	for i := range 200 * scale {
		cpu := oneOf(100, 250, 500, 500, 1000, 1000, 2000, 4000)
		each := size{cpu, cpu * oneOf(1, 2, 4, 4, 8) * 1024 / 1000, 0}
		b.addWorkload(fmt.Sprint("service-", i), oneOf(1, 2, 2, 3, 3, 4, 6, 8, 12, 16), each)
	}
	for i := range 14 * scale {
		gpus := oneOf(1, 1, 1, 2)
		b.addWorkload(fmt.Sprint("model-", i), oneOf(2, 4, 6, 8), size{6000 * gpus, 48 << 10 * gpus, gpus})
	}
	return &b.Snapshot
}

func (b *builder) addPool(pool string, count int, each size) {
	for i := range count {
		n := &node{name: fmt.Sprint(pool, "-", i), zone: fmt.Sprint("zone-", i%3), whole: each, free: each}
		object := &corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
		object.Name = n.name
		object.Labels = map[string]string{corev1.LabelHostname: n.name, corev1.LabelTopologyZone: n.zone, "pool": pool}
		object.Status.Allocatable = each.list()
		object.Status.Allocatable[corev1.ResourcePods] = resource.MustParse("110")
		if each.gpus > 0 {
			object.Spec.Taints = []corev1.Taint{{Key: gpu, Effect: corev1.TaintEffectNoSchedule}}
		}
		b.Nodes = append(b.Nodes, object)
		b.nodes = append(b.nodes, n)
		b.addPod("DaemonSet", "logs", n, size{200, 256, 0})
	}
}

// addWorkload gives each replica the emptiest node, among the nodes and zones that have the fewest of them.
func (b *builder) addWorkload(name string, replicas int64, each size) {
	placed := map[string]int{}
	freeShare := func(n *node) float64 { return float64(n.free.millicores) / float64(n.whole.millicores) }
	for range replicas {
		fitting := slices.DeleteFunc(slices.Clone(b.nodes), func(n *node) bool { return !n.takes(each) })
		best := slices.MinFunc(fitting, func(x, y *node) int {
			return cmp.Or(placed[x.name]-placed[y.name], placed[x.zone]-placed[y.zone],
				cmp.Compare(freeShare(y), freeShare(x)))
		})
		placed[best.name]++
		placed[best.zone]++
		b.addPod("ReplicaSet", name, best, each)
	}
}

func (b *builder) addPod(kind, owner string, on *node, requests size) {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}}
	pod.Name = fmt.Sprint(owner, "-", len(b.Pods))
	pod.Namespace = metav1.NamespaceDefault
	pod.Labels = map[string]string{"app": owner}
	pod.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: kind, Name: owner, UID: types.UID(owner), Controller: new(true)},
	}
	pod.Spec.NodeName = on.name
	pod.Spec.RestartPolicy = corev1.RestartPolicyAlways
	resources := corev1.ResourceRequirements{Limits: requests.list()}
	pod.Spec.Containers = []corev1.Container{{Name: "app", Resources: resources}}
	if on.whole.gpus > 0 {
		pod.Spec.Tolerations = []corev1.Toleration{{Key: gpu, Operator: corev1.TolerationOpExists}}
	}
	pod.Status.Phase = corev1.PodRunning
	b.Pods = append(b.Pods, pod)

	on.free.millicores -= requests.millicores
	on.free.mebibytes -= requests.mebibytes
	on.free.gpus -= requests.gpus
}
