package migrate

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestMigrate(t *testing.T) {
	for _, test := range []struct{ policy, wantConfig, wantNote string }{
		{
			policy:     `{kind: Policy}`,
			wantConfig: `"profiles":[{"schedulerName":"default-scheduler"}]}`,
			wantNote:   "today's default plugins score",
		},
		{
			policy:     `{priorities: []}`,
			wantConfig: `"score":{"disabled":[{"name":"*"}]}`,
		},
		{
			policy:     `{priorities: [{name: MostRequestedPriority, weight: 4}]}`,
			wantConfig: `"enabled":[{"name":"NodeResourcesFit","weight":4}]`,
		},
		{
			policy: `{priorities: [{name: LeastRequestedPriority, weight: 1}, ` +
				`{name: MostRequestedPriority, weight: 2}]}`,
			wantConfig: `"type":"MostAllocated"`,
			wantNote:   "LeastRequestedPriority is left out",
		},
		{
			policy: `{priorities: [{name: SelectorSpreadPriority, weight: 1}, ` +
				`{name: EvenPodsSpreadPriority, weight: 2}]}`,
			wantConfig: `{"name":"PodTopologySpread","weight":2}`,
			wantNote:   "keeps its own weight of 2",
		},
		{
			policy:     `{priorities: [{name: Z, weight: 1, argument: {serviceAntiAffinity: {label: zone}}}]}`,
			wantConfig: `"score":{"disabled"`,
			wantNote:   "defaultConstraints, with the topologyKey zone",
		},
		{
			policy:     `{predicates: [{name: GeneralPredicates}]}`,
			wantConfig: `"filter":{"disabled":[{"name":"InterPodAffinity"},{"name":"VolumeZone"}]}`,
			wantNote:   "stay on",
		},
		{
			policy:     `{predicates: [{name: R, argument: {labelsPresence: {labels: [a], presence: true}}}]}`,
			wantConfig: `"matchExpressions":[{"key":"a","operator":"Exists"}]`,
			wantNote:   "NodeAffinity stays on for labelsPresence",
		},
		{
			policy:     `{predicates: [{name: R, argument: {serviceAffinity: {labels: [region]}}}]}`,
			wantConfig: `"filter"`,
			wantNote:   "required podAffinity",
		},
		{
			policy:     `{priorities: [{name: EvenPodsSpreadPriority, weight: 2}]}`,
			wantConfig: `{"name":"PodTopologySpread","args":{"defaultingType":"List"}}`,
		},
		{
			policy:     `{priorities: [], extenders: [{urlPrefix: "http://a", filterVerb: f}]}`,
			wantConfig: `"filterVerb":"f"`,
			wantNote:   "line 1, extenders[0]: every pod depends",
		},
		{
			policy:     `{priorities: [], hardPodAffinitySymmetricWeight: 7}`,
			wantConfig: `"args":{"hardPodAffinityWeight":7}`,
		},
		{
			policy: `{priorities: [], extenders: [{urlPrefix: "https://a", preemptVerb: p, enableHttps: true, ` +
				`httpTimeout: 2000000000}]}`,
			wantConfig: `"enableHTTPS":true,"httpTimeout":"2s"`,
			wantNote:   "switches off the check",
		},
		{
			policy:     `{priorities: [], extenders: [{urlPrefix: "https://a", httpTimeout: 30}]}`,
			wantConfig: `[{"urlPrefix":"https://a"}]`,
			wantNote:   "is in nanoseconds",
		},
	} {
		result := Convert([]byte("{apiVersion: v1, " + test.policy[1:]))
		config := result.Config
		notes := result.Findings()
		text, err := json.Marshal(config)
		said := strings.Join(notes.Lines(10), "\n")

		failed := err != nil || notes.Refuses()
		wrongConfig := !strings.Contains(string(text), test.wantConfig)
		unwantedNote := test.wantNote == "" && said != ""
		wrongNotes := unwantedNote || !strings.Contains(said, test.wantNote)
		wrongResult := wrongConfig || wrongNotes
		if failed || wrongResult {
			t.Errorf("%s gives\n%s\n%s", test.policy, text, said)
		}
	}
}

func TestMigrateRefuses(t *testing.T) {
	for _, test := range []struct{ policy, want string }{
		{"kind: Pod", "must be Policy or"},
		{"predicates: [{name: CheckNodeCondition}]", "use PodToleratesNodeTaints"},
		{
			"predicates:\n- name: PodFitsResource",
			`line 2, predicates[0].name: unknown predicate "PodFitsResource" (did you mean "PodFitsResources"?)`,
		},
		{"priorities: [{name: Mine, weight: 1}]", "unknown priority"},
		{"priorities: [{name: ImageLocalityPriority}]", "weight: must be above 0"},
		{
			"priorities: [{name: R, weight: 1, argument: {requestedToCapacityRatioArguments: {shape: []}}}]",
			"line 1, priorities[0].argument.requestedToCapacityRatioArguments.shape: needs",
		},
		{"priorites: []", `did you mean "priorities"`},
		{"hardPodAffinitySymmetricWeight: 101", "from 0 to 100"},
		{"predicates: [{name: A, argument: {labelsPresnce: {}}}]", `did you mean "labelsPresence"`},
	} {
		findings := Convert([]byte(test.policy + "\napiVersion: v1")).Notes
		said := strings.Join(findings.Only(finding.Error).Lines(10), "\n")
		if !strings.Contains(said, test.want) {
			t.Errorf("%s: want %q, got %v", test.policy, test.want, findings)
		}
	}
}

func FuzzMigrate(f *testing.F) {
	f.Add(`{"apiVersion":"v1","predicates":[],"priorities":[{"name":"MostRequestedPriority","weight":1}]}`)
	f.Add("apiVersion: v1\npredicates: [{name: HostName}]\nextenders: [{urlPrefix: a, httpTimeout: 1}]\n")
	f.Add(oldFile("v1alpha1", "plugins: {score: {disabled: [{name: '*'}], enabled: [{name: SelectorSpread}]}}"))
	f.Fuzz(func(t *testing.T, input string) {
		result := Convert([]byte(input))
		if result.Notes.Refuses() {
			return
		}

		text, _ := yamldoc.Marshal(result.Config)
		if _, _, faults := schedconfig.Parse(append([]byte(result.Comments()), text...)); faults != nil {
			t.Errorf("the result cannot be read: %v", faults)
		}

		isPolicy := !strings.Contains(input, schedconfig.Kind)
		alwaysOn := slices.Concat(safetyFilters, []string{"TaintToleration", "NodeUnschedulable", "DynamicResources"})
		for _, filter := range alwaysOn {
			if isPolicy && !result.Config.Profiles[0].Plugins.Runs(filter, settingsv1.Filter) {
				t.Errorf("%s is switched off", filter)
			}
		}
	})
}
