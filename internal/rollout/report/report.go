// Package report defines the report that a node's agent writes, and the data that the installer leaves for the agent.
package report

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// ConfigMap is the name of the config map with the Reports. It has one key for each node.
const ConfigMap = "node-reports"

// Heartbeat is how often an agent in the scheduler's pod repeats its Report, while that pod has no mirror.
const Heartbeat = 20 * time.Second

// Report is what a node's agent reports. Agents and operators of different releases share it, so only ever add fields.
type Report struct {
	// Revision and Attempt identify the pod that reports, and Started is when its agent started.
	Revision int32     `json:"revision"`
	Attempt  int       `json:"attempt"`
	Started  time.Time `json:"started"`

	// Changed names the files that are not as they were installed.
	Changed []string `json:"changed,omitempty"`
	// FailedPod is set while the scheduler leads and most of its attempts end in errors.
	FailedPod *rollout.FailedPod `json:"failedPod,omitempty"`
	// Binder is the binder's status, if the revision has a binder.
	Binder *binderconfig.Status `json:"binder,omitempty"`
	// AgentProbe is set while the API server has no mirror pod to say how the scheduler is doing.
	AgentProbe *AgentProbe `json:"standIn,omitempty"`

	// CounterError says why the leading scheduler's metrics cannot be read.
	CounterError string `json:"counterError,omitempty"`
	// APIServer is the URL in the scheduler's kubeconfig.
	APIServer string `json:"apiServer,omitempty"`
	// Host is set by an agent that has a pod of its own.
	Host Host `json:"host,omitzero"`
}

// HostHeartbeat is how often an agent with a pod of its own repeats its Report.
const HostHeartbeat = 15 * time.Second

// Host is what an agent with a pod of its own finds on its machine.
type Host struct {
	Heartbeat time.Time `json:"heartbeat"`
	// Name is the host name, as a scheduler writes it into the lease. It may differ from the node's name.
	Name string `json:"name"`

	// Manifest is the scheduler's pod as its file has it, before any admission. It is nil if that cannot be read.
	Manifest *corev1.Pod `json:"manifest,omitempty"`
	// SecondManifests are the paths of other files that describe the same pod.
	SecondManifests []string `json:"secondManifests,omitempty"`
	// Mirror is the UID of the mirror pod that the agent saw before it read the Manifest.
	Mirror types.UID `json:"mirror,omitempty"`
	// ReadyContainer is the ID of the scheduler's container, while the container passes the agent's own probe.
	ReadyContainer string `json:"readyContainer,omitempty"`
}

// AgentProbe is the agent's own view of its scheduler.
type AgentProbe struct {
	Time  time.Time `json:"time"`
	Ready bool      `json:"ready"`
	// Exits counts how often a ready scheduler has stopped listening, the last time at LastExit.
	Exits    int32     `json:"exits,omitempty"`
	LastExit time.Time `json:"lastExit,omitzero"`
}

// HasRecentProbe reports whether the Report has an AgentProbe that is recent enough to replace a missing mirror pod.
func (r *Report) HasRecentProbe(now time.Time) bool {
	return r.AgentProbe != nil && now.Sub(r.AgentProbe.Time) < 3*Heartbeat
}

// Of returns a node's Report. One that is missing or unreadable has revision 0. The config map may be nil.
func Of(reports *corev1.ConfigMap, node string) Report {
	if reports == nil {
		return Report{}
	}
	var report Report
	if err := json.Unmarshal([]byte(reports.Data[node]), &report); err != nil {
		return Report{}
	}
	return report
}

// Write replaces one node's key, and leaves the others alone. A nil Report removes it.
func Write(ctx context.Context, configMaps corev1client.ConfigMapInterface, node string, report *Report) error {
	var value *string
	if report != nil {
		text, err := json.Marshal(report)
		if err != nil {
			return err
		}
		value = new(string(text))
	}

	patch, err := json.Marshal(map[string]map[string]*string{"data": {node: value}})
	if err != nil {
		return err
	}
	_, err = configMaps.Patch(ctx, ConfigMap, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// Prune removes the Reports of nodes that have left. The config map may be nil.
func Prune(
	ctx context.Context, configMaps corev1client.ConfigMapInterface, reports *corev1.ConfigMap, cluster rollout.Cluster,
) error {
	if reports == nil {
		return nil
	}

	var errs []error
	for name := range reports.Data {
		if !cluster.Has(func(n *rollout.Node) bool { return n.Name == name }) {
			errs = append(errs, Write(ctx, configMaps, name, nil))
		}
	}
	return errors.Join(errs...)
}
