package installer

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// assignAgent tells the container that hosts the node's agent which node and install it reports on.
func (in *installation) assignAgent(pod *corev1.Pod) error {
	containers := pod.Spec.Containers
	i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == bundle.AgentContainer })
	scheduler := containers[0]
	isProbedOverHTTP := scheduler.ReadinessProbe != nil && scheduler.ReadinessProbe.HTTPGet != nil
	if i < 0 || !isProbedOverHTTP {
		return nil
	}
	host := &containers[i]
	readiness := scheduler.ReadinessProbe.HTTPGet

	assignment, err := json.Marshal(report.Assignment{
		Node:      in.NodeName,
		Revision:  in.revision,
		Attempt:   in.attempt,
		Manifest:  in.manifestPath(),
		Port:      readiness.Port.IntValue(),
		ReadyPath: readiness.Path,
	})
	if err != nil {
		return err
	}
	host.Env = append(host.Env, corev1.EnvVar{Name: report.AssignmentVariable, Value: string(assignment)})
	in.migrateMounts(pod, host)
	return nil
}

// migrateMounts adds the agent's volume mounts to a pod that lacks them.
// A Bundle that an older operator stored has none, and a rollback or a repair can still install such a Bundle.
func (in *installation) migrateMounts(pod *corev1.Pod, agent *corev1.Container) {
	manifests := corev1.VolumeMount{Name: "manifests", MountPath: in.PodManifestDir, ReadOnly: true}
	if slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == manifests.Name }) {
		return
	}
	agent.VolumeMounts = append(slices.Clone(pod.Spec.Containers[0].VolumeMounts), manifests)
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{
		Name:         manifests.Name,
		VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: in.PodManifestDir}},
	})
}

// writeReceipt stores digests of the manifest and the revision's files, so that the agent can tell if they change.
func (in *installation) writeReceipt(content *content, pod *corev1.Pod) error {
	revisionDir := in.revisionDir(in.revision)
	files := map[string][]byte{}
	for dir, named := range content.dirs {
		inside, isRevisioned := strings.CutPrefix(dir, revisionDir+"/")
		if !isRevisioned {
			continue // The certificate syncer updates these files, so they may change.
		}
		for name, data := range named {
			files[filepath.Join(inside, name)] = data
		}
	}

	manifest, err := json.Marshal(pod)
	if err != nil {
		return err
	}
	receipt, err := json.Marshal(report.NewReceipt(manifest, files))
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(revisionDir, report.ReceiptFile), receipt)
}
