// Package inspect reads, from outside the operator, what it is doing on a cluster.
package inspect

import (
	"context"
	"errors"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	operatorclient "github.com/openshift/client-go/operator/clientset/versioned/typed/operator/v1"
	"github.com/openshift/library-go/pkg/operator/management"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// ErrNoOperator means that the cluster answers, but this operator has never run on it.
var ErrNoOperator = errors.New("this cluster does not run kube-scheduler-operator (the config map " + openshift.OperandNamespace + "/" +
	rollout.StateConfigMap + " does not exist); install it, or check that your context is the right cluster")

// Client reads one cluster.
type Client struct {
	Kube     kubernetes.Interface
	Config   configclient.ConfigV1Interface
	Operator operatorclient.OperatorV1Interface
}

// New creates the clients, and calls nothing yet.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst = 50, 100
	kube, kubeErr := kubernetes.NewForConfig(config)
	configs, configErr := configclient.NewForConfig(config)
	operators, operatorErr := operatorclient.NewForConfig(config)
	return &Client{kube, configs, operators}, errors.Join(kubeErr, configErr, operatorErr)
}

// optional returns nil for an object that does not exist.
func optional[T any](object *T, err error) (*T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// State reads the operator's memory.
func (c *Client) State(ctx context.Context) (rollout.State, error) {
	stored, err := c.Kube.CoreV1().ConfigMaps(openshift.OperandNamespace).Get(ctx, rollout.StateConfigMap, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return rollout.State{}, ErrNoOperator
	} else if err != nil {
		return rollout.State{}, err
	}
	state, err := rollout.DecodeState(stored.Data)
	if err != nil {
		return state, fmt.Errorf("the operator's state %w; use the plugin that came with the operator", err)
	}
	return state, nil
}

// Settings is what the operator would render from now.
type Settings struct {
	State  rollout.State
	Inputs bundle.Inputs
	// Policy is the name in spec.policy, and Managed whether the operator may act.
	Policy  string
	Managed bool
}

// Settings reads the operator's inputs.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Settings{}, err
	}
	var objects bundle.Objects
	var errs [5]error
	var operator *operatorv1.KubeScheduler
	get := metav1.GetOptions{}
	operator, errs[0] = optional(c.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, get))
	objects.Scheduler, errs[1] = optional(c.Config.Schedulers().Get(ctx, openshift.Singleton, get))
	objects.FeatureGate, errs[2] = optional(c.Config.FeatureGates().Get(ctx, openshift.Singleton, get))
	objects.Infrastructure, errs[3] = optional(c.Config.Infrastructures().Get(ctx, openshift.Singleton, get))
	objects.Config, errs[4] = c.UserConfig(ctx)
	if err := errors.Join(errs[:]...); err != nil {
		return Settings{}, err
	}
	if operator != nil {
		objects.Operator = &operator.Spec.StaticPodOperatorSpec
	}
	inputs, err := objects.Inputs(state.Release, state.Image)
	if err != nil {
		return Settings{}, fmt.Errorf("the operator lacks an input: %w", err)
	}
	return Settings{state, inputs, objects.Scheduler.Spec.Policy.Name, management.IsOperatorManaged(objects.Operator.ManagementState)}, nil
}

// UserConfig returns the administrator's config map, or nil.
func (c *Client) UserConfig(ctx context.Context) (*corev1.ConfigMap, error) {
	return optional(c.Kube.CoreV1().ConfigMaps(openshift.UserNamespace).Get(ctx, openshift.UserConfigMap, metav1.GetOptions{}))
}

// Rollout is where the nodes stand.
type Rollout struct {
	State   rollout.State
	Cluster rollout.Cluster
	// Operator is empty while the ClusterOperator does not exist.
	Operator configv1.ClusterOperatorStatus
	Holder   string
}

// Rollout reads the nodes, their schedulers and the operator's status.
func (c *Client) Rollout(ctx context.Context) (Rollout, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Rollout{}, err
	}
	get := metav1.GetOptions{}
	object, objectErr := c.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, get)
	operator, operatorErr := optional(c.Config.ClusterOperators().Get(ctx, openshift.Operand, get))
	lease, leaseErr := optional(c.Kube.CoordinationV1().Leases(openshift.OperandNamespace).Get(ctx, openshift.Operand, get))
	nodes, nodesErr := c.Kube.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: openshift.ControlPlane + "="})
	pods, podsErr := c.Kube.CoreV1().Pods(openshift.OperandNamespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + openshift.StaticPod})
	if err := errors.Join(objectErr, operatorErr, leaseErr, nodesErr, podsErr); err != nil {
		return Rollout{}, err
	}
	result := Rollout{State: state, Cluster: rollout.Observe(&object.Status.StaticPodOperatorStatus, pointers(nodes.Items), pointers(pods.Items))}
	if operator != nil {
		result.Operator = operator.Status
	}
	if lease != nil {
		result.Holder = ptr.Deref(lease.Spec.HolderIdentity, "")
	}
	return result, nil
}

// Delivered reports whether every node runs the approved Bundle.
func (r Rollout) Delivered() bool {
	history := r.State.History
	if r.State.Approved == nil || len(history) == 0 {
		return false
	}
	last := history[len(history)-1]
	return r.Cluster.Settled() && last.Revision == r.Cluster.Latest && last.Hash == r.State.Approved.Hash
}

func pointers[T any](items []T) []*T {
	var all []*T
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}
