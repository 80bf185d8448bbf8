package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// Outcome says whether a scheduler showed a behaviour.
type Outcome string

// Inconclusive is neither a pass nor a failure.
const (
	Carried      Outcome = "Carried"
	NotCarried   Outcome = "NotCarried"
	Inconclusive Outcome = "Inconclusive"
)

// Result is an Outcome with its evidence.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`
}

// SchedulerErrorPod returns a canary that makes the NodeAffinity plugin fail while scoring.
func SchedulerErrorPod(layout *distribution.Layout, name, schedulerName string, labels map[string]string) *corev1.Pod {
	pod := Canary(layout, name, schedulerName, labels)
	pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
			Weight: 1,
			Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: "probe", Operator: corev1.NodeSelectorOpGt, Values: []string{"not-a-number"}},
			}},
		}},
	}}
	return pod
}

// JudgeSchedulerError decides, from the answer to a SchedulerErrorPod, whether the scheduler has the fix.
func JudgeSchedulerError(answer Answer) Result {
	switch {
	case answer.Bound:
		return Result{Inconclusive, "the pod was bound without being scored; " +
			"the probe needs two feasible nodes and NodeAffinity scoring"}
	case answer == Answer{}:
		return Result{Inconclusive, "the scheduler did not answer"}
	case !strings.Contains(answer.Message, `running PreScore plugin "NodeAffinity"`):
		return Result{Inconclusive, "the pod failed before scoring: " + finding.Clip(answer.Message, 300)}
	case answer.Reason == corev1.PodReasonSchedulerError:
		return Result{Carried, "an internal error gave the reason SchedulerError"}
	}
	return Result{NotCarried, "an internal error gave the reason " + answer.Reason}
}

// SchedulerError probes the live default scheduler. It is safe on any cluster.
func SchedulerError(ctx context.Context, pods Pods) (result Result, err error) {
	s := newSession(pods)
	defer s.finish(ctx, &err)

	if err := s.createPod(ctx, SchedulerErrorPod(s.layout, s.name, corev1.DefaultSchedulerName, nil)); err != nil {
		return Result{}, err
	}

	pod, err := s.await(ctx, s.name, isAnswered)
	if err != nil {
		return Result{}, err
	}
	return JudgeSchedulerError(AnswerTo(pod)), nil
}

func isAnswered(pod *corev1.Pod) bool { return AnswerTo(pod) != Answer{} }

// session tracks the objects that one probe creates, so that it can delete them. Their names share a prefix.
type session struct {
	client  kubernetes.Interface
	layout  *distribution.Layout
	pods    Pods
	name    string
	created []func(context.Context) error
}

func newSession(pods Pods) *session {
	return &session{client: pods.Client, layout: pods.Layout, pods: pods, name: "scheduler-probe-" + rand.String(6)}
}

type objects[T any] interface {
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
}

func create[T metav1.Object](ctx context.Context, s *session, api objects[T], object T) error {
	if _, err := api.Create(ctx, object, metav1.CreateOptions{}); err != nil {
		return err
	}
	s.created = append(s.created, func(ctx context.Context) error {
		return api.Delete(ctx, object.GetName(), *metav1.NewDeleteOptions(0))
	})
	return nil
}

func (s *session) createPod(ctx context.Context, pod *corev1.Pod) error {
	return create(ctx, s, s.pods, pod)
}

func (s *session) await(ctx context.Context, name string, done func(*corev1.Pod) bool) (pod *corev1.Pod, err error) {
	err = wait.PollUntilContextCancel(ctx, run.PollInterval, true, func(ctx context.Context) (bool, error) {
		pod, err = s.client.CoreV1().Pods(s.layout.Namespace).Get(ctx, name, metav1.GetOptions{})
		return err == nil && done(pod), err
	})
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("no scheduler answered the probe pod in time: %w", err)
	}
	return pod, err
}

func (s *session) finish(ctx context.Context, err *error) {
	ctx, cancel := run.CleanupContext(ctx)
	defer cancel()

	for i := len(s.created) - 1; i >= 0; i-- {
		deleteErr := s.created[i](ctx)
		if deleteErr != nil && !apierrors.IsNotFound(deleteErr) {
			leftover := fmt.Errorf("cannot delete an object named %s; delete it yourself: %w", s.name, deleteErr)
			*err = errors.Join(*err, leftover)
		}
	}
}
