package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/openshift/library-go/pkg/operator/events"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Store keeps the State in its config map. Every update carries the resource version that it replaces.
type Store struct {
	Cache    corelisters.ConfigMapNamespaceLister
	Client   corev1client.ConfigMapInterface
	Recorder events.Recorder

	// object is the config map as last read or written, or nil.
	object *corev1.ConfigMap
	// state is the last State that was decoded without error, or written.
	state rollout.State
}

// Load returns the stored State. If that is lost or damaged, it returns the last State that it knew.
// In a new process that is an empty one, which the caller rebuilds from the revisions.
func (s *Store) Load(ctx context.Context) (rollout.State, error) {
	cached, _ := s.Cache.Get(rollout.StateConfigMap) // A lister's only error is NotFound, which leaves it nil.
	if s.isCurrent(cached) {
		return s.state, nil
	}

	live, err := s.Client.Get(ctx, rollout.StateConfigMap, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		s.object = nil
		return s.state, nil
	case err != nil:
		return rollout.State{}, err
	case s.isCurrent(live):
		return s.state, nil
	}

	state, err := rollout.DecodeState(live.Data)
	switch {
	case errors.Is(err, rollout.ErrNewerFormat):
		return rollout.State{}, fmt.Errorf("the config map %s %w; run that operator again, "+
			"or delete the config map to have it rebuilt", klog.KObj(live), err)
	case err != nil:
		s.Recorder.Warningf("StateRebuilt", "The config map %s %v; rebuilding it", klog.KObj(live), err)
	default:
		s.state = state
	}
	s.object = live
	return s.state, nil
}

func (s *Store) isCurrent(object *corev1.ConfigMap) bool {
	return object != nil && s.object != nil && object.ResourceVersion == s.object.ResourceVersion
}

// Save writes the State, unless it is unchanged.
func (s *Store) Save(ctx context.Context, state *rollout.State) error {
	data, err := state.Encode()
	if err != nil {
		return err
	}
	if s.object != nil && maps.Equal(s.object.Data, data) {
		return nil
	}

	wanted := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: rollout.StateConfigMap}, Data: data}
	var stored *corev1.ConfigMap
	if s.object == nil {
		stored, err = s.Client.Create(ctx, wanted, metav1.CreateOptions{})
	} else {
		wanted.ObjectMeta = s.object.ObjectMeta
		stored, err = s.Client.Update(ctx, wanted, metav1.UpdateOptions{})
	}
	if err != nil {
		s.object = nil
		return fmt.Errorf("cannot store the operator's state: %w", err)
	}
	s.object = stored
	s.state = *state
	return nil
}
