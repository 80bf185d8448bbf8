package operator

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/agent"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
)

// kubeconfigPoll is how often the agent looks whether the scheduler has new credentials.
const kubeconfigPoll = 2 * time.Second

var errKubeconfigReplaced = errors.New("another file has replaced " + kubeadm.Kubeconfig +
	" on the node; restarting, since only a new container can see it")

// RunOnKubeadmNode reports on a node's scheduler, and places the operator.
func RunOnKubeadmNode(ctx context.Context, client kubernetes.Interface, node string) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go keepHeapSmall(ctx)

	layout := kubeadm.Layout()
	host := &agent.Host{
		Node:     node,
		Layout:   layout,
		Manifest: kubeadm.Manifest,
		Dir:      kubeadm.RevisionsDir,
		Client:   client,
		Monitor:  &agent.Monitor{Layout: layout, Client: client},
		Mirror: &agent.Mirror{
			Name: types.NamespacedName{Namespace: layout.SchedulerNamespace, Name: layout.MirrorPod(node)},
		},
	}

	go func() {
		awaitChange(ctx, kubeconfigMount)
		stop(errKubeconfigReplaced)
	}()
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		ctx, renewed := context.WithCancel(ctx)
		defer renewed()
		go func() {
			awaitChange(ctx, kubeconfigModified)
			renewed()
		}()
		if info, err := os.Stat(kubeadm.Kubeconfig); err == nil && info.Size() == 0 {
			// client-go would fall back on the agent's own token.
			host.Monitor.NoteError(errors.New(kubeadm.Kubeconfig + " is empty"))
			return
		}
		runAsScheduler(ctx, host.Monitor, node, host.Mirror.Watch)
	}, kubeconfigPoll)

	err := host.Run(ctx)
	if errors.Is(context.Cause(ctx), errKubeconfigReplaced) {
		return errKubeconfigReplaced
	}
	return err
}

// awaitChange also returns when the context ends.
func awaitChange[T comparable](ctx context.Context, read func() T) {
	first := read()
	hasChanged := func(context.Context) (bool, error) { return read() != first, nil }
	_ = wait.PollUntilContextCancel(ctx, kubeconfigPoll, false, hasChanged) // It fails only with the context.
}

// kubeconfigModified changes when kubeadm renews the scheduler's certificate.
func kubeconfigModified() (modified int64) {
	if info, err := os.Stat(kubeadm.Kubeconfig); err == nil {
		modified = info.ModTime().UnixNano()
	}
	return modified
}

// kubeconfigMount is the mounted file's path on the node. It changes when that file is renamed or deleted,
// while the mount goes on showing the old content. Mounting its folder would show the agent the cluster's keys.
func kubeconfigMount() string {
	mounts, _ := procfs.GetMounts() // Without them, no change is seen.
	for _, mount := range mounts {
		if mount.MountPoint == kubeadm.Kubeconfig {
			return mount.Root
		}
	}
	return ""
}
