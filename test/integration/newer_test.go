package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// laterDefaults are the feature gates with which 1.34 behaves as 1.35 and 1.36 do by default.
const laterDefaults = "arguments: {feature-gates: 'DRAExtendedResource=true,NominatedNodeNameForExpectation=true'}"

// withDeviceBackedGPUs has one node with two devices behind the resource example.com/gpu, and a Job that has both.
func withDeviceBackedGPUs(t *testing.T) string {
	objects := []string{
		`{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}`,
		`{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu},
  spec: {extendedResourceName: example.com/gpu}}`,
		`{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a},
  spec: {driver: example.com, nodeName: a,
    pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}, {name: gpu-1}]}}`,
	}
	for i := range 2 {
		objects = append(objects, fmt.Sprintf(`{apiVersion: v1, kind: Pod,
  metadata: {name: train-%[1]d, uid: train-%[1]d,
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, controller: true}]},
  spec: {nodeName: a, containers: [{name: a, resources: {limits: {example.com/gpu: 1}}}]},
  status: {extendedResourceClaimStatus: {resourceClaimName: claim-%[1]d,
    requestMappings: [{containerName: a, resourceName: example.com/gpu, requestName: r}]}}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: claim-%[1]d},
  spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 1}}]}},
  status: {reservedFor: [{resource: pods, name: train-%[1]d, uid: train-%[1]d}],
    allocation: {devices: {results: [{request: r, driver: example.com, pool: a, device: gpu-%[1]d}]}}}}`, i))
	}
	return testbed.File(t, "cluster.yaml", "---\n"+strings.Join(objects, "\n---\n"))
}

func TestTheTwinKnowsResourcesBehindDeviceClasses(t *testing.T) {
	t.Parallel()
	cluster := withDeviceBackedGPUs(t)
	settings := func(more string) string {
		return testbed.File(t, "settings.yaml", testbed.Settings("{"+laterDefaults+more+"}"))
	}
	const flags = "--platform=kubeadm --snapshot $2 --baseline $3 -f $4"

	report := previewJSON(t, tools.KubernetesVersion, 0, flags, cluster, settings(""), settings(", preset: NoScoring"))
	last := report.Runs[len(report.Runs)-1]
	if last.Placements["default/train-0"] != "a" || last.Placements["default/train-1"] != "a" {
		t.Errorf("the pods are at %v: %+v", last.Placements, last.UnplacedWorkloads)
	}
}
