package integration

import (
	"os"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// leaseReservation offers the chart's admission policy the writes that schedulers make.
// Their own clock is all it reads.
func leaseReservation(b bed) {
	policy := testbed.Root("charts/kube-scheduler-operator/templates/lease.yaml")
	b.Do(b.Apply(b.Ctx(), string(testbed.Must(os.ReadFile(policy))(b.T))))
	defer b.Sh("oc delete -f $1 && oc delete lease -n kube-system kube-scheduler", policy)

	asScheduler := rest.CopyConfig(b.REST)
	asScheduler.Impersonate.UserName = "system:kube-scheduler"
	schedulers := kubernetes.NewForConfigOrDie(asScheduler).CoordinationV1().Leases(metav1.NamespaceSystem)
	leases := b.Kube.CoordinationV1().Leases(metav1.NamespaceSystem)

	const (
		never       = -1
		plain       = 15
		withOverlay = 16
		lapse       = rollout.LeaseReservation
	)
	now := time.Now()
	type attempt struct {
		// reservedAgo and renewedAgo describe the stored lease, whose holder is "old".
		reservedAgo, renewedAgo time.Duration
		holder                  string
		seconds                 int32
	}
	isRefused := func(a attempt) bool {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: kubeadm.Scheduler}}
		if a.reservedAgo != never {
			since := now.Add(-a.reservedAgo).Format(time.RFC3339)
			lease.Annotations = map[string]string{observation.ReservedSinceAnnotation: since}
		}
		if a.renewedAgo != never {
			lease.Spec.HolderIdentity = new("old")
			lease.Spec.RenewTime = new(metav1.NewMicroTime(now.Add(-a.renewedAgo)))
		}
		_ = leases.Delete(b.Ctx(), lease.Name, metav1.DeleteOptions{}) // At first there is none.
		lease = testbed.Must(leases.Create(b.Ctx(), lease, metav1.CreateOptions{}))(b.T)

		lease.Spec = coordinationv1.LeaseSpec{
			HolderIdentity: &a.holder, LeaseDurationSeconds: &a.seconds, RenewTime: new(metav1.NewMicroTime(now)),
		}
		_, err := schedulers.Update(b.Ctx(), lease, metav1.UpdateOptions{})
		if err != nil && !apierrors.IsForbidden(err) {
			b.T.Fatal(err)
		}
		return err != nil
	}

	b.Eventually("the API server to see the policy", func() error {
		return testbed.Unless(isRefused(attempt{time.Hour, 0, "new", plain}), "a plain scheduler takes the lease")
	})
	for name, test := range map[string]struct {
		attempt
		isRefused bool
	}{
		"one with the settings, at once":         {attempt{0, 0, "new", withOverlay}, false},
		"a plain one, just before the lapse":     {attempt{time.Hour, lapse - time.Second, "new", plain}, true},
		"a plain one, at the lapse":              {attempt{time.Hour, lapse, "new", plain}, false},
		"a plain one, after an outage":           {attempt{time.Second, time.Hour, "new", plain}, true},
		"a plain one, with no reservation":       {attempt{never, 0, "new", plain}, false},
		"a plain leader, renewing":               {attempt{0, 0, "old", plain}, false},
		"a plain leader, releasing":              {attempt{0, 0, "", plain}, false},
		"a plain one, on a lease never held":     {attempt{time.Second, never, "new", plain}, true},
		"a plain one, long after such a reserve": {attempt{lapse, never, "new", plain}, false},
	} {
		if got := isRefused(test.attempt); got != test.isRefused {
			b.T.Errorf("%s: refused is %t", name, got)
		}
	}
}
