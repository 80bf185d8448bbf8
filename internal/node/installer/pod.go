package installer

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// deadline is an installer pod's activeDeadlineSeconds, which ends one that hangs. Its own timeout is 120 s.
const deadline = 150

// Pod returns an installer's pod. The caller sets its command and service account.
func Pod(install rollout.Install, image string, dirs ...string) *corev1.Pod {
	pod := NodePod(install.Node, image, dirs...)
	pod.Name = observation.InstallerName(install)
	pod.Labels = map[string]string{"app": observation.InstallerApp}
	pod.Spec.ActiveDeadlineSeconds = new(int64(deadline))
	pod.Spec.AutomountServiceAccountToken = new(true)
	pod.Spec.Containers[0].Name = "installer"
	return pod
}

// NodePod returns a pod that runs once on a node, and may write to the given folders of that node.
func NodePod(node, image string, dirs ...string) *corev1.Pod {
	// Writing to the node's folders needs user 0 and this SELinux type. Only kubeadm's installer adds capabilities.
	security := RestrictedSecurityContext()
	security.SELinuxOptions = &corev1.SELinuxOptions{Type: "spc_t"}

	memory := resource.MustParse("200M")
	cpu := resource.MustParse("150m")
	container := corev1.Container{
		Image:                    image,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          security,
		// A low CPU limit would stretch the program's start to seconds.
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceMemory: memory, corev1.ResourceCPU: cpu},
			Limits:   corev1.ResourceList{corev1.ResourceMemory: memory},
		},
	}

	var volumes []corev1.Volume
	for i, dir := range dirs {
		name := fmt.Sprint("node-dir-", i)
		source := &corev1.HostPathVolumeSource{Path: dir}
		source.Type = new(corev1.HostPathDirectoryOrCreate)
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{HostPath: source}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir})
	}

	return &corev1.Pod{Spec: corev1.PodSpec{
		NodeName:                      node,
		AutomountServiceAccountToken:  new(false),
		RestartPolicy:                 corev1.RestartPolicyNever,
		PriorityClassName:             "system-node-critical",
		TerminationGracePeriodSeconds: new(int64(5)),
		Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		SecurityContext:               &corev1.PodSecurityContext{RunAsUser: new(int64(0))},
		Volumes:                       volumes,
		Containers:                    []corev1.Container{container},
	}}
}

// RestrictedSecurityContext returns a restricted security context, with a read-only root file system and no
// capabilities.
func RestrictedSecurityContext() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		ReadOnlyRootFilesystem:   new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}
