package targetconfig

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// store keeps the State in its config map. Every write names the version that it replaces.
type store struct {
	cluster *watch.Cluster
	// known is the config map as last read or written, or nil.
	known *corev1.ConfigMap
}

// load returns an empty State in place of a lost or damaged one; the caller rebuilds it from the revisions.
func (s *store) load(ctx context.Context) (rollout.State, error) {
	cached := s.cluster.ConfigMap(openshift.OperandNamespace, rollout.StateConfigMap)
	if cached == nil || s.known == nil || cached.ResourceVersion != s.known.ResourceVersion {
		live, err := s.cluster.Kube.CoreV1().ConfigMaps(openshift.OperandNamespace).Get(ctx, rollout.StateConfigMap, metav1.GetOptions{})
		if s.known = nil; apierrors.IsNotFound(err) {
			return rollout.State{}, nil
		} else if err != nil {
			return rollout.State{}, err
		}
		s.known = live
	}
	state, err := rollout.DecodeState(s.known.Data)
	where := fmt.Sprintf("config map %s/%s", openshift.OperandNamespace, rollout.StateConfigMap)
	if errors.Is(err, rollout.ErrNewerFormat) {
		return state, fmt.Errorf("the %s %w; run that operator again, or delete the config map to have it rebuilt", where, err)
	} else if err != nil {
		s.cluster.Recorder.Warningf("StateRebuilt", "The %s %v; rebuilding it from the revisions", where, err)
	}
	return state, nil
}

func (s *store) save(ctx context.Context, state rollout.State) error {
	data, err := state.Encode()
	if err != nil || s.known != nil && maps.Equal(s.known.Data, data) {
		return err
	}
	api := s.cluster.Kube.CoreV1().ConfigMaps(openshift.OperandNamespace)
	var stored *corev1.ConfigMap
	if s.known == nil {
		stored, err = api.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: rollout.StateConfigMap}, Data: data}, metav1.CreateOptions{})
	} else {
		stored, err = api.Update(ctx, &corev1.ConfigMap{ObjectMeta: s.known.ObjectMeta, Data: data}, metav1.UpdateOptions{})
	}
	if s.known = nil; err != nil {
		return fmt.Errorf("cannot store the operator's state: %w", err)
	}
	s.known = stored
	return nil
}
