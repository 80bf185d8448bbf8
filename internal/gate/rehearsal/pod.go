package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

// PodRunner runs a scheduler from its real image, pinned to a node so that it needs no scheduler itself.
type PodRunner struct {
	Client kubernetes.Interface
	Layout *distribution.Layout
	Node   string
	// ReadyNodes are those of the control plane. A rehearsal gives up as soon as its node is not among them.
	ReadyNodes func() []string
	// OperatorImage has the program of the twin.
	OperatorImage string
	// APIServerURL is the one in the kubeconfig of the node's scheduler, or "" if that is not known.
	APIServerURL string
	// ServingCert says that the secret serving-cert exists.
	ServingCert bool
	// Originals names the Secret to mount in place of a copy that the operator has not made, by that copy's name.
	Originals map[string]string
}

// APIServer returns APIServerURL.
func (r PodRunner) APIServer() string { return r.APIServerURL }

// Start creates the pod, with the candidate's files and the real credentials at the real paths.
func (r PodRunner) Start(ctx context.Context, launch Launch) (Process, error) {
	binderPort := privatePort()
	if launch.Bundle.HasBinder() {
		launch.Config = withOwnBinder(launch.Config, binderPort, check.ResourceDir)
	}
	files, err := r.createFiles(ctx, launch)
	if err != nil {
		return nil, err
	}

	pod := r.schedulerPod(launch)
	scheduler := &pod.Spec.Containers[0]
	if scheduler.ReadinessProbe == nil || scheduler.ReadinessProbe.HTTPGet == nil {
		return nil, errors.New("the Bundle's pod has no readiness probe")
	}

	port := binderPort + 1
	scheduler.Args = append(scheduler.Args, privateFlags(port)...)
	scheduler.ReadinessProbe.HTTPGet.Host = loopback
	scheduler.ReadinessProbe.HTTPGet.Port = intstr.FromInt(port)

	if launch.Bundle.HasBinder() {
		if err := r.addBinder(ctx, pod, binderPort, files); err != nil {
			return nil, err
		}
	}
	if launch.Running != nil {
		candidate := twin.SchedulerOf(launch.Bundle)
		running := twin.SchedulerOf(launch.Running)
		parts, err := inpod.ForGate(r.Layout, r.OperatorImage, candidate, running)
		if err != nil {
			return nil, err
		}

		parts.Twin.VolumeMounts = scheduler.VolumeMounts
		if err := r.addTwin(ctx, pod, parts, files); err != nil {
			return nil, err
		}
	}
	return r.create(ctx, pod)
}

func (r PodRunner) createFiles(ctx context.Context, launch Launch) (*corev1.ConfigMap, error) {
	config, err := yamldoc.Marshal(launch.Config)
	if err != nil {
		return nil, err
	}
	return r.createConfigMap(ctx, launch.Name, launch.Labels, map[string]string{
		bundle.ConfigKey:     string(config),
		bundle.KubeconfigKey: launch.Bundle[bundle.KubeconfigConfigMap][bundle.KubeconfigKey],
	})
}

// schedulerPod has one container, with volumes in place of the node's folders.
func (r PodRunner) schedulerPod(launch Launch) *corev1.Pod {
	paths := r.Layout.Files
	scheduler := launch.Bundle.Scheduler()
	if r.ServingCert {
		scheduler = launch.Bundle.WithServingCert(paths.ServingCert.Dir).Scheduler()
	}

	scheduler.Ports = nil
	scheduler.SecurityContext = probe.Confined()
	scheduler.StartupProbe = nil
	scheduler.LivenessProbe = nil
	scheduler.Name = schedulerContainer
	scheduler.Resources = corev1.ResourceRequirements{}
	if r.Layout.PodsHaveLimits {
		probe.SetResources(&scheduler, "2", "8Gi") // It holds every pod of the cluster.
	}
	// It doubles the real scheduler's memory on its node, and so collects its garbage early.
	scheduler.Env = append(scheduler.Env, corev1.EnvVar{Name: "GOGC", Value: "25"})

	pod := r.newPod(launch.Name, launch.Labels, scheduler)
	add := func(dir string, source corev1.VolumeSource) { mount(pod, &pod.Spec.Containers[0], dir, source) }
	if !r.Layout.SuppliesCredentials() {
		pod.Spec.Volumes = launch.Bundle.Volumes() // The credentials are the node's own.
	} else {
		pod.Spec.Containers[0].VolumeMounts = nil
		add(path.Dir(paths.Kubeconfig), configMapFile(launch.Name, bundle.KubeconfigKey))
		add(paths.CA.Dir, configMapFile(paths.CA.Name, distribution.CAKey))
		add(paths.ClientCert.Dir, secretFiles(paths.ClientCert.Name))
	}

	add(path.Dir(paths.Config), configMapFile(launch.Name, bundle.ConfigKey))
	if r.ServingCert {
		add(paths.ServingCert.Dir, secretFiles(paths.ServingCert.Name))
	}
	r.mountFiles(pod, &pod.Spec.Containers[0], launch.Bundle.FilesCopy())
	return pod
}

