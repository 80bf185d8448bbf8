package planned

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Replicas makes any number of further pods of one workload.
type Replicas struct {
	// Workload is its name, as snapshot.Workload gives it.
	Workload string
	// Current is how many of its pods have a node, and InFile how many a file asks for.
	Current, InFile int
	// Notes say what is left out of the pods.
	Notes []string

	workload *workload
	// first is the number of the first new pod. It is above that of any pod with the same prefix.
	first    int
	admitter *admitter
	claims   map[string]*corev1.PersistentVolumeClaim
}

// Replicas returns those of the Plan's one workload. It adds the Plan's other objects to the cluster.
func (p *Plan) Replicas(cluster *snapshot.Snapshot) (*Replicas, error) {
	if len(p.workloads) != 1 {
		return nil, fmt.Errorf("it has %d workloads; give a file with one", len(p.workloads))
	}
	w := *p.workloads[0]
	w.isNumbered = true
	replicas, err := newReplicas(cluster, &w, p.addObjects(cluster, p.claims))
	if err == nil {
		replicas.InFile = int(w.replicas)
	}
	return replicas, err
}

// ReplicasOf returns those of a workload on the cluster. A kind may be given as kubectl takes it, such as deploy.
func ReplicasOf(cluster *snapshot.Snapshot, kind, namespace, name string) (*Replicas, error) {
	byWorkload := snapshot.ByWorkload(append(cluster.WithoutTerminatingPods().Pods, cluster.IdlePods()...))
	found, err := snapshot.FindWorkload(slices.Sorted(maps.Keys(byWorkload)), kind, namespace, name)
	if err != nil {
		return nil, err
	}

	// A pod shows what admission has added to the template, and the newest is of the current revision.
	newest := slices.MaxFunc(byWorkload[found], func(a, b *corev1.Pod) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	if snapshot.BelongsToNode(newest) || snapshot.IsPinnedByController(newest) {
		return nil, fmt.Errorf("no scheduler chooses the nodes of %s, so it cannot be scaled", found)
	}
	w := &workload{
		meta: metav1.ObjectMeta{Name: name, Namespace: namespace},
		template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: newest.Labels},
			Spec:       *newest.Spec.DeepCopy(),
		},
		owner:      newest.OwnerReferences,
		isNumbered: true,
	}
	w.template.Spec.NodeName = ""
	w.template.Spec.SchedulingGates = nil
	w.takeOwnClaimsFrom(newest, cluster)

	replicas, err := newReplicas(cluster, w, newAdmitter(cluster))
	if err != nil {
		return nil, err
	}
	replicas.Workload = found
	for _, pod := range byWorkload[found] {
		if pod.Spec.NodeName != "" {
			replicas.Current++
		}
	}
	return replicas, nil
}

// takeOwnClaimsFrom turns a StatefulSet pod's own claims, which end in its name, back into templates.
func (w *workload) takeOwnClaimsFrom(pod *corev1.Pod, cluster *snapshot.Snapshot) {
	claims := snapshot.Index[*corev1.PersistentVolumeClaim](cluster)
	w.template.Spec.Volumes = slices.DeleteFunc(w.template.Spec.Volumes, func(volume corev1.Volume) bool {
		claim := claims[snapshot.KeyOf(pod.Namespace, snapshot.ClaimName(pod, &volume))]
		isOwn := claim != nil && volume.PersistentVolumeClaim != nil && claim.Name == volume.Name+"-"+pod.Name
		if isOwn {
			template := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: volume.Name}, Spec: claim.Spec}
			template.Spec.VolumeName = ""
			w.claims = append(w.claims, template)
		}
		return isOwn
	})
}

func newReplicas(cluster *snapshot.Snapshot, w *workload, admitter *admitter) (*Replicas, error) {
	isPerPod := func(claim corev1.PodResourceClaim) bool { return claim.ResourceClaimTemplateName != nil }
	if slices.ContainsFunc(w.template.Spec.ResourceClaims, isPerPod) {
		return nil, errors.New("its pods get devices from a ResourceClaimTemplate, which a snapshot does not hold, " +
			"so they cannot be counted")
	}

	r := &Replicas{workload: w, admitter: admitter, claims: snapshot.Index[*corev1.PersistentVolumeClaim](cluster)}
	for _, pod := range cluster.Pods {
		suffix, hasPrefix := strings.CutPrefix(pod.Name, w.meta.Name+"-")
		if number, err := strconv.Atoi(suffix); err == nil && hasPrefix && pod.Namespace == w.meta.Namespace {
			r.first = max(r.first, number+1)
		}
	}

	example := r.Example()
	cluster.AddOwnersOf(example)

	r.Workload = snapshot.Workload(example)
	r.Notes = admitter.notes()
	return r, nil
}

// UseDefaultScheduler gives the new pods to default-scheduler, whichever their template names.
func (r *Replicas) UseDefaultScheduler() {
	r.workload.template.Spec.SchedulerName = corev1.DefaultSchedulerName
}

// Example returns the first new pod.
func (r *Replicas) Example() *corev1.Pod {
	pod, _ := r.New(0)
	return pod
}

// ClaimsOfEach returns the claims that are made for a replica that has never existed.
func (r *Replicas) ClaimsOfEach() []*corev1.PersistentVolumeClaim {
	_, claims := r.workload.replica(r.first + MaxPods)
	for _, claim := range claims {
		r.admitter.admitClaim(claim)
	}
	return claims
}

// New returns a new pod, counted from 0, and the claims to create for it.
// A StatefulSet's claim that is left from an earlier replica is used again.
func (r *Replicas) New(index int) (*corev1.Pod, []*corev1.PersistentVolumeClaim) {
	pod, claims := r.workload.replica(r.first + index)
	claims = slices.DeleteFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool {
		return r.claims[snapshot.Key(claim)] != nil || !r.admitter.admitClaim(claim)
	})
	r.admitter.admitPod(pod)
	return pod, claims
}
