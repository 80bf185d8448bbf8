package pipeline

import (
	"errors"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

func (f *fixture) overwriteState(text string) {
	f.Helper()
	object := &corev1.ConfigMap{Data: map[string]string{"state.json": text}}
	object.Name = rollout.StateConfigMap
	_, err := f.configMaps().Update(f.Context(), object, metav1.UpdateOptions{})
	f.must(err)
}

func TestALostStateIsWrittenBackWhole(t *testing.T) {
	for name, lose := range map[string]func(*fixture){
		"deleted": func(f *fixture) {
			f.must(f.configMaps().Delete(f.Context(), rollout.StateConfigMap, metav1.DeleteOptions{}))
		},
		"damaged": func(f *fixture) { f.overwriteState("{") },
	} {
		inFixture(t, func(f *fixture) {
			f.propose(2)
			f.sync()
			before := f.stored()
			lose(f)
			f.sync()
			if !reflect.DeepEqual(f.stored(), before) {
				f.Errorf("%s, it comes back as %+v", name, f.stored())
			}
		})
	}
}

func TestANewOperatorRebuildsALostStateFromTheRevisions(t *testing.T) {
	inFixture(t, func(f *fixture) {
		good := f.cluster.LatestHash
		f.propose(2)
		f.sync()
		f.overwriteState("{")
		f.restart()
		f.sync()

		state := f.stored()
		if !state.LastGood.Is(good) || !state.Approved.Is(f.cluster.LatestHash) || f.countEvents("StateRebuilt") != 1 {
			f.Errorf("it comes back as %+v", state)
		}
	})
}

func TestANewerStateIsLeftAlone(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.overwriteState(`{"formatVersion": 2}`)
		f.client.ClearActions()
		err := f.controller.Sync(f.Context())
		if !errors.Is(err, rollout.ErrNewerFormat) || len(f.client.Actions()) != 1 {
			f.Errorf("got %v, after %v", err, f.client.Actions())
		}
	})
}
