// Package planned generates the pods of workloads that are not on a cluster yet, as their controllers would.
package planned

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// MaxPods is the most pods that a Plan may have.
const MaxPods = 10000

// Plan is what some files would add to a cluster.
type Plan struct {
	// Namespace is the default for objects that have none.
	Namespace string

	pods []*corev1.Pod
	// claims are in the files, and podsClaims are made for the pods.
	claims, podsClaims []*corev1.PersistentVolumeClaim
	others             []snapshot.Object
	workloads          []*workload
	passedOver         snapshot.SkippedKinds
}

// Read adds a file's workloads, and its other objects that affect scheduling, such as claims and Services.
func (p *Plan) Read(file io.Reader) error {
	if p.passedOver == nil {
		p.passedOver = snapshot.SkippedKinds{}
	}
	before := len(p.workloads)
	if err := snapshot.EachItem(file, p.readItem); err != nil {
		return err
	}
	if len(p.workloads) == before {
		return errors.New("it would create no pod; give a Deployment, StatefulSet, ReplicaSet, Job or Pod")
	}
	return nil
}

func (p *Plan) readItem(item snapshot.Item) error {
	w, err := readWorkload(item)
	if err != nil {
		return err
	}
	if w != nil {
		return p.addWorkload(w)
	}

	object, err := item.Object()
	if object == nil {
		p.passedOver.Add(item)
		return err
	}
	if item.Namespace == "" && object.GetNamespace() != "" {
		object.SetNamespace(p.Namespace)
	}
	claim, isClaim := object.(*corev1.PersistentVolumeClaim)
	if isClaim {
		p.claims = append(p.claims, claim)
	} else {
		p.others = append(p.others, object)
	}
	return nil
}

func (p *Plan) addWorkload(w *workload) error {
	if len(p.pods)+int(w.replicas) > MaxPods {
		return fmt.Errorf("it brings the planned pods to %d, and the limit is %d; lower the replicas",
			len(p.pods)+int(w.replicas), MaxPods)
	}
	w.meta.Namespace = cmp.Or(w.meta.Namespace, p.Namespace)
	p.workloads = append(p.workloads, w)
	for i := range int(w.replicas) {
		pod, claims := w.replica(i)
		p.pods = append(p.pods, pod)
		p.podsClaims = append(p.podsClaims, claims...)
	}
	return nil
}

// AddTo appends the planned pods to a cluster's own, and returns them.
// It adds the plan's other objects only if the cluster does not already have them.
func (p *Plan) AddTo(cluster *snapshot.Snapshot) ([]*corev1.Pod, error) {
	admitter := p.addObjects(cluster, slices.Concat(p.claims, p.podsClaims))
	taken := sets.New(snapshot.Keys(cluster.Pods)...)
	for _, pod := range p.pods {
		if taken.Has(snapshot.Key(pod)) {
			return nil, fmt.Errorf("there would be two pods %s; give the planned workload another name",
				snapshot.Key(pod))
		}
		taken.Insert(snapshot.Key(pod))
		admitter.admitPod(pod)
		cluster.Add(pod)
	}
	cluster.Notes = slices.Concat(cluster.Notes, admitter.notes(), p.passedOver.Notes("the plan"))
	return p.pods, nil
}

// addObjects adds some claims and the Plan's other objects, unless the cluster has them already.
func (p *Plan) addObjects(cluster *snapshot.Snapshot, claims []*corev1.PersistentVolumeClaim) *admitter {
	existing := sets.New[string]()
	isNew := func(object snapshot.Object) bool {
		name := kindOf(object) + " " + snapshot.Key(object)
		defer existing.Insert(name)
		return !existing.Has(name)
	}
	for _, object := range append(cluster.Objects(), cluster.AdmissionRules...) {
		isNew(object)
	}

	for _, object := range p.others {
		if isNew(object) {
			cluster.Add(object)
		}
	}
	admitter := newAdmitter(cluster)
	for _, claim := range claims {
		if isNew(claim) && admitter.admitClaim(claim) {
			cluster.Add(claim)
		}
	}
	return admitter
}

func kindOf(object runtime.Object) string {
	kinds, _, _ := scheme.Scheme.ObjectKinds(object) // A snapshot's kinds are in the scheme.
	return kinds[0].Kind
}

func ownerReference(apiVersion, kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, Controller: new(true)}}
}
