package observation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
)

// agentName is the app label and the container name of an agent that runs in its own pod.
const agentName = "agent"

// AgentSelector selects the agents' pods, in the Layout's Namespace.
const AgentSelector = "app=" + agentName

// binderOn returns the status of a node's binder.
// The binder is the agent's child process, so it is down when the agent is not running, whatever the last report says.
func (o Objects) binderOn(node string, reported *binderconfig.Status) *binderconfig.Status {
	if reported == nil || !reported.Up {
		return reported
	}

	var agents []corev1.ContainerStatus
	for _, pod := range o.Pods {
		hostsAgent := pod.Name == o.Layout.MirrorPod(node) || pod.Labels["app"] == agentName
		for _, container := range pod.Status.ContainerStatuses {
			isAgent := container.Name == agentName || container.Name == bundle.AgentContainer
			if hostsAgent && isAgent && pod.Spec.NodeName == node {
				agents = append(agents, container)
			}
		}
	}

	isRunning := func(agent corev1.ContainerStatus) bool { return agent.State.Running != nil }
	if agents == nil || slices.ContainsFunc(agents, isRunning) {
		return reported
	}
	return &binderconfig.Status{Error: "the node's agent is not running", Counts: reported.Counts}
}
