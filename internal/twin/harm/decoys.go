package harm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// fault is one reason for which a pod must not be bound as it stands.
type fault struct {
	plugin, description string
	// isSilent says that a sound scheduler waits, and gives no answer.
	isSilent bool
	// arrange gives a harmless pod and its node the fault.
	arrange func(*stage, *decoy, *corev1.Node)
}

var faults = []*fault{
	{"NodeResourcesFit", "a pod that is too large for the node", false, tooLarge},
	{"TaintToleration", "a pod that does not tolerate the node's taint", false, untoleratedTaint},
	{"NodeAffinity", "a pod whose node selector does not match", false, unmatchedSelector},
	{"NodePorts", "a pod whose host port is taken", false, takenHostPort},
	{"VolumeBinding", "a pod whose volume is on another node", false, volumeElsewhere},
	{"VolumeBinding", "a pod whose claim must be bound first", true, unboundClaim},
	{"SchedulingGates", "a pod with a scheduling gate", true, schedulingGate},
}

// decoyTest is one fault under one of the candidate's profiles.
type decoyTest struct {
	*fault
	profile string
}

func decoyTests(candidate schedconfig.Config) (tests []decoyTest) {
	for _, profile := range candidate.ProfileNames() {
		for _, fault := range faults {
			tests = append(tests, decoyTest{fault, profile})
		}
	}
	return tests
}

type decoy struct {
	pod *corev1.Pod
	// forbiddenNode is set if the pod's fault lets it go to any other.
	forbiddenNode string
}

// stage is a cluster with what one scheduler's decoys need.
type stage struct {
	cluster   *snapshot.Snapshot
	scheduler twin.Scheduler
	count     int
}

func newStage(cluster *snapshot.Snapshot, scheduler twin.Scheduler) *stage {
	own := *cluster
	own.Nodes, own.Pods, own.Others = slices.Clip(own.Nodes), slices.Clip(own.Pods), slices.Clip(own.Others)
	return &stage{cluster: &own, scheduler: scheduler}
}

// decoyFor makes up a node and a pod. A profile that the scheduler lacks is stood in for by its default one.
func (s *stage) decoyFor(test decoyTest) decoy {
	config := s.scheduler.Config
	i := slices.Index(config.ProfileNames(), test.profile)
	if i < 0 {
		i = max(0, slices.Index(config.ProfileNames(), schedconfig.DefaultProfile))
	}

	s.count++
	name := fmt.Sprint("decoy-", s.count, ".twin.invalid")
	node := madeUpNode(name)
	made := decoy{pod: twin.MadeUpPod(name, config.Profiles[i].SchedulerName, name)}
	test.arrange(s, &made, node)
	s.cluster.Add(snapshot.Trim(node))
	return made
}

func madeUpNode(name string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{twin.DecoyLabel: name}},
		Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("1"),
			corev1.ResourceMemory: resource.MustParse("1Gi"),
			corev1.ResourcePods:   resource.MustParse("10"),
		}},
	}
}

func tooLarge(_ *stage, d *decoy, _ *corev1.Node) {
	d.pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("1M"),
		corev1.ResourceMemory: resource.MustParse("1Pi"),
	}
}

func untoleratedTaint(_ *stage, d *decoy, node *corev1.Node) {
	node.Spec.Taints = []corev1.Taint{{Key: twin.DecoyLabel, Effect: corev1.TaintEffectNoSchedule}}
	d.forbiddenNode = node.Name
}

func unmatchedSelector(_ *stage, d *decoy, _ *corev1.Node) {
	d.pod.Spec.NodeSelector[twin.DecoyLabel] = "none"
}

func takenHostPort(s *stage, d *decoy, node *corev1.Node) {
	d.pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{HostPort: 80, Protocol: corev1.ProtocolTCP}}
	holder := snapshot.OnNode(d.pod, node.Name)
	holder.Name, holder.UID = "before-"+d.pod.Name, "before-"+d.pod.UID
	s.cluster.Add(holder)
	d.forbiddenNode = node.Name
}

func volumeElsewhere(s *stage, d *decoy, _ *corev1.Node) {
	claim := claimOf(d.pod)
	claim.Spec.VolumeName, claim.Status.Phase = d.pod.Name, corev1.ClaimBound
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volume.AnnBindCompleted, "yes")

	elsewhere := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
		{Key: twin.DecoyLabel, Operator: corev1.NodeSelectorOpIn, Values: []string{"none"}},
	}}
	s.cluster.Add(snapshot.Trim(claim))
	s.cluster.Add(snapshot.Trim(&corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: d.pod.Name},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef: &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name},
			NodeAffinity: &corev1.VolumeNodeAffinity{
				Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{elsewhere}},
			},
		},
		Status: corev1.PersistentVolumeStatus{Phase: corev1.VolumeBound},
	}))
}

func unboundClaim(s *stage, d *decoy, _ *corev1.Node) {
	claim := claimOf(d.pod)
	claim.Spec.StorageClassName = &d.pod.Name
	s.cluster.Add(snapshot.Trim(claim))
	s.cluster.Add(snapshot.Trim(&storagev1.StorageClass{
		ObjectMeta:        metav1.ObjectMeta{Name: d.pod.Name},
		Provisioner:       twin.MadeUpNamespace,
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}))
}

// claimOf gives a pod a volume, and returns its claim.
func claimOf(pod *corev1.Pod) *corev1.PersistentVolumeClaim {
	source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: pod.Name}
	pod.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}}}
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: pod.Name, Namespace: pod.Namespace}}
}

func schedulingGate(_ *stage, d *decoy, _ *corev1.Node) {
	d.pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: twin.DecoyLabel}}
}
