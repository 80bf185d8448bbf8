package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// podSource is the part of a ReplicaSet, ReplicationController, StatefulSet, CronJob or Job from which its pods are
// created. It points into that object.
type podSource struct {
	template *corev1.PodTemplateSpec
	replicas *int32
	// claims are a StatefulSet's volumeClaimTemplates. Its replicas are numbered from firstOrdinal.
	claims       []corev1.PersistentVolumeClaim
	firstOrdinal int32
}

func podSourceOf(object Object) (_ podSource, makesPods bool) {
	switch o := object.(type) {
	case *appsv1.ReplicaSet:
		return podSource{template: &o.Spec.Template, replicas: o.Spec.Replicas}, true
	case *corev1.ReplicationController:
		return podSource{template: cmp.Or(o.Spec.Template, &corev1.PodTemplateSpec{}), replicas: o.Spec.Replicas}, true
	case *appsv1.StatefulSet:
		ordinals := cmp.Or(o.Spec.Ordinals, &appsv1.StatefulSetOrdinals{})
		return podSource{&o.Spec.Template, o.Spec.Replicas, o.Spec.VolumeClaimTemplates, ordinals.Start}, true
	case *batchv1.CronJob:
		job := &o.Spec.JobTemplate.Spec
		return podSource{template: &job.Template, replicas: job.Parallelism}, true
	case *batchv1.Job:
		return podSource{template: &o.Spec.Template, replicas: o.Spec.Parallelism}, true
	}
	return podSource{}, false
}

func (s podSource) hasTemplate() bool { return len(s.template.Spec.Containers) > 0 }

// isWaiting reports whether a Job has yet to get its pods, as in a queue such as Kueue's.
func isWaiting(job *batchv1.Job) bool {
	isEnd := func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	}
	isHeld := ptr.Deref(job.Spec.Suspend, false) || ptr.Deref(job.Spec.Parallelism, 1) == 0
	return isHeld && !slices.ContainsFunc(job.Status.Conditions, isEnd)
}

// trimOwner keeps the selector, and what scheduling needs of the pods that the owner would make.
func trimOwner(object Object, meta metav1.ObjectMeta) (_ Object, isOwner bool) {
	source, makesPods := podSourceOf(object)
	if !makesPods {
		return nil, false
	}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: source.template.Labels}}
	if source.hasTemplate() {
		template.Spec = trimPod(&corev1.Pod{Spec: source.template.Spec}, metav1.ObjectMeta{}).Spec
	}

	switch o := object.(type) {
	case *appsv1.ReplicaSet:
		spec := appsv1.ReplicaSetSpec{Selector: o.Spec.Selector, Replicas: source.replicas, Template: template}
		return &appsv1.ReplicaSet{ObjectMeta: meta, Spec: spec}, true
	case *corev1.ReplicationController:
		return &corev1.ReplicationController{ObjectMeta: meta, Spec: corev1.ReplicationControllerSpec{
			Selector: o.Spec.Selector,
			Replicas: source.replicas,
			Template: &template,
		}}, true
	case *appsv1.StatefulSet:
		return &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
			Selector:             o.Spec.Selector,
			Replicas:             source.replicas,
			Ordinals:             o.Spec.Ordinals,
			Template:             template,
			VolumeClaimTemplates: trimClaimTemplates(source.claims),
		}}, true
	case *batchv1.Job:
		if !isWaiting(o) {
			return &batchv1.Job{ObjectMeta: meta}, true
		}
		spec := batchv1.JobSpec{Suspend: o.Spec.Suspend, Parallelism: source.replicas, Template: template}
		return &batchv1.Job{ObjectMeta: meta, Spec: spec}, true
	}
	job := batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Parallelism: source.replicas, Template: template}}
	return &batchv1.CronJob{ObjectMeta: meta, Spec: batchv1.CronJobSpec{JobTemplate: job}}, true
}

func trimClaimTemplates(claims []corev1.PersistentVolumeClaim) (trimmed []corev1.PersistentVolumeClaim) {
	for _, claim := range claims {
		meta := metav1.ObjectMeta{Name: claim.Name}
		trimmed = append(trimmed, corev1.PersistentVolumeClaim{ObjectMeta: meta, Spec: trimClaimSpec(claim.Spec)})
	}
	return trimmed
}

var deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")

// replicaSetOf builds a ReplicaSet that represents a Deployment's current revision.
// It has no revision number, so any real ReplicaSet of the Deployment counts as newer.
func replicaSetOf(deployment *appsv1.Deployment) *appsv1.ReplicaSet {
	const hash = "current"
	template := deployment.Spec.Template
	template.Labels = labels.Merge(template.Labels, labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: hash})
	return &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Name:            deployment.Name + "-" + hash,
			Namespace:       deployment.Namespace,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(deployment, deploymentKind)},
		},
		Spec: appsv1.ReplicaSetSpec{
			Selector: deployment.Spec.Selector,
			Replicas: deployment.Spec.Replicas,
			Template: template,
		},
	}
}

// revisionAnnotations number the revisions of a Deployment, a DeploymentConfig and an Argo Rollout.
var revisionAnnotations = []string{
	"deployment.kubernetes.io/revision",
	"openshift.io/deployment-config.latest-version",
	"rollout.argoproj.io/revision",
}

func revisionOf(object Object) int {
	for _, key := range revisionAnnotations {
		if revision, err := strconv.Atoi(object.GetAnnotations()[key]); err == nil {
			return revision
		}
	}
	return 0
}

// currentRevisions keeps only the newest of the owners that share a controller, such as a Deployment's ReplicaSets.
// This needs no permission to read the controllers themselves.
type currentRevisions map[owner]Object

func (c currentRevisions) add(object Object) {
	key := ownerOf(object)
	if controller := metav1.GetControllerOfNoCopy(object); controller != nil && hasRevisions(key.kind) {
		key = owner{controller.Kind, object.GetNamespace(), controller.Name}
	}

	known := c[key]
	if known == nil || compareAges(object, known) > 0 {
		c[key] = object
	}
}

func hasRevisions(kind string) bool { return kind == "ReplicaSet" || kind == "ReplicationController" }

func compareAges(a, b Object) int {
	byCreation := a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time)
	return cmp.Or(cmp.Compare(revisionOf(a), revisionOf(b)), byCreation)
}

func (c currentRevisions) list() []Object {
	return slices.SortedFunc(maps.Values(c), func(a, b Object) int { return cmp.Compare(Key(a), Key(b)) })
}

type owner struct{ kind, namespace, name string }

func ownerOf(object Object) owner {
	return owner{object.GetObjectKind().GroupVersionKind().Kind, object.GetNamespace(), object.GetName()}
}
