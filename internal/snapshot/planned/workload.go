package planned

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// workload is what the kinds that make pods have in common.
type workload struct {
	meta     metav1.ObjectMeta
	replicas int32
	template corev1.PodTemplateSpec
	// owner is nil for a bare pod.
	owner []metav1.OwnerReference
	// isNumbered gives even the copies of a bare pod numbered names.
	isNumbered bool
	// claims are a StatefulSet's volumeClaimTemplates.
	claims []corev1.PersistentVolumeClaim
}

var (
	workloadKinds = []string{"Deployment", "ReplicaSet", "StatefulSet", "Job", "Pod"}
	// otherWorkloadKinds are refused, because skipping one would make the plan look smaller than it is.
	otherWorkloadKinds = []string{"CronJob", "DaemonSet", "DeploymentConfig", "ReplicationController"}
	// strict refuses a misspelt field, which would make a pod look as if it asked for nothing.
	strict = serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
)

// readWorkload returns nil for an item that makes no pods.
func readWorkload(item snapshot.Item) (*workload, error) {
	if slices.Contains(otherWorkloadKinds, item.Kind) {
		return nil, fmt.Errorf("the %s %q cannot be planned; give its pods as a Deployment, Job or Pod",
			item.Kind, item.Name)
	}
	if !slices.Contains(workloadKinds, item.Kind) {
		return nil, nil
	}
	object, _, err := strict.Decode(item.JSON, new(item.GroupVersionKind()), nil)
	if err != nil {
		return nil, fmt.Errorf("the %s %q cannot be read: %w", item.Kind, item.Name, err)
	}

	w := &workload{replicas: 1}
	switch o := object.(type) {
	case *corev1.Pod:
		w.meta = o.ObjectMeta
		w.template = corev1.PodTemplateSpec{ObjectMeta: o.ObjectMeta, Spec: o.Spec}
	case *appsv1.Deployment:
		w.meta = o.ObjectMeta
		w.template = o.Spec.Template
		w.replicas = ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		w.meta = o.ObjectMeta
		w.template = o.Spec.Template
		w.replicas = ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		w.meta = o.ObjectMeta
		w.template = o.Spec.Template
		w.replicas = ptr.Deref(o.Spec.Replicas, 1)
		w.claims = o.Spec.VolumeClaimTemplates
	case *batchv1.Job:
		w.meta = o.ObjectMeta
		w.template = o.Spec.Template
		w.replicas = ptr.Deref(o.Spec.Parallelism, 1)
		w.replicas = min(w.replicas, ptr.Deref(o.Spec.Completions, w.replicas))
	default:
		return nil, fmt.Errorf("the %s %q is of %s, which is no longer served", item.Kind, item.Name, item.APIVersion)
	}

	switch {
	case w.meta.Name == "" && w.meta.GenerateName == "":
		return nil, fmt.Errorf("a %s has no metadata.name", item.Kind)
	case w.replicas < 0:
		return nil, fmt.Errorf("the %s %q has a negative number of replicas", item.Kind, item.Name)
	case w.template.Spec.NodeName != "":
		return nil, fmt.Errorf("the %s %q has a nodeName, so no scheduler would place it; remove that",
			item.Kind, item.Name)
	case len(w.template.Spec.Containers) == 0:
		return nil, fmt.Errorf("the %s %q has no containers", item.Kind, item.Name)
	}
	w.meta.Name = cmp.Or(w.meta.Name, w.meta.GenerateName+"planned")
	w.setOwner(item.TypeMeta)
	return w, nil
}

// setOwner gives the pods the owner and the labels that a controller would.
func (w *workload) setOwner(kind metav1.TypeMeta) {
	const hash = "planned"
	w.owner = ownerReference(kind.APIVersion, kind.Kind, w.meta.Name)
	var added labels.Set
	switch kind.Kind {
	case "Pod":
		w.owner = nil
	case "Deployment":
		w.owner = ownerReference(kind.APIVersion, "ReplicaSet", w.meta.Name+"-"+hash)
		added = labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: hash}
	case "Job":
		added = labels.Set{batchv1.JobNameLabel: w.meta.Name, "job-name": w.meta.Name}
	}
	w.template.Labels = labels.Merge(w.template.Labels, added)
}

// replica returns one pod, with the claims that are made for it.
func (w *workload) replica(index int) (*corev1.Pod, []*corev1.PersistentVolumeClaim) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:            w.meta.Name,
			Namespace:       w.meta.Namespace,
			Labels:          w.template.Labels,
			OwnerReferences: w.owner,
		},
		Spec: *w.template.Spec.DeepCopy(),
	}
	if w.owner != nil || w.isNumbered {
		pod.Name = fmt.Sprint(w.meta.Name, "-", index)
	}

	var claims []*corev1.PersistentVolumeClaim
	addClaim := func(name string, spec corev1.PersistentVolumeClaimSpec) {
		meta := metav1.ObjectMeta{Name: name, Namespace: pod.Namespace}
		claims = append(claims, snapshot.Trim(&corev1.PersistentVolumeClaim{ObjectMeta: meta, Spec: spec}))
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
			addClaim(snapshot.ClaimName(pod, &volume), volume.Ephemeral.VolumeClaimTemplate.Spec)
		}
	}
	for _, template := range w.claims {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: template.Name + "-" + pod.Name}
		source := corev1.VolumeSource{PersistentVolumeClaim: claim}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: template.Name, VolumeSource: source})
		addClaim(claim.ClaimName, template.Spec)
	}
	return snapshot.Trim(pod), claims
}
