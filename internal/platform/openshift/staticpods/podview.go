package staticpods

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

// installerDeadline ends a hung installer, which library-go then retries. The installer's own time-out is 120 s.
const installerDeadline = 150

// podView is the pod client that library-go's controllers get. It reads from the cache, and confines the pods that they create.
type podView struct {
	corev1client.PodInterface
	cluster *watch.Cluster
	// proven, once set, says on which nodes the scheduler may be shown as ready.
	proven map[string]bool
	// bypassed nodes are down, but shown as ready.
	bypassed []string
}

func newPodView(cluster *watch.Cluster) *podView {
	return &podView{PodInterface: cluster.Kube.CoreV1().Pods(openshift.OperandNamespace), cluster: cluster}
}

func (v *podView) Pods(string) corev1client.PodInterface { return v }

func (v *podView) Get(ctx context.Context, name string, options metav1.GetOptions) (*corev1.Pod, error) {
	pod, err := v.cluster.Operand.Core().V1().Pods().Lister().Pods(openshift.OperandNamespace).Get(name)
	if err != nil {
		// It may have been created a moment ago.
		if pod, err = v.PodInterface.Get(ctx, name, options); err != nil {
			return nil, err
		}
	}
	pod = pod.DeepCopy()
	if v.proven != nil && name == openshift.MirrorPod(pod.Spec.NodeName) && !v.proven[pod.Spec.NodeName] {
		if pod.Status.Conditions = nil; slices.Contains(v.bypassed, pod.Spec.NodeName) {
			pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
	}
	if installerSucceeded(pod) {
		pod.Status.Phase = corev1.PodSucceeded // The kubelet says so only once the pod's network is torn down.
	}
	return pod, nil
}

func installerSucceeded(pod *corev1.Pod) bool {
	return pod.Labels["app"] == "installer" && slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
	})
}

func (v *podView) Create(ctx context.Context, pod *corev1.Pod, options metav1.CreateOptions) (*corev1.Pod, error) {
	return v.PodInterface.Create(ctx, confined(pod), options)
}

// confined takes from library-go's installer, pruner and guard pods what they do not need.
func confined(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	container := &pod.Spec.Containers[0]
	container.SecurityContext = &corev1.SecurityContext{
		ReadOnlyRootFilesystem:   new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	if pod.Labels["app"] == "guard" {
		return pod
	}
	// Writing under /etc/kubernetes takes root's user id and this SELinux type, but no capability.
	container.SecurityContext.SELinuxOptions = &corev1.SELinuxOptions{Type: "spc_t"}
	// A limit of 150m stretches the program's start to seconds.
	delete(container.Resources.Limits, corev1.ResourceCPU)
	// From level 8, client-go logs the secrets that it reads.
	container.Args = slices.DeleteFunc(container.Args, func(arg string) bool { return strings.HasPrefix(arg, "-v=") })
	pod.Spec.TerminationGracePeriodSeconds = new(int64(5))
	unused := "kube-api-access"
	if pod.Labels["app"] == "installer" {
		pod.Spec.ActiveDeadlineSeconds, unused = new(int64(installerDeadline)), "var-lock"
	}
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == unused })
	container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == unused })
	return pod
}
