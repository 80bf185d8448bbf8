package health

import (
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestTheBinderCountsOnlyWhileEveryNodeHasItUp(t *testing.T) {
	withBinder, _ := bundle.Render(bundle.Inputs{
		Layout: openshift.Layout(),
		Image:  bundle.Image{Version: "1.33.4"},
		Parts:  []bundle.Part{bundle.ObjectPart(settingsv1.Spec{KeepRoomAfterBindingError: true})},
	})
	up := &binderconfig.Status{Up: true}

	for second, phrases := range map[*binderconfig.Status][]string{
		up:                     {"135771): carried", binderconfig.Limitations},
		nil:                    {"135771): not carried", "no word from the binder on "},
		{Error: "port in use"}: {"135771): not carried", "is down: port in use"},
	} {
		w := healthy()
		w.scheduler(0).Binder = up
		w.scheduler(1).Binder = second
		w.scheduler(2).Binder = up
		condition := FixesCondition(Carried(w.State, w.Cluster, func(int32) bundle.Bundle { return withBinder }), "")
		rollouttest.Mentions(t, condition.Message, phrases...)
	}
}
