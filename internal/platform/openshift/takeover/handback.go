package takeover

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	operatorclient "github.com/openshift/client-go/operator/clientset/versioned/typed/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// HolderSuffix ends this operator's holder identity, to tell it from the stock operator, which uses the same lease.
const HolderSuffix = "_independent"

const rbac = "rbac.authorization.k8s.io"

// ownObjects are the objects that this operator has and the stock operator does not, apart from ownRoles.
var ownObjects = []struct{ group, resource, namespace, name string }{
	{"", "configmaps", openshift.OperandNamespace, rollout.StateConfigMap},
	{"", "configmaps", openshift.OperandNamespace, report.ConfigMap},
	{"", "configmaps", openshift.OperandNamespace, health.SummaryConfigMap},
	{"", "serviceaccounts", openshift.OperandNamespace, run.ServiceAccount},
	{"scheduling.k8s.io", "priorityclasses", "", openshift.CanaryPriorityClass},
	{"scheduling.k8s.io", "priorityclasses", "", openshift.UrgentCanaryPriorityClass},
	{"monitoring.coreos.com", "prometheusrules", openshift.OperatorNamespace, "kube-scheduler-operator-configuration"},
}

// ownRoles are this operator's Roles and, with no namespace, ClusterRoles. Each has a binding of the same name.
var ownRoles = []struct{ namespace, name string }{
	{openshift.OperandNamespace, "kube-scheduler-installer"},
	{openshift.OperandNamespace, "kube-scheduler-recovery"},
	{openshift.ManagedNamespace, "kube-scheduler-recovery"},
	{openshift.OperandNamespace, "kube-scheduler-operator"},
	{openshift.OperatorNamespace, "kube-scheduler-operator"},
	{openshift.ManagedNamespace, "kube-scheduler-operator"},
	{openshift.UserNamespace, "kube-scheduler-operator"},
	{"kube-system", "kube-scheduler-operator"},
	{"", "kube-scheduler-operator"},
	{"", "kube-scheduler-own-metrics"},
	{"", "kube-scheduler-twin"},
	{"", "kube-scheduler-viewer"},
}

// HandBack removes this operator's conditions and objects. The schedulers and their revisions stay.
func HandBack(ctx context.Context, config *rest.Config, out io.Writer) error {
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	if err := checkStopped(ctx, kube); err != nil {
		return err
	}

	if err := clearConditions(ctx, config); err != nil {
		return fmt.Errorf("cannot clear the conditions: %w", err)
	}
	fmt.Fprintln(out, "Cleared this operator's conditions")

	if err := (run.Cluster{Client: kube, Layout: openshift.Layout()}).DeleteAllGroups(ctx); err != nil {
		return err
	}

	archive := metav1.ListOptions{LabelSelector: pipeline.ArchiveLabel}
	secrets := kube.CoreV1().Secrets(openshift.OperandNamespace)
	if err := secrets.DeleteCollection(ctx, metav1.DeleteOptions{}, archive); err != nil {
		return err
	}

	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	remove := func(group, resource, namespace, name string) {
		kind := schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}
		api := client.Resource(kind).Namespace(namespace)
		deleteErr := api.Delete(ctx, name, metav1.DeleteOptions{})
		if deleteErr == nil {
			fmt.Fprintf(out, "Deleted %s %s\n", resource, strings.TrimPrefix(namespace+"/"+name, "/"))
		} else if !apierrors.IsNotFound(deleteErr) {
			err = errors.Join(err, deleteErr)
		}
	}

	for _, o := range ownObjects {
		remove(o.group, o.resource, o.namespace, o.name)
	}
	for _, role := range ownRoles {
		scope := ""
		if role.namespace == "" {
			scope = "cluster"
		}
		remove(rbac, scope+"rolebindings", role.namespace, role.name)
		remove(rbac, scope+"roles", role.namespace, role.name)
	}
	return err
}

func checkStopped(ctx context.Context, kube kubernetes.Interface) error {
	leases := kube.CoordinationV1().Leases(openshift.OperatorNamespace)
	lease, err := leases.Get(ctx, openshift.OperatorLease, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot read the operator's lease: %w", err)
	}

	held := observation.Lease(lease)
	if strings.HasSuffix(held.Holder, HolderSuffix) && time.Since(held.Renewed) < held.Duration {
		return errors.New("this operator is still running and would put everything back; " +
			"restore the stock operator's Deployment first, then run this again")
	}
	return nil
}

func clearConditions(ctx context.Context, config *rest.Config) error {
	client, err := operatorclient.NewForConfig(config)
	if err != nil {
		return err
	}
	object, err := client.KubeSchedulers().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	if err != nil {
		return err
	}

	isOwn := func(name string) bool { return slices.Contains(conditions.OwnConditions, name) }
	patch := removal(object.Status.Conditions, isOwn)
	if patch.IsEmpty() {
		return nil
	}

	body, err := patch.Marshal()
	if err == nil {
		api := client.KubeSchedulers()
		_, err = api.Patch(ctx, object.Name, types.JSONPatchType, body, metav1.PatchOptions{}, "status")
	}
	return err
}
