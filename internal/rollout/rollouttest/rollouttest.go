// Package rollouttest builds the clusters and Bundles that unit tests start from.
package rollouttest

import (
	"strings"
	"testing"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Start is the time at which tests begin.
var Start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// At returns the time that is some seconds after Start.
func At(seconds int) time.Time { return Start.Add(time.Duration(seconds) * time.Second) }

// Approval returns an Approval whose Bundle, and so its hash, depends only on the name.
func Approval(name string) *rollout.Approval {
	files := bundle.Bundle{}
	for _, configMap := range bundle.ConfigMaps {
		files[configMap] = map[string]string{"name": name}
	}
	files[bundle.PodConfigMap][bundle.HashKey] = files.Hash()
	return &rollout.Approval{Hash: files.Hash(), Bundle: files, Cause: name}
}

// Running returns a ready scheduler.
func Running(revision int32, hash string) rollout.Scheduler {
	return rollout.Scheduler{Revision: revision, Hash: hash, Started: true, Ready: true}
}

// Settled returns a cluster of the nodes n0, n1 and n2, which all run one revision. n2 leads.
func Settled(revision int32, hash string) rollout.Cluster {
	cluster := rollout.Cluster{Latest: revision, LatestHash: hash}
	for _, name := range []string{"n0", "n1", "n2"} {
		cluster.Nodes = append(cluster.Nodes, rollout.Node{
			Name:      name,
			ID:        name,
			Ready:     true,
			Leads:     name == "n2",
			Current:   revision,
			Scheduler: Running(revision, hash),
		})
	}
	return cluster
}

// Crash marks a scheduler as down after count exits, the last of them at the given time.
func Crash(scheduler *rollout.Scheduler, count int32, at time.Time) {
	scheduler.Ready = false
	scheduler.Restarts = count
	scheduler.LastExit = &rollout.Exit{Container: "kube-scheduler", Error: "boom", At: at, Count: count}
}

// Mentions fails the test unless the text holds every phrase.
func Mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in %q", phrase, text)
		}
	}
}
