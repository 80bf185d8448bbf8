package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// kubeletLimit is how long a kubelet may take to notice a pod before its node is given up on.
const kubeletLimit = 20 * time.Second

// PodRunner runs a scheduler from its real image, pinned to a node so that it needs no scheduler itself.
type PodRunner struct {
	Client kubernetes.Interface
	Layout *platform.Layout
	Node   string
	// NodeReady lets a rehearsal give up as soon as its node does.
	NodeReady func(name string) bool
	// ServingCert says that the secret serving-cert exists.
	ServingCert bool
}

// Start creates the pod, with the candidate's files and the real credentials at the real paths.
func (r PodRunner) Start(ctx context.Context, launch Launch) (Process, error) {
	files := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: launch.Name, Labels: launch.Labels},
		Data: map[string]string{
			bundle.ConfigKey:     launch.Config,
			bundle.KubeconfigKey: launch.Bundle[bundle.KubeconfigConfigMap][bundle.KubeconfigKey],
		},
	}
	configMaps := r.Client.CoreV1().ConfigMaps(r.Layout.Namespace)
	if _, err := configMaps.Create(ctx, files, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's config map: %w", err)
	}

	paths := r.Layout.Files
	scheduler := launch.Bundle.Scheduler()
	if r.ServingCert {
		scheduler = launch.Bundle.WithServingCert(paths.ServingCert.Dir).Scheduler()
	}
	if scheduler.ReadinessProbe == nil || scheduler.ReadinessProbe.HTTPGet == nil {
		return nil, errors.New("the Bundle's pod has no readiness probe")
	}

	// Below the node ports and the ephemeral ports. A collision is retried as trouble.
	port := 20000 + rand.Int32N(2000)
	scheduler.Args = append(scheduler.Args, loopbackFlags(int(port))...)
	scheduler.ReadinessProbe.HTTPGet.Host = loopback
	scheduler.ReadinessProbe.HTTPGet.Port = intstr.FromInt32(port)
	scheduler.Ports, scheduler.VolumeMounts = nil, nil
	scheduler.StartupProbe, scheduler.LivenessProbe = nil, nil

	var volumes []corev1.Volume
	mount := func(dir string, source corev1.VolumeSource) {
		name := fmt.Sprint("files-", len(volumes))
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: source})
		readOnly := corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: true}
		scheduler.VolumeMounts = append(scheduler.VolumeMounts, readOnly)
	}
	mount(path.Dir(paths.Config), configMapFile(launch.Name, bundle.ConfigKey))
	mount(path.Dir(paths.Kubeconfig), configMapFile(launch.Name, bundle.KubeconfigKey))
	mount(paths.CA.Dir, configMapFile(paths.CA.Name, platform.CAKey))
	mount(paths.ClientCert.Dir, secretFiles(paths.ClientCert.Name))
	if r.ServingCert {
		mount(paths.ServingCert.Dir, secretFiles(paths.ServingCert.Name))
	}

	process, err := r.create(ctx, launch.Name, launch.Labels, volumes, scheduler)
	if err != nil {
		return nil, err
	}
	return process, nil
}

const loopback = "127.0.0.1"

func loopbackFlags(port int) []string {
	return []string{"--bind-address=" + loopback, fmt.Sprint("--secure-port=", port)}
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

func (r PodRunner) create(
	ctx context.Context, name string, labels map[string]string, volumes []corev1.Volume, containers ...corev1.Container,
) (*podProcess, error) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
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
			Volumes:    volumes,
			Containers: containers,
		},
	}

	// With no requests and no critical priority, a kubelet admits the pod on a busy node and evicts nothing for it.
	for i := range containers {
		containers[i].Resources = corev1.ResourceRequirements{}
	}

	if _, err := r.Client.CoreV1().Pods(r.Layout.Namespace).Create(ctx, pod, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's pod: %w", err)
	}
	return &podProcess{PodRunner: r, name: name, created: time.Now()}, nil
}

type podProcess struct {
	PodRunner
	name    string
	created time.Time
}

// Stop has nothing to do: the pod carries the rehearsal's labels and goes with its canaries.
func (p *podProcess) Stop() {}

func (p *podProcess) State(ctx context.Context) (State, error) {
	statuses, err := p.containers(ctx)
	if err != nil || len(statuses) == 0 {
		return State{}, err
	}
	return containerState(statuses[0])
}

func (p *podProcess) containers(ctx context.Context) ([]corev1.ContainerStatus, error) {
	pod, err := p.Client.CoreV1().Pods(p.Layout.Namespace).Get(ctx, p.name, metav1.GetOptions{})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the rehearsal's pod: %w", err)
	case !p.NodeReady(p.Node):
		return nil, fmt.Errorf("the node %s is not ready", p.Node)
	case pod.DeletionTimestamp != nil:
		return nil, errors.New("something deleted the rehearsal's pod")
	case pod.Status.Reason != "":
		return nil, fmt.Errorf("the node %s ended the rehearsal's pod (%s): %s",
			p.Node, pod.Status.Reason, pod.Status.Message)
	case len(pod.Status.ContainerStatuses) == 0 && time.Since(p.created) > kubeletLimit:
		return nil, fmt.Errorf("the kubelet on %s does not start the rehearsal's pod", p.Node)
	}
	return pod.Status.ContainerStatuses, nil
}

// noSuchImage matches a registry's definite answer, as opposed to its absence.
// With mirrors, one message holds several registries' answers, and any absence makes it indefinite.
var (
	noSuchImage    = regexp.MustCompile(`manifest unknown|name unknown|: not found|no match for platform`)
	registryAbsent = regexp.MustCompile(
		`(?i)timeout|deadline exceeded|dial tcp|connection re|\b50[0234] |too ?many ?requests`)
)

func containerState(status corev1.ContainerStatus) (State, error) {
	if ended := status.State.Terminated; ended != nil {
		killed := slices.Contains([]int32{137, 143}, ended.ExitCode)
		if killed || observation.Interrupted(ended) {
			return State{}, fmt.Errorf("the rehearsal's container was killed (%s)", ended.Reason)
		}
		if ended.Reason == "StartError" && !noSuchProgram.MatchString(ended.Message) {
			detail := finding.Clip(ended.Message, 600)
			return State{}, fmt.Errorf("the rehearsal's container cannot be started: %s", detail)
		}
		return State{Exit: observation.ErrorLine(ended.Message, ended.ExitCode)}, nil
	}

	waiting := status.State.Waiting
	if waiting == nil {
		return State{Running: true, Ready: status.Ready}, nil
	}

	detail := finding.Clip(waiting.Message, 600)
	switch waiting.Reason {
	case "ErrImagePull", "ImagePullBackOff":
		if noSuchImage.MatchString(waiting.Message) && !registryAbsent.MatchString(waiting.Message) {
			return State{Exit: "the image does not exist: " + detail}, nil
		}
		return State{}, fmt.Errorf("the image %s cannot be pulled: %s", status.Image, detail)
	case "InvalidImageName":
		return State{Exit: detail}, nil
	case "CreateContainerError", "RunContainerError":
		if noSuchProgram.MatchString(waiting.Message) {
			return State{Exit: detail}, nil
		}
		return State{}, fmt.Errorf("the rehearsal's container cannot be created: %s", detail)
	}
	return State{}, nil
}

var noSuchProgram = regexp.MustCompile(`executable file|exec format error|exec: "`)
