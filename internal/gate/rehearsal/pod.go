package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

// PodRunner runs a scheduler from its real image, on one control-plane node.
type PodRunner struct {
	run.Cluster
	Node string
	// APIServerURL is the URL in the kubeconfig of the node's scheduler, or "" if that is not known.
	APIServerURL string
	// ServingCert says that the secret serving-cert exists.
	ServingCert bool
	// SecretOverrides maps the name of a files copy that the operator has not created yet to the Secret to mount
	// instead.
	SecretOverrides map[string]string
}

// APIServer returns APIServerURL.
func (r PodRunner) APIServer() string { return r.APIServerURL }

// Start creates the pod, with the candidate's files and the real credentials at the real paths.
func (r PodRunner) Start(ctx context.Context, launch Launch) (Scheduler, error) {
	binderPort := privatePort()
	if launch.Bundle.HasBinder() {
		launch.Config = WithOwnBinder(launch.Config, binderPort, check.ResourceDir)
	}
	files, err := createFiles(ctx, launch)
	if err != nil {
		return nil, err
	}

	pod := r.schedulerPod(launch)
	scheduler := &pod.Spec.Containers[0]
	if scheduler.ReadinessProbe == nil || scheduler.ReadinessProbe.HTTPGet == nil {
		return nil, errors.New("the Bundle's pod has no readiness probe")
	}

	port := binderPort + 1
	scheduler.Args = append(scheduler.Args, PrivateFlags(port)...)
	scheduler.ReadinessProbe.HTTPGet.Host = loopback
	scheduler.ReadinessProbe.HTTPGet.Port = intstr.FromInt(port)

	if launch.Bundle.HasBinder() {
		if err := addBinder(ctx, launch.Group, pod, binderPort, files); err != nil {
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
		for i, copied := range parts.FilesCopies {
			parts.FilesCopies[i] = r.secretFor(copied)
		}
		if err := parts.AddTo(ctx, launch.Group, pod, files); err != nil {
			return nil, err
		}
	}
	started, err := launch.Start(ctx, pod)
	return podScheduler{started}, err
}

// Validate has a Bundle's scheduler load its settings and exit. A scheduler that is newer than the API server cannot be
// tested further, since it would wait for resources that are not served.
func (r PodRunner) Validate(ctx context.Context, rendered bundle.Bundle) (Verdict, error) {
	group := r.NewGroup()
	defer group.CleanUp(ctx)

	// The binder's keys exist only beside a scheduler that runs.
	launch := Launch{Group: group, Bundle: rendered, Config: binderconfig.Without(rendered.Config())}
	if _, err := createFiles(ctx, launch); err != nil {
		return Verdict{}, err
	}

	wanted := r.schedulerPod(launch)
	scheduler := &wanted.Spec.Containers[0]
	scheduler.Args = append(scheduler.Args, loadOnlyFlags("/dev/null")...)
	scheduler.ReadinessProbe = nil

	pod, err := group.Complete(ctx, wanted)
	if err != nil {
		return judgeLoading("", err)
	}
	return judgeLoading(pod.Output(ctx, schedulerContainer))
}

func createFiles(ctx context.Context, launch Launch) (*corev1.ConfigMap, error) {
	config, err := yamldoc.Marshal(launch.Config)
	if err != nil {
		return nil, err
	}
	return launch.CreateConfigMap(ctx, map[string]string{
		bundle.ConfigKey:     string(config),
		bundle.KubeconfigKey: launch.Bundle[bundle.KubeconfigConfigMap][bundle.KubeconfigKey],
	})
}

// schedulerPod returns a pod with only the scheduler's container, and with volumes in place of the node's folders.
func (r PodRunner) schedulerPod(launch Launch) *corev1.Pod {
	paths := r.Layout.Files
	scheduler := launch.Bundle.Scheduler()
	if r.ServingCert {
		scheduler = launch.Bundle.WithServingCert(paths.ServingCert.Dir).Scheduler()
	}

	scheduler.Ports = nil
	scheduler.SecurityContext = run.Confined()
	scheduler.StartupProbe = nil
	scheduler.LivenessProbe = nil
	scheduler.Name = schedulerContainer
	scheduler.Resources = corev1.ResourceRequirements{}
	if r.Layout.PodsHaveLimits {
		run.SetResources(&scheduler, "2", "8Gi") // The scheduler caches every pod of the cluster.
	}
	// A second scheduler doubles the schedulers' memory on the node, so make it collect garbage early.
	scheduler.Env = append(scheduler.Env, corev1.EnvVar{Name: "GOGC", Value: "25"})

	pod := launch.NewPod(r.Node, scheduler)
	add := func(dir string, source corev1.VolumeSource) { run.Mount(pod, &pod.Spec.Containers[0], dir, source) }
	if !r.Layout.SuppliesCredentials() {
		pod.Spec.Volumes = launch.Bundle.Volumes() // The credentials are the node's own.
	} else {
		pod.Spec.Containers[0].VolumeMounts = nil
		add(path.Dir(paths.Kubeconfig), run.ConfigMapFile(launch.Name, bundle.KubeconfigKey))
		add(paths.CA.Dir, run.ConfigMapFile(paths.CA.Name, distribution.CAKey))
		add(paths.ClientCert.Dir, run.SecretFiles(paths.ClientCert.Name))
	}

	add(path.Dir(paths.Config), run.ConfigMapFile(launch.Name, bundle.ConfigKey))
	if r.ServingCert {
		add(paths.ServingCert.Dir, run.SecretFiles(paths.ServingCert.Name))
	}
	if copied := launch.Bundle.FilesCopy(); copied != "" {
		add(check.FilesDir, run.SecretFiles(r.secretFor(copied)))
	}
	return pod
}

// secretFor returns the name of the Secret to mount for a copy of the administrator's files.
func (r PodRunner) secretFor(copied string) string { return cmp.Or(r.SecretOverrides[copied], copied) }

const schedulerContainer = "kube-scheduler"

const loopback = "127.0.0.1"

// PrivateFlags returns the flags that keep a rehearsal on a loopback port and out of leader election.
// They must come last, since a node's own --leader-elect would otherwise override the private configuration.
func PrivateFlags(port int) []string {
	return []string{"--bind-address=" + loopback, fmt.Sprint("--secure-port=", port), "--leader-elect=false"}
}

// podScheduler is the Scheduler in a pod.
type podScheduler struct{ *run.Pod }

func (p podScheduler) State(ctx context.Context) (run.State, error) {
	statuses, err := p.Statuses(ctx)
	if err != nil || len(statuses) == 0 {
		return run.State{}, err
	}
	if sidecar, hasBinder := statuses[binder.Command]; hasBinder {
		if err := binderError(sidecar); err != nil {
			return run.State{}, err
		}
	}
	return run.StateOf(statuses[schedulerContainer])
}

func (p podScheduler) Output(ctx context.Context) (string, error) {
	return p.Pod.Output(ctx, schedulerContainer)
}

func (p podScheduler) TwinReport(ctx context.Context) (harm.Report, error) {
	return inpod.AwaitReport(ctx, p.Pod)
}

// Stop has nothing to do, since the pod goes with its Group.
func (podScheduler) Stop() {}
