package openshift

import (
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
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
func RenderBootstrap(in bundle.Inputs, host BootstrapHost) (Bootstrap, finding.List) {
	const (
		configDir  = "/etc/kubernetes/config"
		secretsDir = "/etc/kubernetes/secrets"
	)
	in.Layout = Layout()
	in.Layout.Files.Config = path.Join(configDir, host.ConfigFile)
	in.Layout.Files.Kubeconfig = secretsDir + "/kubeconfig"

	pod, config, findings := bundle.RenderScheduler(in)
	if findings.Refuses() {
		return Bootstrap{}, findings
	}

	pod.Name = "bootstrap-kube-scheduler"
	pod.Namespace = "kube-system"
	pod.Labels = map[string]string{"openshift.io/component": "scheduler", "openshift.io/control-plane": "true"}
	pod.Spec.InitContainers = nil
	pod.Spec.Containers = pod.Spec.Containers[:1]
	pod.Spec.Volumes = []corev1.Volume{hostVolume("config", host.ConfigDir), hostVolume("secrets", host.SecretsDir)}

	scheduler := &pod.Spec.Containers[0]
	scheduler.ImagePullPolicy = host.PullPolicy
	// On a single node, the kubelet would reject the first revision permanently while this pod declared the same port.
	scheduler.Ports = nil
	scheduler.VolumeMounts = []corev1.VolumeMount{
		{Name: "config", MountPath: configDir, ReadOnly: true},
		{Name: "secrets", MountPath: secretsDir, ReadOnly: true},
	}
	return Bootstrap{Pod: bundle.PodText(pod), Config: config}, findings
}

func hostVolume(name, dir string) corev1.Volume {
	source := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: dir}}
	return corev1.Volume{Name: name, VolumeSource: source}
}
