// Package reporter collects and stores the operator's status on a kubeadm cluster.
// No object there holds the controllers' own conditions, so those are kept in memory.
package reporter

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/configmap"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// Reporter collects the controllers' results and writes the status config map. The caller sets its exported fields.
type Reporter struct {
	*view.View
	Client corev1client.ConfigMapInterface
	// Wake asks for another Sync of the status after a while.
	Wake func(after time.Duration)

	mutex sync.Mutex
	// gates is nil until the first call of ReportGates.
	gates  *health.Gates
	faults map[string]string
}

// ReportGates records whether the gates have refused the wanted settings, or are still testing them.
func (r *Reporter) ReportGates(_ context.Context, gates health.Gates) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.gates == nil || *r.gates != gates {
		r.gates = &gates
		r.Wake(0)
	}
	return nil
}

// ReportNodes records why installer pods cannot be created. The nodes' progress is already in the State.
func (r *Reporter) ReportNodes(
	_ context.Context, _ rollout.Cluster, _ *rollout.State, failed pipeline.InstallErrors,
) error {
	r.NoteError("Installer", errors.Join(failed.Updates, failed.Repairs))
	return nil
}

// NoteError records the last error of one of the operator's jobs. A nil error clears the record.
func (r *Reporter) NoteError(job string, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.faults == nil {
		r.faults = map[string]string{}
	}

	delete(r.faults, job)
	if err != nil {
		r.faults[job] = err.Error()
		r.Wake(0)
	}
}

// Snapshot returns all that the status depends on.
func (r *Reporter) Snapshot(context.Context) (*health.Snapshot, error) {
	objects := r.Objects()
	lease := observation.Lease(objects.Lease)
	snapshot := &health.Snapshot{
		Layout:        objects.Layout,
		Cluster:       objects.State.Join(objects.ClusterOverBases()),
		State:         objects.State,
		LatestBundle:  r.Bundle(objects.Latest),
		LeaseRenewed:  lease.Renewed,
		LeaseDuration: lease.Duration,
		Managed:       true,
		Previous:      kubeadm.StatusIn(r.ConfigMap(kubeadm.StatusConfigMap)),
	}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, job := range slices.Sorted(maps.Keys(r.faults)) {
		snapshot.Controllers = append(snapshot.Controllers, health.ControllerFault{Name: job, Error: r.faults[job]})
	}

	// Until the gates have reported, use the stored Decision, so that a refusal survives the operator's restart.
	decision := objects.State.Decision
	isRefused := decision.Refusal != ""
	snapshot.Gates.Blocked = health.Condition{True: isRefused, Reason: decision.Reason, Message: decision.Refusal}
	if r.gates != nil {
		snapshot.Gates = *r.gates
	}
	return snapshot, nil
}

// Write stores the status, unless it is unchanged.
func (r *Reporter) Write(ctx context.Context, status health.Status) error {
	stored := r.ConfigMap(kubeadm.StatusConfigMap)
	if stored != nil && kubeadm.StatusIn(stored) == status {
		return nil
	}

	text, err := json.MarshalIndent(status, "", "  ")
	if err != nil {
		return err
	}
	data := map[string]string{kubeadm.StatusKey: string(text)}
	return configmap.Write(ctx, r.Client, kubeadm.StatusConfigMap, stored, data)
}

// WriteFixes has nothing to do: the fixes are on the SchedulerSettings object and in the State.
func (*Reporter) WriteFixes(context.Context, health.Condition) error { return nil }
