package harm

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// This file chooses the Trials for a pod that has no node. The schedulers still decide whether the pod fits.

// room is a cluster's nodes, and the total requests of the pods on each, by node name.
type room struct {
	nodes     []*corev1.Node
	requested map[string]corev1.ResourceList
}

func roomOf(cluster *snapshot.Snapshot) room {
	requested := map[string]corev1.ResourceList{}
	for _, pod := range cluster.Pods {
		if requested[pod.Spec.NodeName] == nil {
			requested[pod.Spec.NodeName] = corev1.ResourceList{}
		}
		sums := requested[pod.Spec.NodeName]
		for name, amount := range requestsOf(pod) {
			sum := sums[name]
			sum.Add(amount)
			sums[name] = sum
		}
	}
	return room{cluster.Nodes, requested}
}

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	requests[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return requests
}

// isFreeFor reports whether some node that a pod's node affinity and tolerations allow has room for it now.
func (r room) isFreeFor(pod *corev1.Pod) bool {
	requests := requestsOf(pod)
	affinity := nodeaffinity.GetRequiredNodeAffinity(pod)
	isHard := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }

	return slices.ContainsFunc(r.nodes, func(node *corev1.Node) bool {
		if !fits(requests, r.requested[node.Name], node) {
			return false
		}
		isSelected, _ := affinity.Match(node) // An invalid term selects nothing.
		_, hasUntoleratedTaint := schedulinghelper.FindMatchingUntoleratedTaint(
			klog.Background(), node.Spec.Taints, pod.Spec.Tolerations, isHard, true)
		return isSelected && !hasUntoleratedTaint
	})
}

func fits(requests, taken corev1.ResourceList, node *corev1.Node) bool {
	for name, amount := range requests {
		needed := taken[name].DeepCopy()
		needed.Add(amount)
		if !amount.IsZero() && needed.Cmp(node.Status.Allocatable[name]) > 0 {
			return false
		}
	}
	return true
}

// onEmptyNodes returns a stand-in pod that fits wherever the given pod would if the nodes were empty. The stand-in
// requests nothing. If some nodes are too small, but not all, a node affinity excludes them and isKeptOff is true.
func (r room) onEmptyNodes(pod *corev1.Pod) (standIn *corev1.Pod, isKeptOff bool) {
	requests := requestsOf(pod)
	var tooSmall []string
	for _, node := range r.nodes {
		if !fits(requests, nil, node) {
			tooSmall = append(tooSmall, node.Labels[corev1.LabelHostname])
		}
	}

	standIn = pod.DeepCopy()
	standIn.Name += "-without-requests"
	standIn.Spec.InitContainers = nil
	standIn.Spec.Containers = []corev1.Container{{Name: "none"}}
	standIn.Spec.Resources = nil
	standIn.Spec.Overhead = nil
	isKeptOff = len(tooSmall) > 0 && len(tooSmall) < len(r.nodes)
	if isKeptOff {
		keepOff(standIn, tooSmall)
	}
	return standIn, isKeptOff
}

func keepOff(pod *corev1.Pod, hostnames []string) {
	if pod.Spec.Affinity == nil {
		pod.Spec.Affinity = &corev1.Affinity{}
	}
	if pod.Spec.Affinity.NodeAffinity == nil {
		pod.Spec.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	affinity := pod.Spec.Affinity.NodeAffinity
	if affinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{}},
		}
	}

	elsewhere := corev1.NodeSelectorRequirement{
		Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpNotIn, Values: hostnames,
	}
	terms := affinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	for i := range terms {
		terms[i].MatchExpressions = append(terms[i].MatchExpressions, elsewhere)
	}
}
