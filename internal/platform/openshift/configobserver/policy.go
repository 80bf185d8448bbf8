package configobserver

import (
	"context"
	"time"

	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/resource/resourceapply"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// policyPoll is how often the Policy's config map is read while spec.policy is set.
// It is polled because the operator's watches are for fixed names, and the user chooses this one.
const policyPoll = 10 * time.Second

// PolicyMirror copies the config map that spec.policy names into the operand's namespace.
type PolicyMirror struct {
	Schedulers configlisters.SchedulerLister
	Policies   corev1client.ConfigMapInterface
	// Mirrors reads from the cache and writes to the API server.
	Mirrors  corev1client.ConfigMapsGetter
	Recorder events.Recorder
	// Wake asks for another Sync after a while.
	Wake func(after time.Duration)
}

// Sync copies the Policy's config map, or deletes the copy if there is nothing to copy.
func (m PolicyMirror) Sync(ctx context.Context) error {
	source, err := m.source(ctx)
	if err != nil {
		return err
	}

	mirror := &corev1.ConfigMap{}
	mirror.Namespace = openshift.OperandNamespace
	mirror.Name = openshift.PolicyMirrorConfigMap
	if source != nil {
		mirror.Data = source.Data
		mirror.BinaryData = source.BinaryData
		_, _, err = resourceapply.ApplyConfigMap(ctx, m.Mirrors, m.Recorder, mirror)
		return err
	}

	_, err = m.Mirrors.ConfigMaps(mirror.Namespace).Get(ctx, mirror.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	_, _, err = resourceapply.DeleteConfigMap(ctx, m.Mirrors, m.Recorder, mirror)
	return err
}

// source returns the Policy's config map, or nil.
func (m PolicyMirror) source(ctx context.Context) (*corev1.ConfigMap, error) {
	scheduler, _ := m.Schedulers.Get(openshift.Singleton) // It is nil if it does not exist.
	if scheduler == nil || len(validation.IsDNS1123Subdomain(scheduler.Spec.Policy.Name)) > 0 {
		return nil, nil
	}

	m.Wake(policyPoll)
	source, err := m.Policies.Get(ctx, scheduler.Spec.Policy.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return source, err
}
