package admission

import (
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func TestWhatALimitRangeRefuses(t *testing.T) {
	for _, test := range []struct{ limits, resources, want string }{
		{"type: Container, max: {cpu: 2}", "requests: {cpu: 2}", ""},
		{"type: Container, max: {cpu: 2}", "requests: {cpu: 3}", "at most 2 cpu for each container"},
		{"type: Container, min: {cpu: 2}", "requests: {cpu: 1}", "no less than 2 cpu"},
		{"type: Container, default: {cpu: 1}", "requests: {cpu: 2}", "default limit of 1 cpu"},
		{"type: Container, default: {cpu: 1}", "limits: {cpu: 2}", ""},
		{"type: Container, maxLimitRequestRatio: {cpu: 2}", "requests: {cpu: 1}, limits: {cpu: 2}", ""},
		{"type: Container, maxLimitRequestRatio: {cpu: 2}", "requests: {cpu: 1}, limits: {cpu: 3}", "2 times"},
		{"type: Pod, max: {cpu: 2}", "requests: {cpu: 1}", "no unlimited cpu for each pod"},
	} {
		cluster, err := snapshot.Read(strings.NewReader(`---
{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{` + test.limits + `}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{resources: {` + test.resources + `}}]}}`))
		if err != nil {
			t.Fatal(err)
		}
		SetDefaults(cluster, cluster.Pods[0])
		reason, isRefused := Refusal(cluster, cluster.Pods[0])
		if isRefused != (test.want != "") || !strings.Contains(reason, test.want) {
			t.Errorf("%+v: got %q", test, reason)
		}
	}
}
