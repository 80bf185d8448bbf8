// Package standin is a stand-in for a node's kubelet and container runtime.
//
// It runs each container as a process in its image's files, on the node's network, and reports it within a tenth of a
// second. It has no cgroups, users, liveness probes or admission, and never updates a mounted volume.
// What depends on those, or on a real kubelet's timing, is tested on real nodes.
package standin

import (
	"context"
	"errors"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
)

// Command is the sandbox program's argument for running a stand-in.
const Command = "stand-in-kubelet"

// Paths on the node.
const (
	Kubeconfig = "/etc/node/kubeconfig"
	// ImagesDir has a folder for each image, which ImageDir names.
	ImagesDir   = "/opt/images"
	manifestDir = "/etc/kubernetes/manifests"
	podsDir     = "/run/pods"
)

const syncInterval = 100 * time.Millisecond

// node is what every part of the stand-in needs.
type node struct {
	name, ip string
	client   kubernetes.Interface
	// environment is added to that of every container.
	environment []string
}

// kubelet keeps a worker running for each pod of its node. Only the goroutine of sync writes to it.
type kubelet struct {
	node
	pods      corelisters.PodLister
	manifests manifests
	workers   workers
}

// Run serves a node until the context ends.
func Run(ctx context.Context, name, ip string, environment []string) error {
	config, err := clientcmd.BuildConfigFromFlags("", Kubeconfig)
	if err != nil {
		return err
	}
	config.QPS = -1
	k := &kubelet{node: node{name, ip, kubernetes.NewForConfigOrDie(config), environment}}

	informers := narrow.Informers(k.client, "", narrow.Selection{Fields: "spec.nodeName=" + name})
	k.pods = informers.Core().V1().Pods().Lister()
	informers.Start(ctx.Done())

	go wait.UntilWithContext(ctx, k.heartbeat, heartbeatInterval)
	go wait.UntilWithContext(ctx, k.sync, syncInterval)
	return k.serve()
}

func (k *kubelet) sync(ctx context.Context) {
	requests, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	static := k.manifests.read(k.name)
	inAPI, _ := k.pods.List(labels.Everything()) // A lister's List cannot fail.
	wanted := map[types.NamespacedName]*corev1.Pod{}
	for _, pod := range inAPI {
		if !isMirror(pod) && pod.DeletionTimestamp == nil && !hasEnded(pod.Status) {
			wanted[nameOf(pod)] = pod
		}
	}
	for _, pod := range static {
		wanted[nameOf(pod)] = pod
	}
	k.workers.runOnly(ctx, k.node, wanted)

	var errs []error
	for _, pod := range inAPI {
		errs = append(errs, k.report(requests, pod))
	}
	for _, pod := range static {
		errs = append(errs, k.ensureMirror(requests, pod))
	}
	if err := errors.Join(errs...); err != nil {
		log.Print(err)
	}
}

func nameOf(pod *corev1.Pod) types.NamespacedName {
	return types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}
}

func hasEnded(status corev1.PodStatus) bool {
	return status.Phase == corev1.PodSucceeded || status.Phase == corev1.PodFailed
}
