package migrate

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func oldFile(version, body string) string {
	return "apiVersion: " + group + version + "\nkind: KubeSchedulerConfiguration\n" + body
}

// The integration tests compare whole files with old schedulers. These are what no dump of theirs shows.
func TestOldVersions(t *testing.T) {
	for _, test := range []struct{ version, body, wantConfig, wantNote, wantLost string }{
		{
			version:    "v1alpha1",
			body:       "algorithmSource: {provider: ClusterAutoscalerProvider}",
			wantConfig: `"scoringStrategy":{"type":"MostAllocated"}`,
			wantNote:   "other default weights",
		},
		{
			version:    "v1alpha1",
			body:       "plugins: {postFilter: {enabled: [{name: Mine}]}}\nfailureDomains: a",
			wantConfig: `"preScore":{"enabled":[{"name":"Mine"}]}`,
			wantNote:   "line 4, failureDomains: is unknown",
		},
		{
			version:    "v1alpha1",
			body:       "profiles: [{schedulerName: unread}]",
			wantConfig: `"schedulerName":"default-scheduler"`,
			wantNote:   "profiles: was not part of v1alpha1",
		},
		{
			version:  "v1alpha1",
			body:     "algorithmSource: {policy: {configMap: {namespace: a, name: b}}}",
			wantLost: "names a Policy in the config map a/b",
		},
		{
			version:    "v1alpha2",
			body:       "profiles: [{plugins: {score: {disabled: [{name: DefaultPodTopologySpread}]}}}]",
			wantConfig: `{"name":"PodTopologySpread","args":{"defaultingType":"List"}}`,
		},
		{
			version:    "v1alpha2",
			body:       "profiles: [{plugins: {reserve: {disabled: [{name: '*'}]}}}]",
			wantConfig: `"reserve":{"enabled":[{"name":"VolumeBinding"}]`,
			wantNote:   "needs this step now",
		},
		{
			version:    "v1alpha2",
			body:       "profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {IgnoredResources: [a.b/c]}}]}]",
			wantConfig: `"args":{"ignoredResources":["a.b/c"]}`,
		},
		{
			version: "v1beta1",
			body: "profiles: [{plugins: {filter: {enabled: [{name: NodeLabel}]}}, " +
				"pluginConfig: [{name: NodeLabel, args: {absentLabels: [retiring]}}]}]",
			wantConfig: `"matchExpressions":[{"key":"retiring","operator":"DoesNotExist"}]`,
		},
		{
			version:  "v1beta1",
			body:     "profiles: [{plugins: {filter: {enabled: [{name: ServiceAffinity}]}}}]",
			wantLost: "profiles[0].plugins.filter.enabled[0]: ServiceAffinity has no equivalent",
		},
		{
			version:    "v1beta1",
			body:       "profiles: [{plugins: {score: {enabled: [{name: NodeResourcesMostAllocated, weight: 3}]}}}]",
			wantConfig: `{"name":"NodeResourcesFit","weight":3}`,
			wantLost:   "NodeResourcesLeastAllocated is left out",
		},
		{version: "v1beta1", body: "metricsBindAddress: 127.0.0.1:9999", wantLost: "only HTTPS"},
		{
			version:    "v1beta2",
			body:       "profiles: [{plugins: {filter: {disabled: [{name: '*'}], enabled: [{name: EBSLimits}]}}}]",
			wantConfig: `"filter":{"enabled":[{"name":"NodeVolumeLimits"}]`,
		},
		{
			version: "v1",
			body: "profiles: [{plugins: {score: {disabled: [{name: NodeResourcesLeastAllocated}], " +
				"enabled: [{name: NodeResourcesMostAllocated}]}}}]",
			wantConfig: `"type":"MostAllocated"`,
		},
		{
			version:    "v1beta3",
			body:       "profiles: [{plugins: {score: {disabled: [{name: NodeResourcesLeastAllocated}]}}}]",
			wantConfig: `"profiles":[{"schedulerName":"default-scheduler"}]`,
		},
		{
			version: "v1beta2",
			body: "profiles: [{plugins: {score: {enabled: [{name: SelectorSpread}]}}, " +
				"pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List}}]}]",
			wantConfig: `"defaultingType":"System"`,
		},
		{
			version: "v1beta2",
			body: "profiles: [{plugins: {preFilter: {disabled: [{name: '*'}]}, " +
				"filter: {disabled: [{name: '*'}]}}}]",
			wantConfig: `"preFilter":{"enabled":[{"name":"DynamicResources"},{"name":"VolumeBinding"}]`,
		},
	} {
		result := Convert([]byte(oldFile(test.version, test.body)))
		text, _ := json.Marshal(result.Config)
		if result.Notes.Refuses() || test.wantLost == "" && len(result.Lost) > 0 {
			t.Errorf("%s: %v", test.body, result.Findings())
		}
		rollouttest.Mentions(t, string(text), test.wantConfig)
		rollouttest.Mentions(t, strings.Join(result.Notes.Lines(20), "\n"), test.wantNote)
		rollouttest.Mentions(t, strings.Join(result.Lost.Lines(20), "\n"), test.wantLost)
	}
}

func TestOldVersionsRefused(t *testing.T) {
	for input, want := range map[string]string{
		oldFile("v2", ""):                                             "line 1, apiVersion: must be",
		oldFile("v1beta2", "paralelism: 3"):                           `did you mean "parallelism"`,
		oldFile("v1beta2", "schedulerName: a"):                        "of v1alpha1 alone",
		oldFile("v1beta2", "leaderElection: {leaseDuration: 1s}"):     "longer than renewDeadline",
		oldFile("v1beta3", "profiles: [{plugins: {scores: {}}}]"):     `did you mean "score"`,
		oldFile("v1alpha1", "algorithmSource: {provider: Something}"): "must be DefaultProvider",
	} {
		result := Convert([]byte(input))
		if !result.Notes.Refuses() {
			t.Errorf("%s is converted", input)
		}
		rollouttest.Mentions(t, strings.Join(result.Notes.Lines(20), "\n"), want)
	}
}

func TestCommentsStayComments(t *testing.T) {
	const policy = `{apiVersion: v1, priorities: [{name: "a\nparallelism: 1\u2028b", weight: 1,
		argument: {labelPreference: {label: "\rc: d"}}}]}`
	comments := Convert([]byte(policy)).Comments()
	if strings.Count(comments, "\n") != 1 || strings.ContainsAny(comments, "\r\u2028") {
		t.Errorf("the comments are %q", comments)
	}
}

func TestALoadersStrategyStaysWithItsWeight(t *testing.T) {
	loader := oldFile("v1alpha1", "algorithmSource: {policy: {file: {path: /p}}}\n"+
		"plugins: {score: {enabled: [{name: NodeResourcesMostAllocated, weight: 3}]}}")
	const policy = `{apiVersion: v1, kind: Policy, priorities: [{name: LeastRequestedPriority, weight: 9}]}`

	text, _ := json.Marshal(join(convertLoader([]byte(loader)), Convert([]byte(policy))).Config)
	rollouttest.Mentions(t, string(text), `{"name":"NodeResourcesFit","weight":3}`, `"type":"MostAllocated"`)
}
