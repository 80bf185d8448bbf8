package integration

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/migrate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

var policies = flag.Uint64("policies", 150, "How many random Policies to compare with Kubernetes 1.22")

// policyMaker writes Policies of which about half have a fault.
type policyMaker struct{ *rand.Rand }

// pick takes one of the usual choices, or now and then one of the odd ones. Both are separated by bars.
func (m policyMaker) pick(usual, odd string) string {
	if odd != "" && m.IntN(16) == 0 {
		usual = odd
	}
	choices := strings.Split(usual, "|")
	return choices[m.IntN(len(choices))]
}

func (m policyMaker) list(longest int, item func() string) string {
	var items []string
	for range m.IntN(longest + 1) {
		items = append(items, item())
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (m policyMaker) label() string { return m.pick("a|b|c|d|example.com/e", "'not a label'|''") }

func (m policyMaker) predicate() string {
	if m.IntN(4) > 0 {
		return "{name: " + m.pick("GeneralPredicates|PodFitsResources|HostName|PodFitsPorts|PodFitsHostPorts|"+
			"MatchNodeSelector|MatchInterPodAffinity|EvenPodsSpread|NoDiskConflict|NoVolumeZoneConflict|"+
			"CheckVolumeBinding|MaxCSIVolumeCountPred|MaxEBSVolumeCount|MaxGCEPDVolumeCount|MaxAzureDiskVolumeCount|"+
			"MaxCinderVolumeCount|CheckNodeUnschedulable|PodToleratesNodeTaints",
			"CheckNodeLabelPresence|CheckServiceAffinity|CheckNodeCondition|PodFitsHost|hostname|HostName, order: 1",
		) + "}"
	}
	labels := fmt.Sprintf("labelsPresence: {labels: %s, presence: %s}", m.list(2, m.label), m.pick("true|false", ""))
	const service = "serviceAffinity: {labels: [region]}"
	return fmt.Sprintf("{name: %s, argument: {%s}}",
		m.pick("Mine|Other", "HostName|CheckNodeLabelPresence|CheckNodeCondition|''"),
		m.pick(labels+"|"+labels+"|"+service, "|"+labels+", "+service))
}

func (m policyMaker) priority() string {
	weight := m.pick("1|1|2|7|10000", "0|-1|4294967301|922337203685477580|'1'")
	if m.IntN(4) > 0 {
		return fmt.Sprintf("{weight: %s, name: %s}", weight, m.pick("BalancedResourceAllocation|EqualPriority|"+
			"EvenPodsSpreadPriority|ImageLocalityPriority|InterPodAffinityPriority|LeastRequestedPriority|"+
			"MostRequestedPriority|NodeAffinityPriority|NodePreferAvoidPodsPriority|SelectorSpreadPriority|"+
			"ServiceSpreadingPriority|TaintTolerationPriority",
			"NodeLabel|ServiceAffinity|RequestedToCapacityRatio|RequestedToCapacityRatioPriority|Mine"))
	}

	resource := func() string {
		return fmt.Sprintf("{name: %s, weight: %s}", m.pick("cpu|memory|a.b/c", "''"), m.pick("1|40|400|333", "0|-1"))
	}
	ratio := fmt.Sprintf("requestedToCapacityRatioArguments: {resources: %s, shape: [%s]}", m.list(2, resource),
		m.pick("{utilization: 0, score: 0}, {utilization: 100, score: 10}|{utilization: 50, score: 3}",
			"|{utilization: 101}|{score: 11}|{utilization: 9}, {utilization: 9}"))
	label := fmt.Sprintf("labelPreference: {label: %s, presence: %s}", m.label(), m.pick("true|false", ""))
	return fmt.Sprintf("{name: %s, weight: %s, argument: {%s}}",
		m.pick("Mine|Other|NodeAffinityPriority", "EqualPriority|NodeLabel|RequestedToCapacityRatio"), weight,
		m.pick(ratio+"|"+label+"|serviceAntiAffinity: {label: zone}", "|"+ratio+", "+label))
}

func (m policyMaker) extender() string {
	return "{" + strings.Join([]string{
		m.pick("urlPrefix: 'http://127.0.0.1:1'|URLPrefix: 'https://127.0.0.1:1'", "urlPrefix: nowhere|a: b"),
		m.pick("filterVerb: f|bindVerb: b|prioritizeVerb: p, weight: 2", "prioritizeVerb: p|weight: -1"),
		m.pick("httpTimeout: 3000000000|enableHttps: true|ignoreable: true|apiVersion: v1",
			"httpTimeout: 30s|httpTimeout: -1|ignorable: 'no'"),
		m.pick("nodeCacheCapable: true|tlsConfig: {insecure: true}|managedResources: [{name: a.b/c}]",
			"managedResources: [{name: cpu}]|tlsConfig: {caData: YQ==}|tlsConfig: {certData: YQ==, keyData: YQ==}"),
	}, ", ") + "}"
}

func (m policyMaker) policy() string {
	return strings.Join([]string{
		m.pick("kind: Policy|kind: Policy|#", "kind: policy"),
		m.pick("apiVersion: v1|apiVersion: kubescheduler.config.k8s.io/v1", "#|apiVersion: v2"),
		m.pick("predicates: |predicates: |# ", "Predicates: ") + m.list(4, m.predicate),
		m.pick("priorities: |priorities: |priorities: |# ", "") + m.list(4, m.priority),
		"extenders: " + m.list(2, m.extender),
		m.pick("#|hardPodAffinitySymmetricWeight: 30|alwaysCheckAllPredicates: true",
			"hardPodAffinitySymmetricWeight: 101|metadata: {name: a}"),
	}, "\n")
}

func TestPoliciesConvertIfKubernetes122LoadsThem(t *testing.T) {
	old := oldScheduler(t, "1.22.4")
	current := currentScheduler(t)
	var converted, compared uint64
	for seed := range *policies {
		policy := policyMaker{rand.New(rand.NewPCG(seed, 0))}.policy()
		then, refusal := old.load(t, oldHeader("v1beta1"), noInsecurePort,
			"--policy-config-file="+testbed.File(t, "policy.yaml", policy))
		result := migrate.Convert([]byte(policy))
		if result.Notes.Refuses() != (refusal != nil) {
			t.Errorf("seed %d:\n%s\nmigrate: %v\n1.22: %.600v", seed, policy, result.Notes, refusal)
		}
		if result.Notes.Refuses() || refusal != nil {
			continue
		}

		converted++
		now := current.mustLoad(t, result.Comments()+string(testbed.Must(yamldoc.Marshal(result.Config))(t)))
		if len(result.Lost) == 0 && strings.Contains(policy, "priorities:") {
			compared++
			expectSameScoring(t, policy, meaningOf(then.Profiles[0]), meaningOf(now.Profiles[0]))
		}
	}

	t.Logf("%d of %d were converted, and the scores of %d compared", converted, *policies, compared)
	if compared == 0 || converted == *policies {
		t.Error("the Policies do not try both sides")
	}
}

func expectSameScoring(t *testing.T, policy string, then, now meaning) {
	t.Helper()
	expectSame(t, policy, then.Scores, now.Scores)
	expectSame(t, policy, then.Strategy.Type, now.Strategy.Type)
	expectSame(t, policy, then.Strategy.RequestedToCapacityRatio, now.Strategy.RequestedToCapacityRatio)
	if then.Scores["PodTopologySpread"] > 0 {
		expectSame(t, policy, then.Spread.DefaultingType, now.Spread.DefaultingType)
	}
}
