package takeover

import (
	"errors"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestTheStockBindingsStayWhileTheStockBundleCouldReturn(t *testing.T) {
	stock := rollouttest.Approval("stock")
	ours := rollouttest.Approval("ours")
	delete(stock.Bundle[bundle.PodConfigMap], bundle.HashKey)
	for name, test := range map[string]struct {
		state   rollout.State
		deletes int
	}{
		"before anything is known": {rollout.State{}, 0},
		"on trial":                 {rollout.State{Approved: ours, LastGood: stock}, 0},
		"on probation":             {rollout.State{Approved: ours, LastGood: ours, Previous: stock}, 0},
		"proven":                   {rollout.State{Approved: ours, LastGood: ours}, len(stockBindings)},
	} {
		client := fake.NewClientset()
		controller := &Controller{
			Object:   v1helpers.NewFakeOperatorClient(&operatorv1.OperatorSpec{}, &operatorv1.OperatorStatus{}, nil),
			State:    func() *rollout.State { return &test.state },
			Bindings: client.RbacV1(),
		}
		err := errors.Join(controller.Sync(t.Context()), controller.Sync(t.Context()))
		if err != nil || len(client.Actions()) != test.deletes {
			t.Errorf("%s: %v, %v", name, client.Actions(), err)
		}
	}
}
