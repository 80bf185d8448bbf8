package snapshot

import (
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
)

// FillMissingReferences adds the namespaces and owners that the pods refer to and the snapshot lacks, and removes
// references to missing claims. A snapshot of only nodes and pods needs this.
func (s *Snapshot) FillMissingReferences() {
	s.AddOwnersOf(s.Pods...)
	s.dropUnknownClaims()
}

// AddOwnersOf adds the namespaces and owners of some pods, which need not be in the snapshot themselves.
func (s *Snapshot) AddOwnersOf(pods ...*corev1.Pod) {
	s.addNamespaces(pods)
	s.addOwners(pods)
}

func (s *Snapshot) addNamespaces(pods []*corev1.Pod) {
	known := sets.KeySet(Index[*corev1.Namespace](s))
	for _, pod := range pods {
		if !known.Has(pod.Namespace) {
			known.Insert(pod.Namespace)
			meta := metav1.ObjectMeta{Name: pod.Namespace, Labels: labels.Set{corev1.LabelMetadataName: pod.Namespace}}
			s.Add(Trim(&corev1.Namespace{ObjectMeta: meta}))
		}
	}
}

// addOwners adds each missing owner, because default topology spreading uses the owner's selector.
// The selector is inferred from the labels that the owner's pods share.
func (s *Snapshot) addOwners(pods []*corev1.Pod) {
	known := sets.New[owner]()
	for _, object := range s.Others {
		known.Insert(ownerOf(object))
	}

	selectors := map[owner]map[string]string{}
	for _, pod := range pods {
		reference := metav1.GetControllerOfNoCopy(pod)
		if reference == nil {
			continue
		}
		missing := owner{reference.Kind, pod.Namespace, reference.Name}
		if known.Has(missing) {
			continue
		}
		if selectors[missing] == nil {
			selectors[missing] = maps.Clone(pod.Labels)
		}
		maps.DeleteFunc(selectors[missing], func(key, value string) bool { return pod.Labels[key] != value })
	}

	for missing, shared := range selectors {
		meta := metav1.ObjectMeta{Namespace: missing.namespace, Name: missing.name}
		selector := &metav1.LabelSelector{MatchLabels: shared}
		switch missing.kind {
		case "ReplicaSet":
			s.Add(Trim(&appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Selector: selector}}))
		case "StatefulSet":
			s.Add(Trim(&appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{Selector: selector}}))
		case "ReplicationController":
			spec := corev1.ReplicationControllerSpec{Selector: shared}
			s.Add(Trim(&corev1.ReplicationController{ObjectMeta: meta, Spec: spec}))
		}
	}
}

// dropUnknownClaims removes from the pods the volumes and devices that the snapshot lacks, and adds a note about it.
func (s *Snapshot) dropUnknownClaims() {
	claims := s.Claims()
	var changed []string
	for i, pod := range s.Pods {
		mayWaitForClaim := pod.Spec.NodeName == "" && len(claims.volumeClaims) > 0
		if known := claims.withoutUnknown(pod, mayWaitForClaim); known != pod {
			s.Pods[i] = known
			changed = append(changed, Key(pod))
		}
	}

	s.WithUnknownClaims = sets.New(changed...).Union(s.WithUnknownClaims)
	if len(changed) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf(
			"Pods are placed without the volumes and devices that the snapshot lacks: %d, such as %s.",
			len(changed), changed[0]))
	}
}
