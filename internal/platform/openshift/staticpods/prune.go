package staticpods

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/installer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// defaultLimit is what the KubeScheduler object means by a revision limit of 0.
const defaultLimit = 5

// Pruner removes old revisions from the cluster and the nodes, and the reports of nodes that have left.
// library-go's controller prunes nothing while an early failure is on record, and panics on a limit below -1.
type Pruner struct {
	View *view.View
	// Image is the operator's image, which the pruner pods run.
	Image      string
	Pods       corev1client.PodInterface
	ConfigMaps corev1client.ConfigMapInterface
}

// Sync prunes the reports of nodes that have left, and the revisions that rollout.Keep does not list.
func (p Pruner) Sync(ctx context.Context) error {
	spec, status, _, err := p.View.Object.GetStaticPodOperatorState()
	if err != nil {
		return err
	}
	cluster := p.View.State().Join(p.View.ObserveWith(status))
	reports := p.View.ConfigMap(openshift.OperandNamespace, report.ConfigMap)
	errs := []error{report.Prune(ctx, p.ConfigMaps, reports, cluster)}

	kept, mayPrune := rollout.RevisionsToKeep(cluster, rollout.Limits{
		Succeeded: cmp.Or(spec.SucceededRevisionLimit, defaultLimit),
		Failed:    cmp.Or(spec.FailedRevisionLimit, defaultLimit),
	})
	if mayPrune {
		errs = append(errs, p.pruneRevisions(ctx, cluster.Latest, kept))
		for _, node := range cluster.ReadyNodes() {
			errs = append(errs, p.pruneDisk(ctx, node, cluster.Latest, kept))
		}
	}
	return errors.Join(errs...)
}

// pruneRevisions deletes the status config map of each old revision, which owns the revision's other objects.
func (p Pruner) pruneRevisions(ctx context.Context, latest int32, kept []int32) error {
	configMaps, _ := p.View.ConfigMaps.ConfigMaps(openshift.OperandNamespace).List(labels.Everything())
	var errs []error
	for _, configMap := range configMaps {
		number, isStatus := strings.CutPrefix(configMap.Name, openshift.RevisionStatusConfigMap+"-")
		revision, err := strconv.ParseInt(number, 10, 32)
		if !isStatus || err != nil {
			continue
		}
		if int32(revision) < latest && !slices.Contains(kept, int32(revision)) {
			klog.InfoS("Pruning a revision", "revision", revision, "kept", kept)
			errs = append(errs, ignoreNotFound(p.ConfigMaps.Delete(ctx, configMap.Name, metav1.DeleteOptions{})))
		}
	}
	return errors.Join(errs...)
}

// pruneDisk runs library-go's prune command on a node, once for each list of kept revisions.
func (p Pruner) pruneDisk(ctx context.Context, node string, latest int32, kept []int32) error {
	var protected []string
	for _, revision := range kept {
		protected = append(protected, fmt.Sprint(revision))
	}
	args := []string{
		fmt.Sprint("--max-eligible-revision=", latest),
		"--protected-revisions=" + strings.Join(protected, ","),
		"--resource-dir=" + openshift.ResourceDir,
		"--static-pod-name=" + bundle.PodConfigMap,
	}

	name := fmt.Sprintf("revision-pruner-%d-%s", latest, node)
	existing, _ := p.View.PodCache.Pods(openshift.OperandNamespace).Get(name) // It is nil if it does not exist.
	if existing != nil {
		if slices.Equal(existing.Spec.Containers[0].Args, args) {
			return nil
		}
		return ignoreNotFound(p.Pods.Delete(ctx, name, *metav1.NewDeleteOptions(0)))
	}

	pod := installer.NodePod(node, p.Image, nodeDir)
	if err := completeNodePod(p.View, latest, pod); err != nil {
		return err
	}
	pod.Name = name
	pod.Labels = map[string]string{"app": "pruner"}
	container := &pod.Spec.Containers[0]
	container.Name = "pruner"
	container.Command = []string{openshift.OperatorProgram, "prune"}
	container.Args = args

	_, err := p.Pods.Create(ctx, pod, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}
