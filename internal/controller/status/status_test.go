package status

import (
	"context"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

type inMemory struct {
	snapshot health.Snapshot
	fixes    *health.Condition
}

func (m *inMemory) Bundle(int32) bundle.Bundle { return nil }

func (m *inMemory) Snapshot(context.Context) (*health.Snapshot, error) { return new(m.snapshot), nil }

func (m *inMemory) Write(_ context.Context, status health.Status) error {
	m.snapshot.Previous = status
	return nil
}

func (m *inMemory) WriteFixes(_ context.Context, carried health.Condition) error {
	m.fixes = &carried
	return nil
}

type viewers struct{ health.Summary }

func (v *viewers) Write(_ context.Context, summary health.Summary) error {
	v.Summary = summary
	return nil
}

type noObject struct{ Object }

func (noObject) Get() (*settingsobject.Stored, error) { return nil, nil }

func TestADeletedLeaseStillAgesAndTheControllerWakesForIt(t *testing.T) {
	cluster := &inMemory{snapshot: health.Snapshot{
		Layout:       &distribution.Layout{},
		Cluster:      rollouttest.Settled(1, ""),
		State:        &rollout.State{},
		LeaseRenewed: rollouttest.Start,
	}}
	now := clocktesting.NewFakePassiveClock(rollouttest.Start)
	// Time passes only as far as the controller asks to be woken.
	wake := func(after time.Duration) { now.SetTime(now.Now().Add(after)) }
	shown := &viewers{}
	controller := &Controller{Platform: cluster, Object: noObject{}, Viewers: shown, Clock: now, Wake: wake}

	for range 10 {
		if err := controller.Sync(t.Context()); err != nil {
			t.Fatal(err)
		}
		cluster.snapshot.LeaseRenewed = time.Time{}
	}
	got := cluster.snapshot.Previous.Available
	if got.Reason != rollout.LeaseNotRenewed {
		t.Errorf("at %s it says %+v", now.Now(), got)
	}
	if shown.Available || shown.Problems[0] != rollout.LeaseNotRenewed {
		t.Errorf("viewers are shown %+v", shown.Summary)
	}
	if cluster.fixes == nil || cluster.fixes.Reason != rollout.VersionUnknown {
		t.Errorf("of a revision that cannot be read it says %+v", cluster.fixes)
	}
}
