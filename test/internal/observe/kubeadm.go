package observe

import (
	"maps"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// AsClusterOperator reads the config map that holds the status on kubeadm, so that one contract serves both platforms.
func AsClusterOperator(stored *corev1.ConfigMap) (result configv1.ClusterOperatorStatus) {
	add := func(name configv1.ClusterStatusConditionType, c health.Condition) {
		truth := map[bool]configv1.ConditionStatus{true: configv1.ConditionTrue, false: configv1.ConditionFalse}
		result.Conditions = append(result.Conditions, configv1.ClusterOperatorStatusCondition{
			Type: name, Status: truth[c.True], Reason: string(c.Reason), Message: c.Message,
		})
	}
	status := kubeadm.StatusIn(stored)
	add(configv1.OperatorAvailable, status.Available)
	add(configv1.OperatorProgressing, status.Progressing)
	add(configv1.OperatorDegraded, status.Degraded)
	return result
}

// afterOnKubeadm is after for that platform. A scheduler without an overlay has revision 0.
func (m Moment) afterOnKubeadm(c change, configMaps map[string]*corev1.ConfigMap) Moment {
	m.Time = c.time
	name := c.object.GetName()
	switch object := c.object.(type) {
	case *corev1.ConfigMap:
		switch name {
		case kubeadm.StatusConfigMap:
			m.Operator = AsClusterOperator(object)
		case rollout.StateConfigMap:
			m = m.withState(object)
		}
	case *corev1.Pod:
		if node := object.Spec.NodeName; name == kubeadm.Layout().MirrorPod(node) {
			scheduler := Scheduler{Ready: observation.PodReady(object)}
			if statuses := object.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].State.Running != nil {
				scheduler.container = statuses[0].ContainerID
			}
			if marker := overlay.MarkerOf(object); marker != nil {
				scheduler.Revision = marker.Revision
			}
			m.Schedulers = maps.Clone(m.Schedulers)
			m.Schedulers[node] = scheduler
			if c.deleted {
				delete(m.Schedulers, node)
			}
		}
	}

	// The kubelet's own probe begins only after 10 s.
	m.Schedulers = maps.Clone(m.Schedulers)
	for node, scheduler := range m.Schedulers {
		probed := report.Of(configMaps[report.ConfigMap], node).Host.ReadyContainer
		scheduler.Ready = scheduler.Ready || probed != "" && probed == scheduler.container
		m.Schedulers[node] = scheduler
	}

	m.Bundle = bundle.NoSettings()
	if revision := configMaps[bundle.Revisioned(bundle.RevisionConfigMap, m.Latest)]; revision != nil {
		m.Bundle = bundle.FromRevisionData(revision.Data)
	}
	return m
}

func (m Moment) withState(stored *corev1.ConfigMap) Moment {
	state, _ := rollout.DecodeState(stored.Data) // One that is damaged has no nodes.
	m.Latest = state.LastEntry().Revision
	m.Nodes = nil
	for _, progress := range state.Nodes {
		m.Nodes = append(m.Nodes, operatorv1.NodeStatus{NodeName: progress.Node, CurrentRevision: progress.Current})
	}
	return m
}

// WithoutSettings returns the longest time for which each node had a scheduler without an overlay.
func WithoutSettings(moments []Moment) map[string]time.Duration {
	since := map[string]time.Time{}
	longest := map[string]time.Duration{}
	for _, m := range moments {
		for node, scheduler := range m.Schedulers {
			if scheduler.Revision == 0 && since[node].IsZero() {
				since[node] = m.Time
			} else if scheduler.Revision != 0 && !since[node].IsZero() {
				longest[node] = max(longest[node], m.Time.Sub(since[node]).Round(time.Second))
				delete(since, node)
			}
		}
	}
	return longest
}
