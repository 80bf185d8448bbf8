package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// proposal is one release of a scheduler version with a line of configuration, for an API server at 1.34.
func proposal(scheduler, config string) Proposal {
	image, server := "hyperkube:"+scheduler, version.MustParseGeneric("1.34.3")
	p := Proposal{APIServers: APIServers{server, server}, Inputs: bundle.Inputs{
		Release: bundle.Release{Image: image, Version: "release-" + scheduler},
		Image:   bundle.Image{Name: image, Version: scheduler},
		Config: &corev1.ConfigMap{Data: map[string]string{
			"config.yaml": "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n" + config}},
	}}
	p.Bundle, p.Findings = bundle.Render(p.Inputs)
	return p
}

// settled is three nodes that all run one revision.
func settled(revision int32) Cluster {
	cluster := Cluster{Latest: revision}
	for i := range 3 {
		cluster.Nodes = append(cluster.Nodes, Node{Name: fmt.Sprint("n", i), Ready: true, Current: revision,
			Scheduler: Scheduler{Revision: revision, Ready: true, Started: true}})
	}
	return cluster
}

// rolling is a cluster at revision 1 whose first node has just got revision 2.
func rolling(scheduler Scheduler) Cluster {
	cluster := settled(1)
	cluster.Latest, scheduler.Revision = 2, 2
	cluster.Nodes[0].Target, cluster.Nodes[0].Scheduler = 2, scheduler
	return cluster
}

// rolledOut is the State once a proposal runs everywhere as a revision.
func rolledOut(s State, p Proposal, revision int32) State {
	return Record(Approved(s, p, nil), settled(revision), p.Bundle.Hash(), start)
}

// at begins a pass some seconds after the start.
func at(timers *Timers, seconds int) *Timers {
	timers.Begin(start.Add(time.Duration(seconds) * time.Second))
	return timers
}

func expectText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in %q", phrase, text)
		}
	}
}
