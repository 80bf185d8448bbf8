package probe

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const madeUpDriver = "probe.kube-scheduler.invalid"

// AttachLimit probes whether the scheduler keeps a pod with two unbound claims off a node that can attach one volume.
// It creates a fake node, so it is for test clusters.
func AttachLimit(ctx context.Context, pods Pods) (result Result, err error) {
	s := newSession(pods)
	client := pods.Client
	layout := pods.Layout
	defer s.finish(ctx, &err)

	if err := s.createNodeWithOneSlot(ctx); err != nil {
		return Result{}, err
	}

	pod := Canary(layout, s.name, corev1.DefaultSchedulerName, nil)
	pod.Spec.NodeSelector = map[string]string{madeUpDriver: s.name}
	claims := client.CoreV1().PersistentVolumeClaims(s.layout.Namespace)
	for _, name := range []string{s.name + "-a", s.name + "-b"} {
		claim := &corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: corev1.PersistentVolumeClaimSpec{
				StorageClassName: &s.name,
				AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources: corev1.VolumeResourceRequirements{
					Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Mi")},
				},
			},
		}
		if err := create(ctx, s, claims, claim); err != nil {
			return Result{}, err
		}

		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
	if err := s.createPod(ctx, pod); err != nil {
		return Result{}, err
	}

	_, err = s.await(ctx, s.name, func(pod *corev1.Pod) bool {
		if strings.Contains(AnswerTo(pod).Message, "exceed max volume count") {
			result = Result{Carried, "two unbound claims were kept off a node that attaches one volume"}
			return true
		}
		for _, volume := range pod.Spec.Volumes {
			claim, err := claims.Get(ctx, volume.Name, metav1.GetOptions{})
			if err != nil || claim.Annotations["volume.kubernetes.io/selected-node"] == "" {
				return false
			}
		}
		result = Result{NotCarried, "two unbound claims were both given to a node that attaches one volume"}
		return true
	})
	return result, err
}

func (s *session) createNodeWithOneSlot(ctx context.Context) error {
	meta := metav1.ObjectMeta{Name: s.name, Labels: map[string]string{madeUpDriver: s.name}}
	storage := s.client.StorageV1()

	// Create the CSINode first, so that the scheduler never sees the node without its limit.
	oneSlot := &storagev1.VolumeNodeResources{Count: new(int32(1))}
	limit := &storagev1.CSINode{ObjectMeta: meta, Spec: storagev1.CSINodeSpec{
		Drivers: []storagev1.CSINodeDriver{{Name: madeUpDriver, NodeID: s.name, Allocatable: oneSlot}},
	}}
	if err := create(ctx, s, storage.CSINodes(), limit); err != nil {
		return err
	}

	class := &storagev1.StorageClass{
		ObjectMeta:        meta,
		Provisioner:       madeUpDriver,
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}
	if err := create(ctx, s, storage.StorageClasses(), class); err != nil {
		return err
	}

	room := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("100")}
	return create(ctx, s, s.client.CoreV1().Nodes(), &corev1.Node{
		ObjectMeta: meta,
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: madeUpDriver, Effect: corev1.TaintEffectNoSchedule}}},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
	})
}
