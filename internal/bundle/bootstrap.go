package bundle

import (
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// BootstrapHost says where the OpenShift installer puts the bootstrap scheduler's files.
type BootstrapHost struct {
	ConfigDir  string
	ConfigFile string
	SecretsDir string
	PullPolicy corev1.PullPolicy
}

// Bootstrap is the scheduler that runs until the operator has installed the permanent ones.
type Bootstrap struct {
	Pod    string
	Config string
}

// RenderBootstrap derives the bootstrap scheduler from the permanent one, so the two cannot drift apart.
func RenderBootstrap(in Inputs, host BootstrapHost) (Bootstrap, finding.List) {
	const configDir, secretsDir = "/etc/kubernetes/config", "/etc/kubernetes/secrets"
	config, findings := renderConfig(in, secretsDir+"/kubeconfig")
	flags, flagFindings := renderFlags(in, path.Join(configDir, host.ConfigFile), secretsDir+"/kubeconfig")
	if findings = append(findings, flagFindings...); findings.Refuses() {
		return Bootstrap{}, findings
	}
	pod := staticPod(in, flags)
	pod.Name, pod.Namespace = "bootstrap-kube-scheduler", "kube-system"
	pod.Labels = map[string]string{"openshift.io/component": "scheduler", "openshift.io/control-plane": "true"}
	pod.Spec.InitContainers = nil
	pod.Spec.Containers = pod.Spec.Containers[:1]
	scheduler := &pod.Spec.Containers[0]
	scheduler.ImagePullPolicy = host.PullPolicy
	// On a single node the kubelet would reject the first revision for good, if this pod still claimed its port.
	scheduler.Ports = nil
	scheduler.VolumeMounts = []corev1.VolumeMount{
		{Name: "config", MountPath: configDir, ReadOnly: true},
		{Name: "secrets", MountPath: secretsDir, ReadOnly: true},
	}
	pod.Spec.Volumes = []corev1.Volume{
		{Name: "config", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: host.ConfigDir}}},
		{Name: "secrets", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: host.SecretsDir}}},
	}
	return Bootstrap{Pod: mustYAML(pod), Config: config}, findings
}
