// Package targetconfig takes the cluster's settings through the gates, publishes the approved Bundle, and rolls back a bad one.
package targetconfig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/resource/resourceapply"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const name = "TargetConfig"

type controller struct {
	cluster    *watch.Cluster
	userConfig corelisters.ConfigMapNamespaceLister
	apiServers configlisters.ClusterOperatorLister
	store      store
	// wake asks for a sync from another goroutine.
	wake func()

	rendered rendered
	job      *job
	suspects suspectWatch
}

// New returns the controller.
func New(cluster *watch.Cluster) factory.Controller {
	userConfig := cluster.Named(openshift.UserNamespace, openshift.UserConfigMap).Core().V1().ConfigMaps()
	apiServers := cluster.NamedConfig(openshift.APIServer).ClusterOperators()
	syncCtx := factory.NewSyncContext(name, cluster.Recorder)
	c := &controller{
		cluster:    cluster,
		userConfig: userConfig.Lister().ConfigMaps(openshift.UserNamespace),
		apiServers: apiServers.Lister(),
		store:      store{cluster: cluster},
		wake:       func() { syncCtx.Queue().Add(factory.DefaultQueueKey) },
	}
	singletons := cluster.Singletons
	return factory.New().
		WithInformers(cluster.RolloutInformers()...).
		WithInformers(userConfig.Informer(), apiServers.Informer(),
						singletons.Schedulers().Informer(), singletons.FeatureGates().Informer(), singletons.Infrastructures().Informer()).
		ResyncEvery(time.Minute). // Certificates expire and leftovers age without any event.
		WithSyncContext(syncCtx).WithSync(c.sync).WithSyncDegradedOnError(cluster.Operator).
		ToController(name, cluster.Recorder)
}

func (c *controller) sync(ctx context.Context, syncCtx factory.SyncContext) error {
	if !c.cluster.Managed() {
		c.stopJob()
		return nil
	}
	nodes, err := c.cluster.Observe()
	if err != nil {
		return err
	}
	before, err := c.store.load(ctx)
	if err != nil {
		return err
	}
	state := before
	state.Release = c.cluster.Release
	if state.Approved == nil && nodes.Latest > 0 {
		state = rollout.Adopt(state, c.cluster.Bundle(nodes.Latest), c.cluster.Bundle(nodes.InService()), nodes.InService())
	}
	latestHash := c.cluster.Bundle(nodes.Latest).Hash()
	state = rollout.Record(state, nodes, latestHash, time.Now())

	rolledBack := ""
	if why := c.suspects.convict(ctx, syncCtx, c.cluster, state, rollout.Suspects(state, nodes, latestHash)); why != "" {
		state = rollout.RollBack(state, nodes.Latest, why)
		rolledBack = state.Failure.Cause
	}
	state, step, err := c.decide(ctx, state, nodes)
	if err != nil {
		return err
	}
	if step.Action == rollout.Wait {
		syncCtx.Queue().AddAfter(syncCtx.QueueKey(), apiServerPoll)
	}

	// The State is stored first, so that a crash at any later point resumes with the same Bundle.
	if err = c.store.save(ctx, state); err == nil {
		c.announce(before, state, step, rolledBack)
		err = errors.Join(c.publish(ctx, state), c.sweep(ctx))
	}
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		syncCtx.Queue().AddAfter(syncCtx.QueueKey(), time.Second) // A cache is behind.
		return nil
	}
	return errors.Join(err, c.report(ctx, step))
}

// decide follows the plan as far as it can go without waiting.
func (c *controller) decide(ctx context.Context, state rollout.State, nodes rollout.Cluster) (rollout.State, rollout.Step, error) {
	for {
		proposal, err := c.gather(ctx, state)
		if err != nil {
			return state, rollout.Step{}, err
		}
		state = rollout.Forgive(state, proposal)
		step := rollout.Plan(state, proposal, nodes)
		switch step.Action {
		case rollout.Approve:
			state = rollout.Approved(state, proposal, nil)
		case rollout.Inspect, rollout.Rehearse:
			apply, setbacks := c.runJob(ctx, step.Action, state, proposal)
			if apply == nil {
				return rollout.Decided(state, proposal, step), rollout.Delayed(step, setbacks, nodes), nil
			}
			state = apply(state)
		default:
			c.stopJob()
			return rollout.Decided(state, proposal, step), step, nil
		}
	}
}

// publish writes the approved Bundle to the config maps that revisions are copied from, and repairs them.
func (c *controller) publish(ctx context.Context, state rollout.State) error {
	if state.Approved == nil {
		return nil
	}
	// A corrupt serving certificate holds up new revisions, but must not hold up a rollback.
	secret := c.cluster.Secret(openshift.OperandNamespace, openshift.ServingCertSecret)
	rollingBack := state.Failure != nil && state.Failure.Reason == rollout.RolledBack
	files := state.Approved.Bundle.WithServingCert(secret != nil && (!rollingBack || credentials.KeyPair(secret) == nil))
	for _, configMap := range bundle.ConfigMaps {
		if _, _, err := resourceapply.ApplyConfigMap(ctx, c.cluster.ConfigMaps(), c.cluster.Recorder, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: openshift.OperandNamespace, Name: configMap},
			Data:       files[configMap],
		}); err != nil {
			return fmt.Errorf("cannot write the config map %s: %w", configMap, err)
		}
	}
	return nil
}

// announce turns what is new into events and counts.
func (c *controller) announce(before, after rollout.State, step rollout.Step, rolledBack string) {
	recorder := c.cluster.Recorder
	for _, warning := range after.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			recorder.Warning("ConfigurationWarning", "Rolled out with a warning: "+warning)
		}
	}
	if rolledBack != "" {
		metrics.CountRollback()
		recorder.Warning(string(rollout.RolledBack), rolledBack)
	}
	refused := step.Action == rollout.Refuse && step.Reason != rollout.RolledBack && step.Reason != rollout.InputUnusable
	if refused && (before.Decision.Reason != step.Reason || before.Decision.Edit != after.Decision.Edit) {
		metrics.CountRefusal(step.Reason)
		recorder.Warning(string(step.Reason), step.Message)
	}
}

func (c *controller) report(ctx context.Context, step rollout.Step) error {
	degraded, progressing := step.Conditions()
	metrics.SetBlocked(degraded.Reason)
	return c.cluster.Report(ctx, name,
		watch.Condition(rollout.ConfigurationDegraded, degraded), watch.Condition(rollout.ConfigurationProgressing, progressing))
}
