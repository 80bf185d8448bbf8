package staticpods

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

// nodeDir is where installers and pruners may write.
const nodeDir = "/etc/kubernetes/"

// completeNodePod sets the namespace, service account and owner of an installer or pruner pod.
// The owner is the revision's status config map, so that the pod is garbage-collected with the revision.
func completeNodePod(cluster *view.View, revision int32, pod *corev1.Pod) error {
	name := bundle.Revisioned(openshift.RevisionStatusConfigMap, revision)
	owner := cluster.ConfigMap(openshift.OperandNamespace, name)
	if owner == nil {
		return fmt.Errorf("the config map %s/%s does not exist", openshift.OperandNamespace, name)
	}

	pod.Namespace = openshift.OperandNamespace
	pod.Spec.ServiceAccountName = "installer-sa"
	pod.Annotations = openshift.Layout().PodAnnotations
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: name, UID: owner.UID}}
	return nil
}
