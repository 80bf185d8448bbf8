package clusteroperator

import (
	"context"
	"fmt"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	operatorv1 "github.com/openshift/api/operator/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"
	"github.com/openshift/library-go/pkg/operator/v1helpers"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

type recordingClient struct {
	view.Object
	manager string
	applied *operatorapply.StaticPodOperatorStatusApplyConfiguration
}

func (c *recordingClient) ApplyStaticPodOperatorStatus(
	_ context.Context, manager string, status *operatorapply.StaticPodOperatorStatusApplyConfiguration,
) error {
	c.manager = manager
	c.applied = status
	return nil
}

func TestNodeStatusesObeyTheAPIsRules(t *testing.T) {
	// n0 is ahead of the State, "gone" has left the cluster, and n2 has no entry yet.
	stored := &operatorv1.StaticPodOperatorStatus{NodeStatuses: []operatorv1.NodeStatus{
		{NodeName: "n0", CurrentRevision: 2},
		{NodeName: "n1", CurrentRevision: 1},
		{NodeName: "gone", CurrentRevision: 1},
	}}
	state := &rollout.State{Nodes: []rollout.Progress{
		{Node: "n0", Current: 1, Revision: 3, Phase: rollout.Pending},
		{Node: "n1", Current: 2, Revision: 3, Phase: rollout.Abandoned, Error: "disk full"},
	}}
	client := &recordingClient{Object: v1helpers.NewFakeStaticPodOperatorClient(nil, stored, nil, nil)}
	cluster := state.Join(rollouttest.Settled(2, ""))
	err := Object{client}.ReportNodes(t.Context(), cluster, state, pipeline.InstallErrors{})
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, node := range client.applied.NodeStatuses {
		line := fmt.Sprint(*node.NodeName, " ",
			*node.CurrentRevision, *node.TargetRevision, node.LastFailedRevisionErrors)
		got = append(got, line)
	}
	diff := gocmp.Diff([]string{"n0 2 0 []", "n1 2 3 [disk full]", "gone 1 0 []"}, got)
	if diff != "" {
		t.Error(diff)
	}
	if client.manager != "kube-scheduler-Installer" {
		t.Errorf("the stock operator would not own what %s applies", client.manager)
	}
}
