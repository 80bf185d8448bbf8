package objects

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

func TestARemovalIsAcceptedOnTheStatusConfigMap(t *testing.T) {
	annotations := map[string]string{gate.AcceptHarmAnnotation(kubeadm.Layout()): "1a2b"}
	status := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}}

	proposal := Proposal(&rollout.State{}, nil, status)
	if proposal.AcceptedHarm != "1a2b" || !proposal.Inputs.HasNoSettings() {
		t.Errorf("got %+v", proposal)
	}
}
