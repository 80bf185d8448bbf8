package testbed

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const denial = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: drill}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: [v1], operations: [%s], resources: [%s]}
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts], resourceNames: [trial]}
  validations: [{expression: "request.name != 'trial' && !(%s)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: drill}
spec: {policyName: drill, validationActions: [Deny]}`

// Deny makes the API server refuse one kind of write where a CEL condition holds, until lift is called.
func (b Bed) Deny(operation, resource, condition string) (lift func()) {
	b.T.Helper()
	awaitEffect := func(wanted bool) {
		b.Eventually("the API server to see the policy change", func() error {
			refusal := b.Sh("oc create serviceaccount trial --dry-run=server").Stderr
			return Unless(strings.Contains(refusal, "ValidatingAdmissionPolicy") == wanted, "a trial gives %q", refusal)
		})
	}

	b.Do(b.Apply(b.Ctx(), fmt.Sprintf(denial, operation, resource, condition)))
	b.T.Cleanup(func() {
		// This is for a step that has failed. After lift there is nothing to delete.
		bindings := b.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings()
		_ = bindings.Delete(context.WithoutCancel(b.Ctx()), "drill", metav1.DeleteOptions{})
	})
	awaitEffect(true)
	return func() {
		b.Sh("oc delete validatingadmissionpolicybinding/drill validatingadmissionpolicy/drill").Expect(0)
		awaitEffect(false)
	}
}
