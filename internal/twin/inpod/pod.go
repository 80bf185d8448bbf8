package inpod

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

// The containers' names. TwinContainer is also the operator's subcommand that runs the twin.
const (
	TwinContainer      = "twin"
	CandidateContainer = "twin-candidate"
	RunningContainer   = "twin-running"
)

// Dir is where Parts.Files must be mounted in every container.
const Dir = "/var/run/twin"

const requestFile = "request.json"

// request is what the twin's container is to do.
type request struct {
	// Endpoints has the candidate first.
	Endpoints []Endpoint `json:"endpoints"`
	HarmCheck harmCheck  `json:"harmCheck"`
}

type harmCheck struct {
	Kubeconfig        string                `json:"kubeconfig"`
	Operator          distribution.Operator `json:"operator"`
	ControlPlaneLabel string                `json:"controlPlaneLabel"`
}

// PodAdditions are what a pod needs for a twin.
type PodAdditions struct {
	// Twin must be started before the Schedulers.
	Twin       corev1.Container
	Schedulers []corev1.Container
	// FilesCopies has the twin.Scheduler.FilesCopy of each of the Schedulers, in the same order.
	FilesCopies []string
	// Files hold credentials, so they must be stored in a Secret.
	Files map[string][]byte
}

// ForGate returns the Parts that compare two schedulers on the live cluster, which the twin reads with the scheduler's
// own kubeconfig. The twin's termination message is a harm.Report.
func ForGate(
	layout *distribution.Layout, operatorImage string, candidate, running twin.Scheduler,
) (PodAdditions, error) {
	return assemble(layout, operatorImage, request{
		Endpoints: []Endpoint{
			{Container: CandidateContainer, Scheduler: candidate},
			{Container: RunningContainer, Scheduler: running},
		},
		HarmCheck: harmCheck{layout.Files.Kubeconfig, layout.Operator, layout.ControlPlaneLabel},
	})
}

func assemble(layout *distribution.Layout, operatorImage string, r request) (PodAdditions, error) {
	parts := PodAdditions{
		Twin:  container(TwinContainer, operatorImage, twinMemory),
		Files: map[string][]byte{},
	}
	parts.Twin.Command = []string{layout.Operator.Program, TwinContainer}

	// The range is below the node ports and the ephemeral ports. A collision is treated as a transient error.
	port := 22000 + rand.IntN(2000)
	for i := range r.Endpoints {
		if err := parts.addScheduler(&r.Endpoints[i], port+i, layout); err != nil {
			return PodAdditions{}, err
		}
	}

	var err error
	parts.Files[requestFile], err = json.Marshal(r)
	return parts, err
}

func (p *PodAdditions) addScheduler(endpoint *Endpoint, port int, layout *distribution.Layout) error {
	configFile := endpoint.Container + ".yaml"
	kubeconfigFile := endpoint.Container + ".kubeconfig"
	var errs [3]error
	endpoint.Access, errs[0] = api.NewAccess(port)
	p.Files[kubeconfigFile], errs[1] = endpoint.Access.Kubeconfig()
	p.Files[configFile], errs[2] = endpoint.Scheduler.ConfigFile(path.Join(Dir, kubeconfigFile), cpus)

	scheduler := container(endpoint.Container, endpoint.Scheduler.Image, schedulerMemory)
	scheduler.Command = endpoint.Scheduler.Program().ContainerCommand(layout)
	for _, arg := range endpoint.Scheduler.Args(path.Join(Dir, configFile)) {
		scheduler.Args = append(scheduler.Args, bundle.EscapeArgument(arg))
	}
	p.Schedulers = append(p.Schedulers, scheduler)
	p.FilesCopies = append(p.FilesCopies, endpoint.Scheduler.FilesCopy)
	return errors.Join(errs[:]...)
}

func container(name, image string, memory int64) corev1.Container {
	limited := run.Container(name, image)
	limited.Env = []corev1.EnvVar{
		{Name: "GOMAXPROCS", Value: fmt.Sprint(cpus)},
		{Name: "GOGC", Value: "50"},
		{Name: "GOMEMLIMIT", Value: fmt.Sprint(memory * 3 / 4)},
	}
	limited.Resources = corev1.ResourceRequirements{
		// Without an explicit request, it would default to the limit, and a busy node would reject the pod.
		Requests: corev1.ResourceList{corev1.ResourceMemory: resource.Quantity{}},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: *resource.NewQuantity(memory, resource.BinarySI)},
	}
	return limited
}

// AddTo adds the twin's container before a pod's own, and the schedulers' after them.
// It also creates the Secret with the Files.
func (p PodAdditions) AddTo(ctx context.Context, group run.Group, pod *corev1.Pod, owner *corev1.ConfigMap) error {
	for i, secret := range p.FilesCopies {
		if secret != "" {
			run.Mount(pod, &p.Schedulers[i], check.FilesDir, run.SecretFiles(secret))
		}
	}

	const volume = "twin"
	withFiles := func(containers ...corev1.Container) []corev1.Container {
		for i := range containers {
			files := corev1.VolumeMount{Name: volume, MountPath: Dir, ReadOnly: true}
			containers[i].VolumeMounts = append(slices.Clip(containers[i].VolumeMounts), files)
		}
		return containers
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: volume, VolumeSource: run.SecretFiles(pod.Name)})
	pod.Spec.Containers = slices.Concat(withFiles(p.Twin), pod.Spec.Containers, withFiles(p.Schedulers...))
	return group.CreateSecret(ctx, pod.Name, p.Files, owner)
}
