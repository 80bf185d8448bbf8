package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

const tracePods = 5000

// readTrace makes a cluster of Alibaba's cluster-trace-gpu-v2023, with its first pods pending.
func readTrace(dir string) (*snapshot.Snapshot, error) {
	nodes, nodesErr := readRows(filepath.Join(dir, "openb_node_list_all_node.csv"))
	pods, podsErr := readRows(filepath.Join(dir, "openb_pod_list_default.csv"))
	if err := errors.Join(nodesErr, podsErr); err != nil {
		return nil, fmt.Errorf("--traces must name the folder with the trace's two files: %w", err)
	}

	cluster := &snapshot.Snapshot{}
	for _, row := range nodes {
		room, err := row.resources("gpu")
		if err != nil {
			return nil, err
		}
		room[corev1.ResourcePods] = resource.MustParse("110")
		cluster.Add(&corev1.Node{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Node"},
			ObjectMeta: metav1.ObjectMeta{Name: row["sn"], Labels: map[string]string{corev1.LabelHostname: row["sn"]}},
			Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
		})
	}
	for _, row := range pods[:min(len(pods), tracePods)] {
		wanted, err := row.resources("num_gpu")
		if err != nil {
			return nil, err
		}
		// A real API server taints a node that has no kubelet.
		pod := sandbox.WorkerPod(row["name"], "")
		pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
		pod.Labels = nil
		pod.Spec.NodeSelector = nil
		pod.Spec.Containers[0].Resources = corev1.ResourceRequirements{Requests: wanted, Limits: wanted}
		cluster.Add(pod)
	}
	return cluster, nil
}

// row is a line of a CSV file, by the names in its first.
type row map[string]string

func readRows(name string) (rows []row, _ error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	lines, err := csv.NewReader(file).ReadAll()
	if err != nil || len(lines) < 2 {
		return nil, errors.Join(fmt.Errorf("%s has no rows", name), err)
	}
	for _, line := range lines[1:] {
		named := row{}
		for i, column := range lines[0] {
			named[column] = line[i]
		}
		rows = append(rows, named)
	}
	return rows, nil
}

// resources counts whole GPUs, since a stock scheduler shares none.
func (r row) resources(gpuColumn string) (corev1.ResourceList, error) {
	cpu, cpuErr := resource.ParseQuantity(r["cpu_milli"] + "m")
	memory, memoryErr := resource.ParseQuantity(r["memory_mib"] + "Mi")
	gpus, gpusErr := resource.ParseQuantity(r[gpuColumn])
	list := corev1.ResourceList{corev1.ResourceCPU: cpu, corev1.ResourceMemory: memory}
	if !gpus.IsZero() {
		list[sandbox.GPU] = gpus
	}
	return list, errors.Join(cpuErr, memoryErr, gpusErr)
}
