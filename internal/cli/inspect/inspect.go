// Package inspect reads, from outside the operator, what it is doing on a cluster.
package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Platform reads and writes the objects that differ between distributions.
type Platform interface {
	// Settings reads the platform's part of the operator's inputs, given the administrator's config map or nil.
	Settings(ctx context.Context, state rollout.State, config *corev1.ConfigMap) (Settings, error)
	Progress(ctx context.Context, state *rollout.State) (Progress, error)
	// Policy returns the name in spec.policy.
	Policy(ctx context.Context) (string, error)
	ClearPolicy(ctx context.Context) error
	// Annotate sets an annotation of the operator's object.
	Annotate(ctx context.Context, key, value string) error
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

// Optional returns nil for an object that does not exist.
func Optional[T any](object *T, err error) (*T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// ErrNoOperator is wrapped by the error of a cluster that has no State.
var ErrNoOperator = errors.New("this cluster does not run kube-scheduler-operator")

// NoControlPlaneError is ErrNoOperator on a cluster where none could run, such as a managed one.
type NoControlPlaneError struct{ Message string }

func (e *NoControlPlaneError) Error() string {
	return string(rollout.NoSchedulerToManage) + ". " + e.Message
}
func (*NoControlPlaneError) Unwrap() error { return ErrNoOperator }

// lacksControlPlane is false for a caller who may not list nodes.
func (c *Client) lacksControlPlane(ctx context.Context) bool {
	if !c.Layout.Overlays {
		return false
	}
	nodes, err := c.Kube.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: c.Layout.ControlPlaneSelector()})
	return err == nil && len(nodes.Items) == 0
}

// State reads the operator's memory.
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
	patch, _ := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: meta}) // It holds only text.
	return patch
}
