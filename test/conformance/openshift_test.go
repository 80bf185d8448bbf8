package conformance

import (
	"fmt"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/staticpods"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
)

type onOpenShift struct {
	staticpods.Nodes
	kubelets kubelets
	status   *operatorv1.StaticPodOperatorStatus
}

func openShiftTarget(w *world, status *operatorv1.StaticPodOperatorStatus) staticpods.Nodes {
	core := w.caches.Core().V1()
	return staticpods.Nodes{
		PodClient: w.client.CoreV1().Pods(openshift.OperandNamespace),
		Sources:   w.client.CoreV1(),
		Recorder:  w.recorder,
		View: &view.View{
			Object:     v1helpers.NewFakeStaticPodOperatorClient(&operatorv1.StaticPodOperatorSpec{}, status, nil, nil),
			ConfigMaps: core.ConfigMaps().Lister(),
			Secrets:    core.Secrets().Lister(),
			PodCache:   core.Pods().Lister(),
			Nodes:      core.Nodes().Lister(),
			Leases:     w.caches.Coordination().V1().Leases().Lister(),
		},
	}
}

func newOpenShift(w *world) platform {
	status := &operatorv1.StaticPodOperatorStatus{}
	return onOpenShift{openShiftTarget(w, status), newKubelets(w, openshift.Layout()), status}
}

func (p onOpenShift) crash(node string) { p.kubelets.crash(node) }

func (onOpenShift) inputs() bundle.Inputs {
	return bundle.Inputs{
		Layout:  openshift.Layout(),
		Release: bundle.Release{Image: "scheduler"},
		Image:   bundle.Image{Name: "scheduler", Version: "1.34.3"},
	}
}

func (p onOpenShift) advance() {
	p.copyRevision()
	p.kubelets.runInstallers(func(revision int32, attempt int) *corev1.Pod {
		pod := &corev1.Pod{}
		p.kubelets.must(yaml.Unmarshal([]byte(p.Bundle(revision).PodText()), pod))
		pod.Labels[bundle.RevisionLabel] = fmt.Sprint(revision)
		pod.Annotations[bundle.AttemptAnnotation] = fmt.Sprint(attempt)
		return pod
	})
}

// copyRevision does what library-go's revision controller does.
func (p onOpenShift) copyRevision() {
	published, _ := bundle.ReadBundle(0, p.ConfigMaps.ConfigMaps(openshift.OperandNamespace).Get)
	if published == nil || published.Equal(p.Bundle(p.status.LatestAvailableRevision)) {
		return
	}

	p.status.LatestAvailableRevision++
	published[openshift.RevisionStatusConfigMap] = nil
	for name, data := range published {
		copied := metav1.ObjectMeta{
			Namespace: openshift.OperandNamespace,
			Name:      bundle.Revisioned(name, p.status.LatestAvailableRevision),
		}
		p.kubelets.must(p.kubelets.client.Tracker().Add(&corev1.ConfigMap{ObjectMeta: copied, Data: data}))
	}
}
