package staticpods

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

// nodePod is what installers and pruners share: a pod that may write under /etc/kubernetes on one node.
// It belongs to a revision, and is collected with it.
func nodePod(cluster *view.View, revision int32, node, image string) (*corev1.Pod, error) {
	name := bundle.Revisioned(openshift.RevisionStatusConfigMap, revision)
	owner := cluster.ConfigMap(openshift.OperandNamespace, name)
	if owner == nil {
		return nil, fmt.Errorf("the config map %s/%s does not exist", openshift.OperandNamespace, name)
	}

	// Writing there takes root's user id and this SELinux type, but no capability.
	security := confinement()
	security.SELinuxOptions = &corev1.SELinuxOptions{Type: "spc_t"}
	const volume, dir = "kubelet-dir", "/etc/kubernetes/"
	memory := resource.MustParse("200M")

	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       openshift.OperandNamespace,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: name, UID: owner.UID}},
		},
		Spec: corev1.PodSpec{
			NodeName:                      node,
			ServiceAccountName:            "installer-sa",
			AutomountServiceAccountToken:  new(false),
			RestartPolicy:                 corev1.RestartPolicyNever,
			PriorityClassName:             "system-node-critical",
			TerminationGracePeriodSeconds: new(int64(5)),
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			SecurityContext:               &corev1.PodSecurityContext{RunAsUser: new(int64(0))},
			Volumes: []corev1.Volume{
				{Name: volume, VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: dir}}},
			},
			Containers: []corev1.Container{{
				Image:                    image,
				ImagePullPolicy:          corev1.PullIfNotPresent,
				TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
				SecurityContext:          security,
				VolumeMounts:             []corev1.VolumeMount{{Name: volume, MountPath: dir}},
				// A CPU limit would stretch the program's start to seconds.
				Resources: corev1.ResourceRequirements{
					Requests: corev1.ResourceList{
						corev1.ResourceMemory: memory,
						corev1.ResourceCPU:    resource.MustParse("150m"),
					},
					Limits: corev1.ResourceList{corev1.ResourceMemory: memory},
				},
			}},
		},
	}, nil
}

func confinement() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		ReadOnlyRootFilesystem:   new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}
