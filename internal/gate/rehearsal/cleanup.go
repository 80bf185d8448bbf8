package rehearsal

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
)

// Owner is who runs a rehearsal.
type Owner string

// The operator removes its own leftovers at once, and the command line's when they are too old to be in use.
const (
	Operator    Owner = "operator"
	CommandLine Owner = "command-line"
)

// lifetime is when the kubelet ends a rehearsal's pod, should nobody else.
const lifetime = pullLimit + syncLimit + time.Minute

func runLabel(layout *distribution.Layout) string   { return layout.Domain + "/rehearsal" }
func ownerLabel(layout *distribution.Layout) string { return layout.Domain + "/rehearsal-owner" }

func newRun(layout *distribution.Layout, owner Owner) (string, map[string]string) {
	name := "rehearsal-" + rand.String(6)
	return name, map[string]string{runLabel(layout): name, ownerLabel(layout): string(owner)}
}

func cleanUp(ctx context.Context, client kubernetes.Interface, layout *distribution.Layout, run string) {
	ctx, cancel := probe.CleanupContext(ctx)
	defer cancel()
	if err := Delete(ctx, client, layout, run); err != nil {
		klog.ErrorS(err, "Cannot clean up after a rehearsal; the operator will", "rehearsal", run)
	}
}

// Delete removes the pods and config map of one rehearsal, or of all for "".
func Delete(ctx context.Context, client kubernetes.Interface, layout *distribution.Layout, run string) error {
	selected := metav1.ListOptions{LabelSelector: runLabel(layout)}
	if run != "" {
		selected.LabelSelector += "=" + run
	}

	now := *metav1.NewDeleteOptions(0)
	core := client.CoreV1()
	return errors.Join(
		core.Pods(layout.Namespace).DeleteCollection(ctx, now, selected),
		core.ConfigMaps(layout.Namespace).DeleteCollection(ctx, now, selected))
}

// Leftover names the rehearsal that an object belongs to, and says when it may be deleted if the operator runs none.
func Leftover(layout *distribution.Layout, object metav1.Object) (run string, from time.Time) {
	from = object.GetCreationTimestamp().Time
	if object.GetLabels()[ownerLabel(layout)] != string(Operator) {
		from = from.Add(lifetime)
	}
	return object.GetLabels()[runLabel(layout)], from
}
