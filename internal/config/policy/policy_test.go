package policy

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

func TestMigrate(t *testing.T) {
	for _, test := range []struct{ policy, wantConfig, wantNote string }{
		{`{kind: Policy}`, `"profiles":[{"schedulerName":"default-scheduler"}]}`, ""},
		{`{priorities: []}`, `"score":{"disabled":[{"name":"*"}]}`, ""},
		{`{priorities: [{name: MostRequestedPriority, weight: 4}]}`, `"enabled":[{"name":"NodeResourcesFit","weight":4}]`, ""},
		{`{priorities: [{name: LeastRequestedPriority, weight: 1}, {name: MostRequestedPriority, weight: 2}]}`, `"type":"MostAllocated"`, "LeastRequestedPriority is left out"},
		{`{priorities: [{name: SelectorSpreadPriority, weight: 1}, {name: EvenPodsSpreadPriority, weight: 2}]}`, `{"name":"PodTopologySpread","weight":2}`, "higher of their weights"},
		{`{priorities: [{name: Z, weight: 1, argument: {serviceAntiAffinity: {label: zone}}}]}`, `"score":{"disabled"`, "defaultConstraints, with the topologyKey zone"},
		{`{predicates: [{name: GeneralPredicates}]}`, `"filter":{"disabled":[{"name":"InterPodAffinity"},{"name":"VolumeZone"}]}`, "stay on"},
		{`{predicates: [{name: R, argument: {labelsPresence: {labels: [a], presence: true}}}]}`, `"filter"`, "operator is Exists for each of: a"},
		{`{predicates: [{name: R, argument: {serviceAffinity: {labels: [region]}}}]}`, `"filter"`, "required podAffinity"},
		{`{priorities: [{name: EvenPodsSpreadPriority, weight: 2}]}`, `{"name":"PodTopologySpread","args":{"defaultingType":"List"}}`, ""},
		{`{extenders: [{urlPrefix: "http://a", filterVerb: f}]}`, `"filterVerb":"f"`, "line 1, extenders[0]: every pod depends"},
		{`{hardPodAffinitySymmetricWeight: 7}`, `"args":{"hardPodAffinityWeight":7}`, ""},
		{`{extenders: [{urlPrefix: "https://a", preemptVerb: p, enableHttps: true, httpTimeout: 2000000000}]}`, `"enableHTTPS":true,"httpTimeout":"2s"`, ""},
		{`{extenders: [{urlPrefix: "https://a", httpTimeout: 30}]}`, `[{"urlPrefix":"https://a"}]`, "is in nanoseconds"},
	} {
		config, notes := Migrate([]byte(test.policy))
		text, err := json.Marshal(config)
		said := strings.Join(notes.Lines(10), "\n")
		if err != nil || notes.Refuses() || !strings.Contains(string(text), test.wantConfig) || !strings.Contains(said, test.wantNote) || test.wantNote == "" && said != "" {
			t.Errorf("%s gives\n%s\n%s", test.policy, text, said)
		}
	}
}

func TestMigrateRefuses(t *testing.T) {
	for policy, want := range map[string]string{
		"kind: KubeSchedulerConfiguration":                                                               "must be Policy",
		"predicates:\n- name: PodFitsResource":                                                           `line 2, predicates[0].name: unknown predicate "PodFitsResource" (did you mean "PodFitsResources"?)`,
		"priorities: [{name: Mine, weight: 1}]":                                                          "unknown priority",
		"priorities: [{name: ImageLocalityPriority}]":                                                    "weight: must be above 0",
		"priorities: [{name: R, weight: 1, argument: {requestedToCapacityRatioArguments: {shape: []}}}]": "line 1, priorities: shape needs",
		"priorites: []":                                          `did you mean "priorities"`,
		"hardPodAffinitySymmetricWeight: 101":                    "from 0 to 100",
		"predicates: [{name: A, argument: {labelsPresnce: {}}}]": `did you mean "labelsPresence"`,
	} {
		if _, findings := Migrate([]byte(policy)); !strings.Contains(strings.Join(findings.Only(finding.Error).Lines(10), "\n"), want) {
			t.Errorf("%s: want %q, got %v", policy, want, findings)
		}
	}
}

func FuzzMigrate(f *testing.F) {
	f.Add(`{"kind":"Policy","predicates":[],"priorities":[{"name":"MostRequestedPriority","weight":1}]}`)
	f.Add("predicates: [{name: HostName}]\nextenders: [{urlPrefix: a, httpTimeout: 1}]\n")
	f.Fuzz(func(t *testing.T, policy string) {
		config, findings := Migrate([]byte(policy))
		if findings.Refuses() {
			return
		}
		for _, filter := range slices.Concat(safetyFilters, []string{"TaintToleration", "NodeUnschedulable", "DynamicResources"}) {
			if !config.Profiles[0].Plugins.Runs(filter, schedconfig.Filter) {
				t.Errorf("%s is switched off", filter)
			}
		}
	})
}
