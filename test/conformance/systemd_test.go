package conformance

import (
	"context"
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// systemd is a made-up third Target. Its schedulers are services, so it has no pods, and keeps its revisions itself.
type systemd struct {
	revisions []bundle.Bundle
	machines  []rollout.Node
}

func newSystemd(*world) platform {
	s := &systemd{}
	for _, name := range nodeNames {
		s.machines = append(s.machines, rollout.Node{Name: name, ID: name, Ready: true})
	}
	return s
}

func (s *systemd) Observe() (rollout.Cluster, error) {
	latest := int32(len(s.revisions))
	return rollout.Cluster{Latest: latest, LatestHash: s.Bundle(latest).Hash(), Nodes: slices.Clone(s.machines)}, nil
}

func (s *systemd) Bundle(revision int32) bundle.Bundle {
	if revision < 1 || int(revision) > len(s.revisions) {
		return nil
	}
	return s.revisions[revision-1]
}

func (s *systemd) Publish(_ context.Context, state *rollout.State) error {
	latest := s.Bundle(int32(len(s.revisions)))
	if state.Approved != nil && !state.Approved.Is(latest.Hash()) {
		s.revisions = append(s.revisions, state.Approved.Bundle)
	}
	return nil
}

func (s *systemd) Install(_ context.Context, install rollout.Install) error {
	installer := &s.machine(install.Node).Installer
	if installer.Revision != install.Revision || installer.Attempt != install.Attempt {
		*installer = rollout.Installer{Revision: install.Revision, Attempt: install.Attempt}
	}
	return nil
}

func (s *systemd) machine(name string) *rollout.Node {
	return &s.machines[slices.Index(nodeNames, name)]
}

func (*systemd) inputs() bundle.Inputs {
	layout := distribution.Any("kubectl")
	layout.Namespace = "scheduler"
	return bundle.Inputs{
		Layout:  layout,
		Release: bundle.Release{Image: "/usr/bin/kube-scheduler"},
		Image:   bundle.Image{Name: "/usr/bin/kube-scheduler", Version: "1.34.3"},
	}
}

func (s *systemd) advance() {
	for i := range s.machines {
		installer := &s.machines[i].Installer
		if installer.Revision == 0 || installer.Phase != rollout.InstallerRunning {
			continue
		}
		installer.Phase = rollout.InstallerSucceeded
		s.machines[i].Scheduler = rollout.Scheduler{
			Revision: installer.Revision,
			Attempt:  installer.Attempt,
			Hash:     s.Bundle(installer.Revision).Hash(),
			Started:  true,
			Ready:    true,
		}
	}
}

func (s *systemd) crash(node string) {
	scheduler := &s.machine(node).Scheduler
	scheduler.Ready = false
	scheduler.Restarts = 1
	scheduler.LastExit = &rollout.Exit{Error: "boom", At: time.Now(), Count: 2}
}
