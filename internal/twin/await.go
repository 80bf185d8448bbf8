package twin

import (
	"context"
	"fmt"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

const (
	// quietTime without a write makes the session ask whether the scheduler has anything left to do.
	// It outlasts the scheduler's backoff, and the second for which it waits on a volume.
	quietTime = 2500 * time.Millisecond
	// pingLimit allows for a large cluster's caches to fill.
	pingLimit = 3 * time.Minute
)

const heldBack = "the scheduler holds it back without an answer"

// await returns when each offer is answered, or is held back by a scheduler that has nothing else to do.
func (s *session) await(ctx context.Context, offers ...*offer) error {
	open := offers
	areAnswered := func() bool {
		for len(open) > 0 && open[0].isAnswered {
			open = open[1:]
		}
		return len(open) == 0
	}

	for {
		if err := s.follow(ctx, quietTime, areAnswered); err != nil || areAnswered() {
			return err
		}
		before := countAnswered(open)
		if err := s.ping(ctx); err != nil {
			return err
		}
		if err := s.follow(ctx, quietTime, func() bool { return countAnswered(open) > before }); err != nil {
			return err
		}
		if countAnswered(open) == before {
			break
		}
	}

	for _, o := range open {
		if !o.isAnswered {
			s.settle(o, Answer{Message: heldBack})
		}
	}
	return nil
}

func countAnswered(offers []*offer) (count int) {
	for _, o := range offers {
		if o.isAnswered {
			count++
		}
	}
	return count
}

// follow takes the scheduler's writes until a condition holds, or none has come for a while.
func (s *session) follow(ctx context.Context, timeout time.Duration, isDone func() bool) error {
	quiet := time.NewTimer(timeout)
	defer quiet.Stop()
	for !isDone() {
		select {
		case change := <-s.server.Writes:
			s.react(change)
			quiet.Reset(timeout)
		case <-quiet.C:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// ping returns once the scheduler has answered a pod that is the last in its queue.
func (s *session) ping(ctx context.Context) error {
	o := s.put(snapshot.Trim(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "ping", Namespace: "twin.invalid"},
		Spec: corev1.PodSpec{
			SchedulerName:    s.Scheduler.Config.Profiles[0].SchedulerName,
			Priority:         new(int32(math.MinInt32)),
			PreemptionPolicy: new(corev1.PreemptNever),
			// For a pod that names its node, the scheduler looks at no other.
			Affinity:   onlyOn("absent.twin.invalid"),
			Containers: []corev1.Container{{Name: "none"}},
		},
	}))
	defer s.withdraw(o)

	err := s.follow(ctx, pingLimit, func() bool { return o.isAnswered })
	if err == nil && !o.isAnswered {
		return fmt.Errorf("the twin's scheduler has answered no pod for %s", pingLimit)
	}
	return err
}

// onlyOn is the affinity that a DaemonSet's controller gives its pod for a node.
func onlyOn(node string) *corev1.Affinity {
	byName := corev1.NodeSelectorRequirement{
		Key:      metav1.ObjectNameField,
		Operator: corev1.NodeSelectorOpIn,
		Values:   []string{node},
	}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{byName}}},
		},
	}}
}
