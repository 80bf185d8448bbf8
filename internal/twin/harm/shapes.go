package harm

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// maxShapes is more than trialTime allows on a cluster that has as many.
const maxShapes = 10000

// Shape is one pod that stands for all that a scheduler cannot tell from it.
type Shape struct {
	Pod  *corev1.Pod
	Pods int

	isVital bool
	// rank counts the larger shapes that ask for the same.
	rank int
	need need
}

// need is what a pod asks of a node, whoever it belongs to.
type need struct {
	spec snapshot.Digest
	// nodeKind is set for a pod that is tied to its node or near it.
	nodeKind string
}

type shapeKey struct {
	need
	// family is the owner, or else the labels by which a Service may select the pod.
	family    string
	isPending bool
}

// Shapes groups the pods that a scheduler would place if they were created again. The vital ones come first,
// and then one for each distinct need, so that a sample misses as little as it can.
func Shapes(cluster *snapshot.Snapshot, candidate schedconfig.Config, isVital func(*corev1.Pod) bool) []Shape {
	kinds := nodeKinds(cluster.Nodes, candidate)
	var keys []shapeKey
	alike := map[shapeKey][]*corev1.Pod{}
	for _, pod := range cluster.Pods {
		if !meetsScheduler(pod) {
			continue
		}
		key := shapeKey{needOf(pod, kinds), familyOf(pod), pod.Spec.NodeName == ""}
		if alike[key] == nil {
			keys = append(keys, key)
		}
		alike[key] = append(alike[key], pod)
	}

	isCordoned := map[string]bool{}
	for _, node := range cluster.Nodes {
		isCordoned[node.Name] = node.Spec.Unschedulable
	}
	var shapes []Shape
	for _, key := range keys {
		pod := mostTelling(alike[key], isCordoned)
		shape := Shape{Pod: tiedToItsNode(pod), Pods: len(alike[key]), isVital: isVital(pod), need: key.need}
		shapes = append(shapes, shape)
	}

	slices.SortStableFunc(shapes, func(a, b Shape) int { return b.Pods - a.Pods })
	ranks := map[need]int{}
	for i := range shapes {
		shapes[i].rank = ranks[shapes[i].need]
		ranks[shapes[i].need]++
	}
	slices.SortStableFunc(shapes, func(a, b Shape) int { return cmp.Or(a.group()-b.group(), a.rank-b.rank) })
	return shapes
}

// mostTelling picks a pod that could return to its node, where most of its like are. Spreading strands that one first.
func mostTelling(pods []*corev1.Pod, isCordoned map[string]bool) *corev1.Pod {
	counts := map[string]int{}
	for _, pod := range pods {
		if !isCordoned[pod.Spec.NodeName] {
			counts[pod.Spec.NodeName]++
		}
	}
	return slices.MaxFunc(pods, func(a, b *corev1.Pod) int { return counts[a.Spec.NodeName] - counts[b.Spec.NodeName] })
}

// group puts the pending pods last, since most of them fit nowhere under any configuration.
func (s Shape) group() int {
	switch {
	case s.isVital:
		return 0
	case s.Pod.Spec.NodeName != "":
		return 1
	}
	return 2
}

func meetsScheduler(pod *corev1.Pod) bool {
	isLeaving := pod.DeletionTimestamp != nil
	return !isLeaving && !snapshot.IsStatic(pod) && !snapshot.IsPinned(pod) && len(pod.Spec.SchedulingGates) == 0
}

func familyOf(pod *corev1.Pod) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return fmt.Sprint(pod.Namespace, pod.Labels)
	}
	return pod.Namespace + " " + owner.Kind + " " + owner.Name
}

func needOf(pod *corev1.Pod, nodeKinds map[string]string) need {
	spec := pod.Spec
	spec.NodeName, spec.Volumes = "", nil
	spec.InitContainers, spec.Containers = withoutNames(spec.InitContainers), withoutNames(spec.Containers)
	if snapshot.IsDaemon(pod) && pod.Spec.NodeName != "" {
		spec.Affinity = nil // It names the node.
	}

	found := need{spec: snapshot.DigestOf(&corev1.Pod{Spec: spec})}
	if snapshot.IsDaemon(pod) || len(pod.Spec.Volumes) > 0 {
		found.nodeKind = "on " + nodeKinds[pod.Spec.NodeName]
	}
	return found
}

func withoutNames(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		containers[i].Name, containers[i].Image = "", ""
	}
	return containers
}

// nodeKinds also tells apart the nodes that the candidate does, if only by their names.
func nodeKinds(nodes []*corev1.Node, candidate schedconfig.Config) map[string]string {
	kinds := snapshot.NodeKinds(nodes)
	for _, profile := range candidate.Profiles {
		allows := allowedNodes(profile)
		for _, node := range nodes {
			if !allows(node) {
				kinds[node.Name] += " barred from " + profile.SchedulerName
			}
		}
	}
	return kinds
}

// allowedNodes applies the affinity that a profile adds to every pod.
func allowedNodes(profile schedconfig.Profile) func(*corev1.Node) bool {
	added := schedconfig.ArgsOf[schedulerv1.NodeAffinityArgs](profile, "NodeAffinity").AddedAffinity
	pod := &corev1.Pod{Spec: corev1.PodSpec{Affinity: &corev1.Affinity{NodeAffinity: added}}}
	required := nodeaffinity.GetRequiredNodeAffinity(pod)
	return func(node *corev1.Node) bool {
		matches, _ := required.Match(node) // The scheduler itself refuses a malformed term.
		return matches
	}
}

// tiedToItsNode gives a DaemonSet's pod the affinity that its controller does, in case a file has left that out.
func tiedToItsNode(pod *corev1.Pod) *corev1.Pod {
	if !snapshot.IsDaemon(pod) || pod.Spec.NodeName == "" || pod.Spec.Affinity != nil {
		return pod
	}
	byName := corev1.NodeSelectorRequirement{
		Key:      metav1.ObjectNameField,
		Operator: corev1.NodeSelectorOpIn,
		Values:   []string{pod.Spec.NodeName},
	}
	tied := *pod
	tied.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{byName}}},
		},
	}}
	return &tied
}
