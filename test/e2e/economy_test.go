package e2e

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// overLeaseRenewals returns the operator's and its pods' requests
// until the operator has renewed its lease a number of times.
func overLeaseRenewals(b bed, renewals int, since time.Time) (requests []observe.Request) {
	b.Eventually("the operator to renew its lease", func() (err error) {
		requests, err = observe.Requests(b.Sandbox, since)
		seen := 0
		for _, r := range requests {
			isRenewal := r.Resource == "leases" && r.Verb == "update"
			if r.User == observe.OperatorUser && isRenewal {
				seen++
			}
		}
		return errors.Join(err, testbed.Unless(seen >= renewals, "it has renewed it %d times", seen))
	})
	return requests
}

func unmanaged(b bed) {
	// OpenShift's definition of the object allows only Managed and Force.
	b.Sh(`oc patch crd kubeschedulers.operator.openshift.io --type=json \
		-p '[{"op":"remove","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec` +
		`/properties/managementState/pattern"}]'`).Expect(0)

	b.Untouched(func() {
		b.Eventually("Unmanaged to be allowed", func() error {
			patch := b.Sh(`oc patch kubescheduler cluster --type=merge -p '{"spec":{"managementState":"Unmanaged"}}'`)
			return testbed.Unless(patch.Exit == 0, "%s", patch.Stderr)
		})
		b.Eventually("the status to say so", func() error {
			return b.Says(configv1.OperatorProgressing, configv1.ConditionFalse, "Unmanaged")
		})

		// Work that had begun may still be writing, such as the removal of a canary.
		overLeaseRenewals(b, 1, time.Now())

		since := time.Now()
		b.PatchScheduler(`{"profile":"NoScoring"}`)
		b.Sh("oc delete -n $1 --wait=false service/scheduler configmap/config "+
			"configmap/serviceaccount-ca pod/openshift-kube-scheduler-guard-master-1", operandNS).Expect(0)
		for _, r := range overLeaseRenewals(b, 1, since) {
			isStatus := r.Name == health.SummaryConfigMap // The status stays true while Unmanaged.
			writesToOperand := r.Namespace == operandNS && r.Writes() && !isStatus
			if r.User == observe.OperatorUser && writesToOperand {
				b.T.Errorf("while Unmanaged: %s %s", r.Verb, r.URI)
			}
		}

		b.PatchScheduler(`{"profile":"LowNodeUtilization"}`)
		b.PatchOperator(`{"managementState":"Managed"}`)
		b.Eventually("the objects to return", func() error {
			const check = "oc wait -n $1 --timeout=0 --for=condition=Ready " +
				"pod/openshift-kube-scheduler-guard-master-1 && oc get -n $1 service/scheduler configmap/config"
			found := b.Sh(check, operandNS)
			return errors.Join(testbed.Unless(found.Exit == 0, "%s", found.Stderr), b.Converged())
		})
	})
}

func quiet(b bed) {
	// The last change's aftermath may fall into a first stretch. Three renewals span the controllers' periodic syncs.
	b.Eventually("a stretch without writes", func() error {
		var err error
		for _, r := range overLeaseRenewals(b, 3, time.Now()) {
			isHarmless := !r.Writes() || r.Resource == "leases"
			err = errors.Join(err, testbed.Unless(isHarmless, "%s: %s %s", r.User, r.Verb, r.URI))
		}
		return err
	})
}

// wellBehaved judges everything that the operator and its pods have asked of the API server so far.
func wellBehaved(b bed) {
	watches := 0
	for _, r := range testbed.Must(observe.Requests(b.Sandbox, time.Time{}))(b.T) {
		// The sidecars' role is deleted on purpose by one test, and restored.
		isSidecarAtHome := r.User == observe.SidecarUser && r.Namespace == operandNS
		if r.Denied && !isSidecarAtHome {
			b.T.Errorf("%s may not %s %s", r.User, r.Verb, r.URI)
		}
		if r.Verb != "watch" && r.Verb != "list" {
			continue
		}

		watches++
		query := testbed.Must(url.Parse(r.URI))(b.T).Query()
		named := strings.HasPrefix(query.Get("fieldSelector"), "metadata.name=")
		controlPlane := r.Resource == "nodes" && query.Get("labelSelector") == openshift.ControlPlane+"="
		isOperands := r.Namespace == operandNS || r.Resource == "kubeschedulers"
		own := r.User == observe.OperatorUser && isOperands
		operatorsPod := r.User == sandbox.SchedulerUser && r.Namespace == operatorNS
		isSelected := named || controlPlane
		isOurs := own || operatorsPod
		if !isSelected && !isOurs {
			b.T.Errorf("%s watches more than it uses: %s", r.User, r.URI)
		}
	}
	if watches == 0 {
		b.T.Error("the audit log shows no watch at all")
	}

	ofDeployment := metav1.ListOptions{FieldSelector: "involvedObject.kind=Deployment"}
	events := testbed.Must(b.Kube.CoreV1().Events(operatorNS).List(b.Ctx(), ofDeployment))(b.T).Items
	repeats := map[string]int32{}
	for _, event := range events {
		repeats[event.Reason+": "+event.Message] += max(1, event.Count)
	}
	for _, text := range slices.Sorted(maps.Keys(repeats)) {
		if repeats[text] > 20 {
			b.T.Errorf("an event repeats %d times: %s", repeats[text], text)
		}
	}
}
