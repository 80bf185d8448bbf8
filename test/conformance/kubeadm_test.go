package conformance

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/nodes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
)

type onKubeadm struct {
	nodes.Nodes
	kubelets kubelets
}

func kubeadmTarget(w *world) nodes.Nodes {
	core := w.caches.Core().V1()
	return nodes.Nodes{Client: w.client.CoreV1(), View: &view.View{
		ConfigMaps: core.ConfigMaps().Lister().ConfigMaps(kubeadm.Operator),
		Secrets:    core.Secrets().Lister().Secrets(kubeadm.Operator),
		PodCache:   core.Pods().Lister(),
		Mirrors:    core.Pods().Lister(),
		Nodes:      core.Nodes().Lister(),
		Leases:     w.caches.Coordination().V1().Leases().Lister().Leases(kubeadm.Layout().Lease().Namespace),
	}}
}

func newKubeadm(w *world) platform {
	p := onKubeadm{kubeadmTarget(w), newKubelets(w, kubeadm.Layout())}
	for _, node := range nodeNames {
		p.kubelets.start(node, kubeadmtest.Base(w.T))
	}
	return p
}

func (onKubeadm) inputs() bundle.Inputs { return bundle.Inputs{Layout: kubeadm.Layout()} }
func (p onKubeadm) crash(node string)   { p.kubelets.crash(node) }

func (p onKubeadm) advance() {
	p.kubelets.runInstallers(func(revision int32, attempt int) *corev1.Pod {
		install := overlay.Install{Revision: revision, Attempt: attempt, Dir: kubeadm.RevisionsDir}
		return overlay.Apply(kubeadmtest.Base(p.kubelets.T), p.Bundle(revision), install)
	})
}
