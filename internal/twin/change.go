package twin

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

// Twin is a scheduler that keeps running, so that one Change after another can be tried. Use it from one goroutine.
type Twin interface {
	Apply(ctx context.Context, change Change) (Effect, error)
	Close()
}

// Change is something that happens to a cluster. Its parts take effect in the order of the fields.
type Change struct {
	// Reset first brings back the cluster that the Twin was opened with.
	Reset bool `json:"reset,omitempty"`
	// Nodes take the place of those with the same names.
	Nodes []*corev1.Node `json:"nodes,omitempty"`
	// Claims are created.
	Claims []*corev1.PersistentVolumeClaim `json:"claims,omitempty"`
	// Delete names pods by their snapshot.Key. A pod that has been placed again goes by the key of its original.
	Delete []string `json:"delete,omitempty"`

	// Terminate is like Delete, except that the pods stay on their nodes as terminating, as on a node that is lost.
	Terminate []string `json:"terminate,omitempty"`
	// DeleteTerminating removes all those pods.
	DeleteTerminating bool `json:"deleteTerminating,omitempty"`
	// Place has pods to offer in this order. They need not be among the cluster's.
	// Pods that find no node are offered again for as long as that places more of them.
	Place []*corev1.Pod `json:"place,omitempty"`
	// MayPreempt lets those pods preempt others, as their own policy allows.
	MayPreempt bool `json:"mayPreempt,omitempty"`
}

// Effect is what the scheduler has made of a Change.
type Effect struct {
	// Answers has one for each pod to Place, by snapshot.Key.
	Answers map[string]Answer `json:"answers"`
	// Victims are the pods that were preempted, by snapshot.Key. They are not placed again.
	Victims []string `json:"victims,omitempty"`
}

// openTwin is the Twin of a session.
type openTwin struct {
	*session
	// replacements holds the offer that has put each pod on its present node, by the key of the original.
	replacements map[string]*offer
	terminating  []*corev1.Pod
}

func newOpenTwin(ctx context.Context, server *api.Server, task Task) (*openTwin, error) {
	s, err := startSession(ctx, server, task, func(int, int) {})
	s.store.StartJournal()
	return &openTwin{session: s, replacements: map[string]*offer{}}, err
}

func (t *openTwin) apply(ctx context.Context, change Change) (Effect, error) {
	if change.Reset {
		t.reset()
	}
	for _, node := range change.Nodes {
		t.store.Put(node.DeepCopy())
	}
	for _, claim := range change.Claims {
		t.store.Put(claim.DeepCopy())
	}
	for _, key := range change.Delete {
		t.delete(key)
	}

	for _, key := range change.Terminate {
		t.terminate(key)
	}
	if change.DeleteTerminating {
		for _, pod := range t.terminating {
			t.store.Delete(pod)
		}
		t.terminating = nil
	}
	// New pods are not enough to need this, since the scheduler sees them in their order.
	changedObjects := len(change.Nodes) + len(change.Claims) + len(change.Delete) + len(change.Terminate)
	if change.Reset || change.DeleteTerminating || changedObjects > 0 {
		if err := t.awaitCaches(ctx); err != nil {
			return Effect{}, err
		}
	}
	return t.place(ctx, change)
}

func (t *openTwin) reset() {
	t.store.Undo(t.store.EndJournal())
	t.store.StartJournal()
	clear(t.offers)
	clear(t.replacements)
	clear(t.extendedClaims)
	t.terminating = nil
}

// terminate leaves a copy under another name, so that the original's key is free for its replacement.
func (t *openTwin) terminate(key string) {
	t.delete(key)
	pod := t.pods[key].DeepCopy()
	pod.Name += ".terminating"
	pod.UID += ".terminating"
	pod.DeletionTimestamp = new(metav1.Now())
	t.store.Put(pod)
	t.terminating = append(t.terminating, pod)
}

func (t *openTwin) delete(key string) {
	if replacement := t.replacements[key]; replacement != nil {
		t.withdraw(replacement)
		delete(t.replacements, key)
	} else if original := t.pods[key]; original != nil {
		t.store.Delete(original)
	}

	// Its devices are free for others, even if it is not placed again.
	if original := t.pods[key]; original != nil && snapshot.HasDeviceClaim(original) {
		isGone := func(pod string) bool { return originalName(pod) == key }
		for _, claim := range api.List[*resourcev1.ResourceClaim](t.store) {
			if claim.Namespace == original.Namespace {
				t.store.Put(withoutConsumers(claim, isGone))
			}
		}
	}
}

func (t *openTwin) place(ctx context.Context, change Change) (Effect, error) {
	effect := Effect{Answers: map[string]Answer{}}
	for waiting := change.Place; len(waiting) > 0; {
		var unplaced []*corev1.Pod
		// isWorthRetrying says that a pod has been placed after another had failed, perhaps one that it must be near.
		isWorthRetrying := false
		for len(waiting) > 0 {
			batch := nextBatch(waiting)
			waiting = waiting[len(batch):]
			offers, err := t.offerAll(ctx, batch, change.MayPreempt)
			if err != nil {
				return Effect{}, err
			}

			for i, o := range offers {
				key := snapshot.Key(batch[i])
				effect.Answers[key] = o.answer
				if o.answer.Node == "" {
					unplaced = append(unplaced, batch[i])
					continue
				}
				t.replacements[key] = o
				isWorthRetrying = isWorthRetrying || len(unplaced) > 0
			}
		}
		if isWorthRetrying {
			waiting = slices.DeleteFunc(unplaced, dependsOnNoOtherPod)
		}
	}

	for _, victim := range t.evicted {
		effect.Victims = append(effect.Victims, snapshot.Key(victim))
		delete(t.replacements, snapshot.Key(victim))
	}
	t.evicted = nil
	return effect, nil
}

// dependsOnNoOtherPod reports whether more pods in the cluster can only make it harder to place this one.
// A profile's default spread does not show in a pod, so any replica may have one.
func dependsOnNoOtherPod(pod *corev1.Pod) bool {
	hasPodAffinity := pod.Spec.Affinity != nil && pod.Spec.Affinity.PodAffinity != nil
	return !hasPodAffinity && len(pod.Spec.TopologySpreadConstraints) == 0 && snapshot.IsBare(pod)
}

func (t *openTwin) offerAll(ctx context.Context, pods []*corev1.Pod, mayPreempt bool) ([]*offer, error) {
	var offers []*offer
	for _, pod := range pods {
		offered := snapshot.OnNode(pod, "")
		offered.Status.NominatedNodeName = ""
		if !mayPreempt {
			offered.Spec.PreemptionPolicy = new(corev1.PreemptNever)
		}
		offers = append(offers, t.offer(offered))
	}
	return offers, t.await(ctx, offers...)
}
