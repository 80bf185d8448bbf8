// Package inspect reads the operator's state, settings and status from a cluster, for the plugin.
package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/version"
)

// Platform reads and writes the objects that differ between distributions.
type Platform interface {
	// Proposal reads the inputs that the operator would evaluate. object is nil if there is no SchedulerSettings.
	Proposal(ctx context.Context, state *rollout.State, object *settingsobject.Stored) (gate.Proposal, error)
	Progress(ctx context.Context, state *rollout.State) (Progress, error)
	// Observe works out the state of the control plane from the nodes, their schedulers' pods and their reports.
	Observe(ctx context.Context, seen observation.Objects) Nodes
	// Annotate sets an annotation on the object that configures the operator, such as OpenShift's KubeScheduler.
	Annotate(ctx context.Context, key, value string) error
}

// PolicyPlatform is implemented by a Platform that has an object whose spec.policy can name a scheduler Policy.
type PolicyPlatform interface {
	// Policy returns the name in spec.policy.
	Policy(ctx context.Context) (string, error)
	ClearPolicy(ctx context.Context) error
}

// ControlPlaneFinder is implemented by a Platform whose clusters may have no control-plane node, like managed clusters.
type ControlPlaneFinder interface {
	LacksControlPlane(ctx context.Context) bool
}

// Nodes is the control plane as the operator sees it.
type Nodes struct {
	Cluster rollout.Cluster
	Bases   observation.Bases
}

// Progress is what the operator has published of a rollout.
type Progress struct {
	Latest  int32
	Current map[string]int32
	// Health is the zero value while no status has been written.
	Health health.Status
}

// Client reads one cluster.
type Client struct {
	Config   *rest.Config
	Kube     kubernetes.Interface
	Dynamic  dynamic.Interface
	Layout   *distribution.Layout
	Platform Platform
}

// IgnoreNotFound wraps the result of a Get, and turns a NotFound error into a nil object.
func IgnoreNotFound[T any](object *T, err error) (*T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// ErrNoOperator is wrapped by the error that Client.State returns when the operator's state does not exist.
var ErrNoOperator = errors.New("this cluster does not run kube-scheduler-operator")

// NoControlPlaneError wraps ErrNoOperator for a cluster with no control-plane node, where the operator cannot run.
type NoControlPlaneError struct{ Message string }

func (e *NoControlPlaneError) Error() string {
	return string(rollout.NoSchedulerToManage) + ". " + e.Message
}
func (*NoControlPlaneError) Unwrap() error { return ErrNoOperator }

func (c *Client) lacksControlPlane(ctx context.Context) bool {
	finder, mayLackOne := c.Platform.(ControlPlaneFinder)
	return mayLackOne && finder.LacksControlPlane(ctx)
}

// CheckVersion returns an error unless this plugin can work with the operator that stored a State.
func CheckVersion(state *rollout.State) error {
	if state.Operator.Matches(version.Own()) {
		return nil
	}
	return fmt.Errorf("this plugin, %s, does not match the cluster's operator, %s; "+
		"use the plugin that came with the operator, or upgrade the operator",
		version.Version, cmp.Or(state.Operator.Version, "which is older"))
}

// State reads the operator's stored state from its config map.
func (c *Client) State(ctx context.Context) (rollout.State, error) {
	stored, err := c.Kube.CoreV1().ConfigMaps(c.Layout.Namespace).Get(ctx, rollout.StateConfigMap, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && c.lacksControlPlane(ctx) {
		return rollout.State{}, &NoControlPlaneError{gate.NothingToManage(c.Layout.Client).Message}
	}
	if apierrors.IsNotFound(err) {
		return rollout.State{}, fmt.Errorf("%w (the config map %s/%s does not exist); "+
			"install it, or check that your context is the right cluster",
			ErrNoOperator, c.Layout.Namespace, rollout.StateConfigMap)
	}
	if err != nil {
		return rollout.State{}, err
	}

	state, err := rollout.DecodeState(stored.Data)
	if err != nil {
		return state, fmt.Errorf("the operator's state %w; use the plugin that came with the operator", err)
	}
	return state, nil
}

// AnnotationPatch is the merge patch that sets one annotation.
func AnnotationPatch(key, value string) []byte {
	meta := metav1.ObjectMeta{Annotations: map[string]string{key: value}}
	patch, _ := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: meta}) // Strings always marshal.
	return patch
}
