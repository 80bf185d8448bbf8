package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
)

// maxPending limits a sample's pending pods, and separately its idle workloads, so that they leave room for nodes.
const maxPending = 5000

// Bounds limit the size of a snapshot.
// The result is a sample without the nodes' images, so it can show whether pods fit, but not which node they would get.
type Bounds struct {
	// Weight is the most that Snapshot.Weight may be.
	Weight int64
	// MaxBytesFor may lower Weight, given how many pods have been seen so far. It may be nil.
	MaxBytesFor func(pods int) int64
	// KeptLabel marks the nodes that are never left out.
	KeptLabel string
}

// TakeWithin reads as many of a cluster's nodes as the Bounds allow, each with all its pods and their claims.
// Nodes with the KeptLabel, and objects that belong to no node, are kept even if they exceed the Bounds.
func TakeWithin(ctx context.Context, client kubernetes.Interface, bounds Bounds) (*Snapshot, error) {
	return take(ctx, client, Kinds, newSample(bounds))
}

// nodeContents is a node with all that belongs to it.
type nodeContents struct {
	node      *corev1.Node
	pods      []*corev1.Pod
	others    []Object
	weight    int64
	isDropped bool
}

// sample is a collector that drops whole nodes whenever it exceeds its Bounds. See order for which go first.
type sample struct {
	Bounds
	templates templates

	held   []*nodeContents
	byNode map[string]*nodeContents
	// shared has the objects that belong to no single node. It is never dropped.
	shared nodeContents
	// claims maps each claim to the node whose pods use it, or to shared if there is no single such node.
	claims map[claim]*nodeContents
	weight int64

	isOrdered           bool
	nodesSeen, podsSeen int
	// idleSeen counts the workloads with no pod.
	idleSeen int
}

func newSample(bounds Bounds) *sample {
	return &sample{
		Bounds: bounds, templates: templates{}, byNode: map[string]*nodeContents{}, claims: map[claim]*nodeContents{},
	}
}

type claim struct {
	key      string
	isDevice bool
}

func (s *sample) add(object Object) {
	switch o := object.(type) {
	case *corev1.Node:
		s.addNode(o)
		return // No node is dropped until all have been listed.
	case *corev1.Pod:
		s.addPod(o)
	default:
		s.addOther(o)
	}
	s.dropNodes()
}

func (s *sample) addNode(node *corev1.Node) {
	node.Status.Images = nil // Images only affect scoring, and make up most of a Node's size.
	held := &nodeContents{node: node}
	s.held = append(s.held, held)
	s.byNode[node.Name] = held
	s.nodesSeen++
	s.addWeight(held, node)
}

func (s *sample) addPod(pod *corev1.Pod) {
	if hasEnded(pod) {
		return
	}
	s.podsSeen++
	if s.MaxBytesFor != nil && s.podsSeen%1000 == 0 {
		s.Weight = min(s.Weight, s.MaxBytesFor(s.podsSeen))
	}

	holder := s.byNode[pod.Spec.NodeName]
	if pod.Spec.NodeName == "" && len(s.shared.pods) < maxPending {
		holder = &s.shared
	}
	if holder == nil {
		return
	}

	s.templates.share(pod)
	holder.pods = append(holder.pods, pod)
	s.addWeight(holder, pod)
	s.noteClaimsOf(pod, holder)
}

func (s *sample) noteClaimsOf(pod *corev1.Pod, holder *nodeContents) {
	for i := range pod.Spec.Volumes {
		s.noteUse(claim{key: KeyOf(pod.Namespace, ClaimName(pod, &pod.Spec.Volumes[i]))}, holder)
	}
	for _, entry := range pod.Spec.ResourceClaims {
		s.noteUse(claim{key: KeyOf(pod.Namespace, DeviceClaimName(pod, entry)), isDevice: true}, holder)
	}
	if name := ExtendedClaimName(pod); name != "" {
		s.noteUse(claim{key: KeyOf(pod.Namespace, name), isDevice: true}, holder)
	}
}

func (s *sample) noteUse(used claim, holder *nodeContents) {
	if s.claims[used] != nil && s.claims[used] != holder {
		holder = &s.shared
	}
	s.claims[used] = holder
}

