// Package configobserver observes the cluster's TLS profile, and mirrors the Policy that spec.policy names.
package configobserver

import (
	"context"
	"time"

	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/configobserver"
	"github.com/openshift/library-go/pkg/operator/configobserver/apiserver"
	"github.com/openshift/library-go/pkg/operator/resource/resourceapply"
	"github.com/openshift/library-go/pkg/operator/resourcesynccontroller"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

// policyPoll stands in for a watch on a config map whose name is the user's choice. It runs only while a Policy is set.
const policyPoll = 10 * time.Second

// New returns the two controllers.
func New(cluster *watch.Cluster) []factory.Controller {
	apiServers, schedulers := cluster.Singletons.APIServers(), cluster.Singletons.Schedulers()
	observer := configobserver.NewConfigObserver(openshift.Operand, cluster.Operator, cluster.Recorder, listers{apiServers.Lister()},
		[]factory.Informer{cluster.Operator.Informer(), apiServers.Informer()}, apiserver.ObserveTLSSecurityProfile)

	mirror := factory.New().
		WithInformers(cluster.Operator.Informer(), schedulers.Informer(), cluster.Operand.Core().V1().ConfigMaps().Informer()).
		WithSync(cluster.WhileManaged(func(ctx context.Context, syncCtx factory.SyncContext) error {
			name := ""
			if scheduler, err := schedulers.Lister().Get(openshift.Singleton); err == nil && scheduler.Spec.Policy.Name != "" {
				name = scheduler.Spec.Policy.Name
				syncCtx.Queue().AddAfter(syncCtx.QueueKey(), policyPoll)
			}
			return mirrorPolicy(ctx, cluster, name)
		})).
		WithSyncDegradedOnError(cluster.Operator).ToController("PolicyMirror", cluster.Recorder)
	return []factory.Controller{observer, mirror}
}

func mirrorPolicy(ctx context.Context, cluster *watch.Cluster, name string) error {
	mirror := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: openshift.OperandNamespace, Name: openshift.PolicyMirrorConfigMap}}
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		source, err := cluster.Kube.CoreV1().ConfigMaps(openshift.UserNamespace).Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			mirror.Data, mirror.BinaryData = source.Data, source.BinaryData
			_, _, err = resourceapply.ApplyConfigMap(ctx, cluster.ConfigMaps(), cluster.Recorder, mirror)
			return err
		}
		if !apierrors.IsNotFound(err) {
			return err
		}
	}
	if cluster.ConfigMap(mirror.Namespace, mirror.Name) == nil {
		return nil
	}
	_, _, err := resourceapply.DeleteConfigMap(ctx, cluster.Kube.CoreV1(), cluster.Recorder, mirror)
	return err
}

type listers struct{ apiServers configlisters.APIServerLister }

func (l listers) APIServerLister() configlisters.APIServerLister      { return l.apiServers }
func (listers) ResourceSyncer() resourcesynccontroller.ResourceSyncer { return nil }
func (listers) PreRunHasSynced() []cache.InformerSynced               { return nil }
