package staticpods

import (
	"context"

	configv1 "github.com/openshift/api/config/v1"
	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/installer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

// GuardCommand is the subcommand that a guard runs.
const GuardCommand = "guard"

// GuardPods is the pod client for library-go's guard controller, which gets every guard pod on every sync.
// It serves those reads from the cache, and restricts the security context of the pods that it creates.
type GuardPods struct {
	corev1client.PodInterface
	Cache corelisters.PodNamespaceLister
}

// Pods returns the client itself, since all guard pods are in one namespace.
func (g GuardPods) Pods(string) corev1client.PodInterface { return g }

// Get returns a pod from the cache. On a miss it asks the API server, since the pod may have just been created.
func (g GuardPods) Get(ctx context.Context, name string, options metav1.GetOptions) (*corev1.Pod, error) {
	pod, err := g.Cache.Get(name)
	if err != nil {
		return g.PodInterface.Get(ctx, name, options)
	}
	return pod.DeepCopy(), nil
}

// Create creates a guard pod with a restricted security context.
// The pod runs the operator's program in place of library-go's shell script, since the image has no shell.
func (g GuardPods) Create(ctx context.Context, pod *corev1.Pod, options metav1.CreateOptions) (*corev1.Pod, error) {
	pod = pod.DeepCopy()
	guard := &pod.Spec.Containers[0]
	guard.Command = []string{openshift.OperatorProgram, GuardCommand}
	guard.Args = nil
	guard.Resources.Requests[corev1.ResourceMemory] = resource.MustParse("15Mi")
	guard.SecurityContext = installer.RestrictedSecurityContext()
	return g.PodInterface.Create(ctx, pod, options)
}

// GuardsWanted tells library-go's guard controller whether to create guards, and whether that is known yet.
func GuardsWanted(cluster *view.View, infrastructures configlisters.InfrastructureLister) (wanted, known bool) {
	infrastructure, _ := infrastructures.Get(openshift.Singleton) // It is nil if it does not exist.
	_, status, _, err := cluster.Object.GetStaticPodOperatorState()
	if infrastructure == nil || err != nil {
		return false, false
	}
	topology := infrastructure.Status.ControlPlaneTopology
	return topology != configv1.SingleReplicaTopologyMode, topology != "" && status.LatestAvailableRevision > 0
}
