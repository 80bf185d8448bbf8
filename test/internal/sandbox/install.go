package sandbox

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
	"github.com/kubescheduleroperator/kube-scheduler-operator/manifests"
)

// ManifestPath is the scheduler's manifest on a node.
const ManifestPath = "/etc/kubernetes/manifests/kube-scheduler-pod.yaml"

// Release is a release whose images are on the nodes.
type Release struct {
	bundle.Release
	OperatorBinary string
	// Payload holds another commit's manifests. It is nil for this one's.
	Payload fs.FS
}

// isForeign reports whether the operator is another project's.
func (r Release) isForeign() bool {
	info, err := buildinfo.ReadFile(r.OperatorBinary)
	return err != nil || !strings.HasPrefix(info.Path, "github.com/kubescheduleroperator/")
}

// NewRelease builds the images, and numbers the release after the last.
func (s *Sandbox) NewRelease(ctx context.Context, operatorBinary, schedulerVersion string) (Release, error) {
	r := Release{OperatorBinary: operatorBinary}
	var err error
	r.Image, err = s.SchedulerImage(ctx, schedulerVersion)
	if err != nil {
		return r, err
	}
	r.OperatorImage, err = s.OperatorImage(ctx, operatorBinary)
	if err != nil {
		return r, err
	}

	s.record.Releases++
	r.Version = fmt.Sprintf("0.%d.0-sandbox", s.record.Releases)
	r.OperandVersion = schedulerVersion
	return r, s.save()
}

// Install goes from no scheduler to an operator that is Available.
func (s *Sandbox) Install(ctx context.Context, r Release) error {
	if err := s.Bootstrap(ctx, r); err != nil {
		return err
	}
	if err := s.ApplyRelease(ctx, r); err != nil {
		return err
	}
	return s.FinishInstall(ctx)
}

// StockOperatorBinding is how the stock operator's manifests authorize it.
const StockOperatorBinding = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "system:openshift:operator:cluster-kube-scheduler-operator"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: openshift-kube-scheduler-operator, ` +
	`namespace: openshift-kube-scheduler-operator}]
`

// ApplyRelease does what the cluster version operator does with manifests/, and what service-ca does for its Services.
func (s *Sandbox) ApplyRelease(ctx context.Context, r Release) error {
	if r.Payload == nil {
		r.Payload = manifests.Files
	}

	files, err := release.Fill(r.Payload, "", r.Release)
	if err := errors.Join(err, s.publishFeatureGates(ctx, r)); err != nil {
		return err
	}

	if r.isForeign() {
		s.say("%s is another project's operator, so it gets cluster-admin", r.OperatorBinary)
		if err := s.Apply(ctx, StockOperatorBinding); err != nil {
			return err
		}
	}

	for _, file := range files {
		if !strings.HasSuffix(file.Path, ".yaml") {
			continue
		}
		if strings.Contains(file.Path, "deployment") {
			err = errors.Join(
				s.issueServingCert(ctx, openshift.OperandNamespace, "scheduler", openshift.ServingCertSecret),
				s.issueServingCert(ctx, openshift.OperatorNamespace, "metrics", "kube-scheduler-operator-serving-cert"))
		}
		if err := errors.Join(err, s.applyPayload(ctx, file.Content)); err != nil {
			return err
		}
	}

	s.say("Applied release %s, with kube-scheduler %s", r.Version, r.OperandVersion)
	return nil
}

func (s *Sandbox) applyPayload(ctx context.Context, text []byte) error {
	objects, err := manifest.Parse(text)
	for _, object := range objects {
		isCreateOnly := object.GetAnnotations()["release.openshift.io/create-only"] == "true"
		switch {
		case strings.HasPrefix(object.GetAPIVersion(), "monitoring.coreos.com/"): // The sandbox has no Prometheus.
		case object.GetKind() == "ClusterOperator" || isCreateOnly:
			_, createErr := s.Dynamic.Resource(manifest.Resource(object)).Create(ctx, object, metav1.CreateOptions{})
			if !apierrors.IsAlreadyExists(createErr) {
				err = errors.Join(err, createErr)
			}
		default:
			err = errors.Join(err, s.applyObject(ctx, object))
		}
	}
	return err
}

func (s *Sandbox) issueServingCert(ctx context.Context, namespace, service, secret string) error {
	_, err := s.Kube.CoreV1().Secrets(namespace).Get(ctx, secret, metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		return err
	}
	return s.SetKeyPair(ctx, namespace, secret, s.CA().Server(service+"."+namespace+".svc"))
}

// FinishInstall removes the bootstrap scheduler,
// and returns when the operator is Available and a permanent scheduler leads.
func (s *Sandbox) FinishInstall(ctx context.Context) error {
	bootstrapping := s.hasBootstrapMachine()
	shown := ""
	err := await(ctx, "the operator", 20*time.Minute, func(ctx context.Context) error {
		if bootstrapping && s.readySchedulers(ctx) >= s.record.Nodes-1 {
			// It gives up the lease as it stops, and the last scheduler to start takes it without waiting for a retry.
			if _, err := s.Exec(ctx, bootstrapMachine, "rm", ManifestPath); err != nil {
				return err
			}
			bootstrapping = false
			s.say("Removed the bootstrap scheduler")
		}

		operator, err := s.Config.ClusterOperators().Get(ctx, openshift.Operand, metav1.GetOptions{})
		if err != nil {
			return err
		}
		available := Condition(operator, configv1.OperatorAvailable)
		progressing := Condition(operator, configv1.OperatorProgressing)
		degraded := Condition(operator, configv1.OperatorDegraded)

		line := fmt.Sprintf("Available=%s  %s", available.Status, progressing.Message)
		if line != shown && available.Status != "" {
			shown = line
			s.say("  %s", line)
		}

		isSettled := available.Status == configv1.ConditionTrue && progressing.Status != configv1.ConditionTrue
		switch {
		case degraded.Status == configv1.ConditionTrue && progressing.Reason == string(rollout.Blocked):
			return fmt.Errorf("%w: %s", errFatal, degraded.Message)
		case !isSettled || bootstrapping:
			return fmt.Errorf("the operator says: %s", shown)
		case !strings.HasPrefix(s.Leader(ctx), "master-"):
			return errors.New("no permanent scheduler has the lease")
		}
		return nil
	})
	return errors.Join(err, s.Stop(bootstrapMachine))
}

func (s *Sandbox) readySchedulers(ctx context.Context) (ready int) {
	schedulers := metav1.ListOptions{LabelSelector: "app=" + openshift.StaticPod}
	pods, _ := s.Kube.CoreV1().Pods(openshift.OperandNamespace).List(ctx, schedulers)
	for i := range pods.Items {
		if observation.PodReady(&pods.Items[i]) {
			ready++
		}
	}
	return ready
}

// Leader names the machine whose scheduler holds the lease, or returns "".
func (s *Sandbox) Leader(ctx context.Context) string {
	name := s.Layout().Lease()
	lease, err := s.Kube.CoordinationV1().Leases(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
	if err != nil {
		return ""
	}
	machine, _, _ := strings.Cut(ptr.Deref(lease.Spec.HolderIdentity, ""), "_")
	return machine
}

// Condition returns a ClusterOperator's condition, or an empty one.
func Condition(
	operator *configv1.ClusterOperator, name configv1.ClusterStatusConditionType,
) configv1.ClusterOperatorStatusCondition {
	for _, condition := range operator.Status.Conditions {
		if condition.Type == name {
			return condition
		}
	}
	return configv1.ClusterOperatorStatusCondition{}
}
