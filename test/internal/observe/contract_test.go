package observe

import (
	"net/http"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// upgrade is a faultless run from release 1 to release 2 on two nodes.
func upgrade() []Moment {
	moment := func(reported string, latest int32, progress string, a, b Scheduler) Moment {
		release := bundle.Release{Version: map[int32]string{1: "1.0", 2: "2.0"}[latest]}
		rendered, _ := bundle.Render(bundle.Inputs{Layout: openshift.Layout(), Release: release})
		progressing := configv1.ClusterOperatorStatusCondition{
			Type:    configv1.OperatorProgressing,
			Status:  configv1.ConditionFalse,
			Reason:  "AsExpected",
			Message: "Done.",
		}
		if progress != "" {
			progressing.Status = configv1.ConditionTrue
			progressing.Message = progress
		}

		return Moment{
			Latest:     latest,
			Bundle:     rendered,
			Schedulers: map[string]Scheduler{"a": a, "b": b},
			Nodes:      []operatorv1.NodeStatus{{NodeName: "a", CurrentRevision: latest}, {NodeName: "b"}},
			Operator: configv1.ClusterOperatorStatus{
				Versions: []configv1.OperandVersion{{Name: "operator", Version: reported}},
				Conditions: []configv1.ClusterOperatorStatusCondition{
					{
						Type:    configv1.OperatorAvailable,
						Status:  configv1.ConditionTrue,
						Reason:  "AsExpected",
						Message: "Ready.",
					},
					{
						Type:    configv1.OperatorDegraded,
						Status:  configv1.ConditionFalse,
						Reason:  "AsExpected",
						Message: "Fine.",
					},
					progressing,
				},
			},
		}
	}

	return []Moment{
		moment("1.0", 1, "", Scheduler{Revision: 1, Ready: true}, Scheduler{Revision: 1, Ready: true}),
		moment("1.0", 2, "Toward 2.0", Scheduler{Revision: 2, Ready: false}, Scheduler{Revision: 1, Ready: true}),
		moment("2.0", 2, "", Scheduler{Revision: 2, Ready: true}, Scheduler{Revision: 2, Ready: true}),
	}
}

func TestViolations(t *testing.T) {
	found := Violations(upgrade(), Allowance{})
	if found != nil {
		t.Fatalf("a faultless upgrade has violations: %q", found)
	}
	for want, test := range map[string]struct {
		spoil   func(run []Moment)
		excused *Allowance
	}{
		"Available=False": {
			func(r []Moment) { r[1].Operator.Conditions[0].Status = configv1.ConditionFalse },
			&Allowance{Reasons: []string{"AsExpected"}},
		},
		"Degraded=True": {
			func(r []Moment) { r[1].Operator.Conditions[1].Status = configv1.ConditionTrue },
			&Allowance{Reasons: []string{"AsExpected"}},
		},
		"down at once": {
			func(r []Moment) { r[1].Schedulers["b"] = Scheduler{Revision: 1, Ready: false} },
			&Allowance{NodeFaults: true},
		},
		`reason "As_Expected"`: {func(r []Moment) { r[1].Operator.Conditions[0].Reason = "As_Expected" }, nil},
		`message "ready"`:      {func(r []Moment) { r[1].Operator.Conditions[0].Message = "ready" }, nil},
		"change at once": {
			func(r []Moment) {
				r[1].Nodes[0].TargetRevision = 2
				r[1].Nodes[1].TargetRevision = 2
			},
			nil,
		},
		"before one has run it": {
			func(r []Moment) { r[2].Nodes[0].CurrentRevision = 1 },
			&Allowance{Reasons: []string{"RolledBack"}},
		},
		"before every node": {
			func(r []Moment) { r[2].Schedulers["b"] = Scheduler{Revision: 1, Ready: true} },
			nil,
		},
		"to 2.0 before": {
			func(r []Moment) { r[2].Schedulers["b"] = Scheduler{Revision: 2, Ready: false} },
			nil,
		},
		"Progressing never named": {func(r []Moment) { r[1].Operator.Conditions[2].Message = "Working." }, nil},
		"not one whole Bundle": {
			func(r []Moment) { r[1].Bundle["config"]["config.yaml"] += "parallelism: 1\n" },
			nil,
		},
	} {
		t.Run(want, func(t *testing.T) {
			run := upgrade()
			test.spoil(run)
			found := Violations(run, Allowance{})
			if len(found) != 1 || !strings.Contains(found[0], want) {
				t.Errorf("found %q", found)
			}
			if test.excused != nil && Violations(run, *test.excused) != nil {
				t.Errorf("%+v does not excuse it", *test.excused)
			}
		})
	}
}

func TestBoundTwice(t *testing.T) {
	bind := func(arrived time.Duration, code int32) Request {
		at := time.Unix(0, 0).Add(arrived)
		return Request{Resource: "pods/binding", Namespace: "default", Name: "web", Time: at, Code: code}
	}
	first := bind(0, http.StatusCreated)

	for name, test := range map[string]struct {
		requests []Request
		isFault  bool
	}{
		"after a refusal":      {[]Request{bind(-time.Millisecond, http.StatusServiceUnavailable), first}, false},
		"a retry":              {[]Request{first, bind(2*time.Second, http.StatusConflict)}, false},
		"one that was stuck":   {[]Request{first, bind(-20*time.Second, http.StatusConflict)}, false},
		"two at the same time": {[]Request{first, bind(time.Millisecond, http.StatusConflict)}, true},
	} {
		if err := BoundTwice(test.requests); (err != nil) != test.isFault {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
