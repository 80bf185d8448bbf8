package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

const (
	bindingDenied = "binding denied by the nomination probe"
	// errorDelay is ample time for a scheduler to record a binding error in the pod's status.
	errorDelay = 3 * time.Second
)

// NominatedNode makes the binding of a nominated pod fail, and sees whether the nomination survives.
// It creates an admission policy on pods/binding, so it is for test clusters.
func NominatedNode(ctx context.Context, canaries Pods) (result Result, err error) {
	s := newSession(canaries)
	client := canaries.Client
	layout := canaries.Layout
	defer s.finish(ctx, &err)

	oneControlPlane := metav1.ListOptions{LabelSelector: layout.ControlPlaneLabel, Limit: 1}
	nodes, err := client.CoreV1().Nodes().List(ctx, oneControlPlane)
	if err != nil {
		return Result{}, err
	}
	if len(nodes.Items) == 0 {
		return Result{}, errors.New("there is no control-plane node to nominate")
	}
	node := nodes.Items[0].Name

	pod := Canary(layout, s.name, corev1.DefaultSchedulerName, nil)
	pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "probe"}}
	if err := s.createPod(ctx, pod); err != nil {
		return Result{}, err
	}
	if err := s.denyBinding(ctx, node); err != nil {
		return Result{}, err
	}

	pods := client.CoreV1().Pods(s.layout.Namespace)
	nominate := fmt.Appendf(nil, `{"status":{"nominatedNodeName":%q}}`, node)
	if _, err := pods.Patch(ctx, s.name, types.MergePatchType, nominate, metav1.PatchOptions{}, "status"); err != nil {
		return Result{}, err
	}
	ungate := []byte(`{"spec":{"schedulingGates":null}}`)
	if _, err := pods.Patch(ctx, s.name, types.MergePatchType, ungate, metav1.PatchOptions{}); err != nil {
		return Result{}, err
	}

	return s.judgeNomination(ctx)
}

func hasBindingResult(pod *corev1.Pod) bool {
	answer := AnswerTo(pod)
	return answer.Bound || strings.Contains(answer.Message, bindingDenied)
}

func (s *session) judgeNomination(ctx context.Context) (Result, error) {
	isHeld, err := s.isHeld(ctx)
	if err != nil {
		return Result{}, err
	}
	if isHeld {
		enforcements := s.client.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings()
		if err := enforcements.Delete(ctx, s.name, metav1.DeleteOptions{}); err != nil {
			return Result{}, err
		}
	}

	pod, err := s.await(ctx, s.name, hasBindingResult)
	switch {
	case err != nil:
		return Result{}, err
	case AnswerTo(pod).Bound && isHeld:
		return Result{Carried, "the pod kept its room and its nominated node while its binding was denied; " +
			"it would not through " + binderconfig.Limitations}, nil
	case AnswerTo(pod).Bound:
		return Result{Inconclusive, "the pod was bound although a policy denied it"}, nil
	case pod.Status.NominatedNodeName == "":
		return Result{NotCarried, "the nominated node was cleared after an error while binding"}, nil
	}
	return Result{Carried, "the nominated node survived an error while binding; another pod could take the room"}, nil
}

// isHeld reports whether the scheduler has picked a node for the pod and is still trying to bind it.
// The pod's status does not show that, so the answer to a later pod is what proves that this one has left the queue.
func (s *session) isHeld(ctx context.Context) (bool, error) {
	laterPod := Canary(s.layout, s.name+"-witness", corev1.DefaultSchedulerName, nil)
	if err := s.createPod(ctx, laterPod); err != nil {
		return false, err
	}
	if _, err := s.await(ctx, laterPod.Name, isAnswered); err != nil {
		return false, err
	}

	deadline := time.Now().Add(errorDelay)
	pod, err := s.await(ctx, s.name, func(pod *corev1.Pod) bool {
		return hasBindingResult(pod) || time.Now().After(deadline)
	})
	if err != nil {
		return false, err
	}
	isUnanswered := AnswerTo(pod).Reason == corev1.PodReasonSchedulingGated
	return isUnanswered && pod.Status.NominatedNodeName != "", nil
}

// denyBinding creates an admission policy that denies the probe pod's binding, and waits until it is enforced.
func (s *session) denyBinding(ctx context.Context, node string) error {
	api := s.client.AdmissionregistrationV1()
	meta := metav1.ObjectMeta{Name: s.name}
	policy := &admissionv1.ValidatingAdmissionPolicy{
		ObjectMeta: meta,
		Spec: admissionv1.ValidatingAdmissionPolicySpec{
			FailurePolicy: new(admissionv1.Ignore),
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
				ResourceNames: []string{s.name},
				RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Create},
					Rule: admissionv1.Rule{
						APIGroups:   []string{""},
						APIVersions: []string{"v1"},
						Resources:   []string{"pods/binding"},
					},
				},
			}}},
			Validations: []admissionv1.Validation{{Expression: "false", Message: bindingDenied}},
		},
	}
	if err := create(ctx, s, api.ValidatingAdmissionPolicies(), policy); err != nil {
		return err
	}

	enforcement := &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName:        s.name,
			ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		},
	}
	if err := create(ctx, s, api.ValidatingAdmissionPolicyBindings(), enforcement); err != nil {
		return err
	}

	binding := &corev1.Binding{ObjectMeta: meta, Target: corev1.ObjectReference{Kind: "Node", Name: node}}
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	return wait.PollUntilContextCancel(ctx, run.PollInterval, true, func(ctx context.Context) (bool, error) {
		err := s.client.CoreV1().Pods(s.layout.Namespace).Bind(ctx, binding, dryRun)
		return err != nil && strings.Contains(err.Error(), bindingDenied), nil
	})
}