// mountFiles gives a container the administrator's files, unless the name of their copy is "".
func (r PodRunner) mountFiles(pod *corev1.Pod, container *corev1.Container, copied string) {
	if copied != "" {
		mount(pod, container, check.FilesDir, secretFiles(cmp.Or(r.Originals[copied], copied)))
	}
}

func mount(pod *corev1.Pod, container *corev1.Container, dir string, source corev1.VolumeSource) {
	name := fmt.Sprint("files-", len(pod.Spec.Volumes))
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})

	readOnly := corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: true}
	container.VolumeMounts = append(container.VolumeMounts, readOnly)
}

func (r PodRunner) createConfigMap(
	ctx context.Context, name string, labels, data map[string]string,
) (*corev1.ConfigMap, error) {
	files := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Data: data}
	created, err := r.Client.CoreV1().ConfigMaps(r.Layout.Namespace).Create(ctx, files, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's config map: %w", err)
	}
	return created, nil
}

// StoreFiles puts an administrator's files in a temporary Secret, so that a rehearsal can mount them.
func (r PodRunner) StoreFiles(ctx context.Context, files map[string][]byte) (name string, remove func(), _ error) {
	name, labels := newRun(r.Layout, CommandLine)
	remove = func() { cleanUp(ctx, r.Client, r.Layout, name) }
	owner, err := r.createConfigMap(ctx, name, labels, nil)
	if err == nil {
		err = r.createSecret(ctx, name, files, owner)
	}
	if err != nil {
		remove()
	}
	return name, remove, err
}

// createSecret makes one that goes with a rehearsal's config map.
func (r PodRunner) createSecret(
	ctx context.Context, name string, data map[string][]byte, owner *corev1.ConfigMap,
) error {
	owners := []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: owner.Labels, OwnerReferences: owners},
		Data:       data,
	}
	if _, err := r.Client.CoreV1().Secrets(r.Layout.Namespace).Create(ctx, secret, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("cannot create the rehearsal's secret: %w", err)
	}
	return nil
}

const schedulerContainer = "kube-scheduler"

const loopback = "127.0.0.1"

// privateFlags come last. A site's own --leader-elect would otherwise count for more than the private configuration.
func privateFlags(port int) []string {
	return []string{"--bind-address=" + loopback, fmt.Sprint("--secure-port=", port), "--leader-elect=false"}
}

func configMapFile(name, key string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: name},
		Items:                []corev1.KeyToPath{{Key: key, Path: key}},
	}}
}

func secretFiles(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name, DefaultMode: new(int32(0o600))}}
}

// newPod takes containers with no requests. Without those and a critical priority,
// a kubelet admits the pod on a busy node and evicts nothing for it.
func (r PodRunner) newPod(name string, labels map[string]string, containers ...corev1.Container) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels, Annotations: maps.Clone(r.Layout.PodAnnotations)},
		Spec: corev1.PodSpec{
			NodeName: r.Node,
			// The namespace denies egress, and extenders often listen on the node's loopback.
			HostNetwork:                   true,
			RestartPolicy:                 corev1.RestartPolicyNever,
			ActiveDeadlineSeconds:         new(int64(lifetime.Seconds())),
			TerminationGracePeriodSeconds: new(int64(1)),
			ServiceAccountName:            probe.ServiceAccount,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			SecurityContext: &corev1.PodSecurityContext{
				RunAsUser:      new(int64(0)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: containers,
		},
	}
}

func (r PodRunner) create(ctx context.Context, pod *corev1.Pod) (*podProcess, error) {
	pods := probe.Pods{Client: r.Client, Layout: r.Layout, OperatorImage: r.OperatorImage}
	if _, err := pods.Create(ctx, pod, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's pod: %w", err)
	}
	return &podProcess{PodRunner: r, name: pod.Name, created: time.Now()}, nil
}
