// Package nodes stores revisions, and installs them on the nodes of a kubeadm cluster.
package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/installer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/apiaccess"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// keptRevisions is how many of the latest revisions are kept. An older one is also kept while a node uses it.
const keptRevisions = 5

// Nodes publishes Bundles and installs revisions.
type Nodes struct {
	*view.View
	// Image is the operator's image, which the installer pods run.
	Image  string
	Client corev1client.CoreV1Interface
}

// Publish stores the approved Bundle as the next revision. If the latest revision is that Bundle, it prunes instead.
func (n Nodes) Publish(ctx context.Context, state *rollout.State) error {
	cluster, err := n.Observe()
	if err != nil || state.Approved == nil {
		return err
	}
	if state.Approved.Is(cluster.LatestHash) {
		return n.prune(ctx, state.Join(cluster))
	}

	name := bundle.Revisioned(bundle.RevisionConfigMap, cluster.Latest+1)
	revision := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Immutable:  new(true),
		Data:       state.Approved.Bundle.RevisionData(),
	}
	if _, err := n.Client.ConfigMaps(kubeadm.Operator).Create(ctx, revision, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("cannot create the config map %s: %w", name, err)
	}
	return nil
}

// prune removes old revisions, and the reports of nodes that have left. Each installer prunes its own node.
func (n Nodes) prune(ctx context.Context, cluster rollout.Cluster) error {
	var errs []error
	configMaps := n.Client.ConfigMaps(kubeadm.Operator)
	for _, revision := range n.Revisions() {
		isInUse := cluster.Has(func(node *rollout.Node) bool {
			return node.Current == revision || node.Target == revision || node.Scheduler.Revision == revision
		})
		if !isInUse && revision <= cluster.Latest-keptRevisions {
			name := bundle.Revisioned(bundle.RevisionConfigMap, revision)
			errs = append(errs, ignoreNotFound(configMaps.Delete(ctx, name, metav1.DeleteOptions{})))
		}
	}
	return errors.Join(append(errs, report.Prune(ctx, configMaps, n.ConfigMap(report.ConfigMap), cluster))...)
}

// Install creates an installer pod, and removes the node's earlier ones.
func (n Nodes) Install(ctx context.Context, install rollout.Install) error {
	pod := n.installerPod(install, "install",
		"--node="+install.Node,
		fmt.Sprint("--revision=", install.Revision),
		fmt.Sprint("--attempt=", install.Attempt),
		"--base="+install.Base,
		fmt.Sprint("--remove=", install.Removes))
	return n.replacePods(ctx, pod, observation.InstallerApp, holdApp)
}

// holdApp is the app label of HoldBack's pods. It keeps the rollout engine from mistaking them for installers.
const holdApp = "hold-back"

// HoldBack creates a pod that switches leader election on in a node's own manifest.
func (n Nodes) HoldBack(ctx context.Context, hold rollout.HoldBack) error {
	pod := n.installerPod(rollout.Install{Node: hold.Node}, holdApp)
	pod.Name = fmt.Sprintf("%s-%d-%s", holdApp, hold.Since.Unix(), hold.Node)
	pod.Labels["app"] = holdApp
	return n.replacePods(ctx, pod, holdApp)
}

func (n Nodes) installerPod(install rollout.Install, subcommand string, args ...string) *corev1.Pod {
	dirs := []string{kubeadm.ManifestDir}
	if n.hasOutdatedOverlay(install.Node) {
		dirs = append(dirs, kubeadm.FormerRevisionsDir)
	}
	pod := installer.Pod(install, n.Image, dirs...)
	if state := n.ConfigMap(rollout.StateConfigMap); state != nil {
		pod.OwnerReferences = run.ControlledBy(state)
	}
	pod.Spec.ServiceAccountName = "installer"
	pod.Spec.HostNetwork = true // The installer must work while the pod network is down.

	container := &pod.Spec.Containers[0]
	container.Command = []string{kubeadm.Program, "kubeadm", subcommand}
	container.Args = args
	container.Env = apiaccess.Env()
	container.Resources.Limits[corev1.ResourceCPU] = resource.MustParse("2")
	// Another user than root may own the folder and the manifest, as with Kubespray.
	container.SecurityContext.Capabilities.Add = []corev1.Capability{"DAC_OVERRIDE", "CHOWN"}
	return pod
}

// replacePods creates a pod, and deletes the other pods on its node whose app label is one of apps.
func (n Nodes) replacePods(ctx context.Context, pod *corev1.Pod, apps ...string) error {
	pods := n.Client.Pods(kubeadm.Operator)
	_, err := pods.Create(ctx, pod, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("cannot create the pod %s: %w", pod.Name, err)
	}

	var errs []error
	for _, other := range n.Pods() {
		isEarlier := other.Spec.NodeName == pod.Spec.NodeName && other.Name != pod.Name
		if isEarlier && slices.Contains(apps, other.Labels["app"]) {
			errs = append(errs, ignoreNotFound(pods.Delete(ctx, other.Name, metav1.DeleteOptions{})))
		}
	}
	return errors.Join(errs...)
}

func (n Nodes) hasOutdatedOverlay(node string) bool {
	mirror := n.Mirror(node)
	if mirror == nil {
		return false
	}
	marker := overlay.MarkerOf(mirror)
	return marker != nil && marker.IsOutdated()
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
