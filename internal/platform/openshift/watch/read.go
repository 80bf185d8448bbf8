package watch

import (
	"context"

	operatorv1 "github.com/openshift/api/operator/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/management"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// RolloutInformers are the caches behind the methods in this file.
func (c *Cluster) RolloutInformers() []factory.Informer {
	core, managed := c.Operand.Core().V1(), c.Namespaces.InformersFor(openshift.ManagedNamespace).Core().V1()
	return []factory.Informer{
		c.Operator.Informer(), c.ControlPlane.Core().V1().Nodes().Informer(),
		core.Pods().Informer(), core.ConfigMaps().Informer(), core.Secrets().Informer(),
		managed.ConfigMaps().Informer(), managed.Secrets().Informer(),
	}
}

// ConfigMap returns a cached config map, or nil.
func (c *Cluster) ConfigMap(namespace, name string) *corev1.ConfigMap {
	configMap, _ := c.Namespaces.ConfigMapLister().ConfigMaps(namespace).Get(name)
	return configMap
}

// Secret returns a cached secret, or nil.
func (c *Cluster) Secret(namespace, name string) *corev1.Secret {
	secret, _ := c.Namespaces.SecretLister().Secrets(namespace).Get(name)
	return secret
}

// Pods returns the cached pods of the operand's namespace.
func (c *Cluster) Pods() []*corev1.Pod {
	pods, _ := c.Operand.Core().V1().Pods().Lister().List(labels.Everything())
	return pods
}

// ConfigMaps reads from the cache and writes to the API server.
func (c *Cluster) ConfigMaps() corev1client.ConfigMapsGetter {
	return v1helpers.CachedConfigMapGetter(c.Kube.CoreV1(), c.Namespaces)
}

// Secrets reads from the cache and writes to the API server.
func (c *Cluster) Secrets() corev1client.SecretsGetter {
	return v1helpers.CachedSecretGetter(c.Kube.CoreV1(), c.Namespaces)
}

// Bundle returns a revision's Bundle, or nil if there is none or it is incomplete.
func (c *Cluster) Bundle(revision int32) bundle.Bundle {
	if revision == 0 {
		return nil
	}
	rendered, _ := bundle.ReadBundle(revision, c.Namespaces.ConfigMapLister().ConfigMaps(openshift.OperandNamespace).Get)
	return rendered
}

// State returns the cached State, or an empty one. Only the target config controller acts on a damaged State.
func (c *Cluster) State() rollout.State {
	var state rollout.State
	if configMap := c.ConfigMap(openshift.OperandNamespace, rollout.StateConfigMap); configMap != nil {
		state, _ = rollout.DecodeState(configMap.Data)
	}
	return state
}

// Observe returns the control plane as it is now.
func (c *Cluster) Observe() (rollout.Cluster, error) {
	_, status, _, err := c.Operator.GetStaticPodOperatorState()
	if err != nil {
		return rollout.Cluster{}, err
	}
	nodes, err := c.ControlPlane.Core().V1().Nodes().Lister().List(labels.Everything())
	return rollout.Observe(status, nodes, c.Pods()), err
}

// Managed reports whether the operator may write to the operand.
func (c *Cluster) Managed() bool {
	spec, _, _, err := c.Operator.GetOperatorState()
	return err == nil && management.IsOperatorManaged(spec.ManagementState)
}

// WhileManaged skips a sync when the operator must not write.
func (c *Cluster) WhileManaged(sync factory.SyncFunc) factory.SyncFunc {
	return func(ctx context.Context, syncCtx factory.SyncContext) error {
		if !c.Managed() {
			return nil
		}
		return sync(ctx, syncCtx)
	}
}

// Condition prepares a condition of the KubeScheduler object.
func Condition(name string, value rollout.Condition) *operatorapply.OperatorConditionApplyConfiguration {
	status := operatorv1.ConditionFalse
	if value.True {
		status = operatorv1.ConditionTrue
	} else if value.Reason == rollout.VersionUnknown {
		status = operatorv1.ConditionUnknown
	}
	return operatorapply.OperatorCondition().WithType(name).WithStatus(status).WithReason(string(value.Reason)).WithMessage(value.Message)
}

// Report applies conditions under one field manager. It writes nothing if they are unchanged.
func (c *Cluster) Report(ctx context.Context, manager string, conditions ...*operatorapply.OperatorConditionApplyConfiguration) error {
	return c.Operator.ApplyOperatorStatus(ctx, factory.ControllerInstanceName(openshift.Operand, manager),
		operatorapply.OperatorStatus().WithConditions(conditions...))
}

// WakeFor asks for another sync when the next of the timers runs out.
func WakeFor(syncCtx factory.SyncContext, timers *rollout.Timers) {
	if wait := timers.Wake(); wait > 0 {
		syncCtx.Queue().AddAfter(syncCtx.QueueKey(), wait)
	}
}