func (s *sample) addOther(object Object) {
	// Claims are listed later, so any of them may exist.
	next := nextPodsOf(object, func(string) bool { return true })
	if len(next) > 0 {
		s.idleSeen++
	}
	if len(next) > 0 && s.idleSeen > maxPending {
		return
	}
	for _, pod := range next {
		s.noteClaimsOf(pod, &s.shared)
	}

	holder := s.holderOf(object)
	if holder != nil && !holder.isDropped {
		holder.others = append(holder.others, object)
		s.addWeight(holder, object)
	}
}

// holderOf returns the node that an object is kept and dropped with, or shared.
// It returns nil if no pod or node in the sample needs the object.
func (s *sample) holderOf(object Object) *nodeContents {
	switch o := object.(type) {
	case *storagev1.CSINode:
		return s.byNode[o.Name]
	case *resourcev1.ResourceSlice:
		if ptr.Deref(o.Spec.NodeName, "") != "" {
			return s.byNode[*o.Spec.NodeName]
		}
	case *resourcev1.ResourceClaim:
		return s.claims[claim{key: Key(o), isDevice: true}]
	case *corev1.PersistentVolumeClaim:
		return s.claims[claim{key: Key(o)}]
	case *corev1.PersistentVolume:
		if o.Spec.ClaimRef != nil {
			return s.claims[claim{key: KeyOf(o.Spec.ClaimRef.Namespace, o.Spec.ClaimRef.Name)}]
		}
	}
	return &s.shared
}

func (s *sample) addWeight(holder *nodeContents, object Object) {
	added := weight(object)
	holder.weight += added
	s.weight += added
}

func (s *sample) dropNodes() {
	for s.weight > s.Weight && len(s.held) > 1 {
		if !s.isOrdered {
			s.order()
		}
		last := s.held[len(s.held)-1]
		if s.isKept(last.node) {
			return
		}

		s.held = slices.Delete(s.held, len(s.held)-1, len(s.held))
		s.weight -= last.weight
		delete(s.byNode, last.node.Name)
		for _, pod := range last.pods {
			s.templates.forget(pod)
		}
		*last = nodeContents{isDropped: true}
	}
}

func (s *sample) isKept(node *corev1.Node) bool {
	_, hasLabel := node.Labels[s.KeptLabel]
	return hasLabel
}

// order sorts the nodes with the KeptLabel first, then one node of each of the NodeGroupKeys, then the rest in a
// pseudo-random order. Nodes are dropped from the end.
func (s *sample) order() {
	shuffled := func(h *nodeContents) uint32 { return crc32.ChecksumIEEE([]byte(h.node.Name)) }
	slices.SortFunc(s.held, func(a, b *nodeContents) int { return cmp.Compare(shuffled(a), shuffled(b)) })

	const (
		kept           = 0
		firstOfItsKind = 1
		other          = 2
	)
	kinds := NodeGroupKeys(s.nodes())
	seen := sets.New[string]()
	rank := map[*nodeContents]int{}
	for _, held := range s.held {
		kind := kinds[held.node.Name]
		switch {
		case s.isKept(held.node):
			rank[held] = kept
		case !seen.Has(kind):
			rank[held] = firstOfItsKind
		default:
			rank[held] = other
		}
		seen.Insert(kind)
	}
	slices.SortStableFunc(s.held, func(a, b *nodeContents) int { return rank[a] - rank[b] })
	s.isOrdered = true
}

func (s *sample) nodes() (nodes []*corev1.Node) {
	for _, held := range s.held {
		nodes = append(nodes, held.node)
	}
	return nodes
}

func (s *sample) result() *Snapshot {
	s.dropNodes()
	snapshot := &Snapshot{Nodes: s.nodes()}
	for _, held := range append(s.held, &s.shared) {
		snapshot.Pods = append(snapshot.Pods, held.pods...)
		snapshot.Others = append(snapshot.Others, held.others...)
	}

	if len(snapshot.Nodes) < s.nodesSeen || len(s.shared.pods) == maxPending {
		snapshot.Notes = []string{fmt.Sprintf(
			"The cluster is too large for the twin, which held a sample: %d of %d nodes and %d of %d pods.",
			len(snapshot.Nodes), s.nodesSeen, len(snapshot.Pods), s.podsSeen)}
	}
	if s.idleSeen > maxPending {
		snapshot.Notes = append(snapshot.Notes, fmt.Sprintf(
			"The twin held only %d of the %d workloads that have no pod.", maxPending, s.idleSeen))
	}
	return snapshot
}
