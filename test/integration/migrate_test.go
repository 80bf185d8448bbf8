package integration

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func samplePolicies(t *testing.T) []string {
	t.Helper()
	policies, err := filepath.Glob(testbed.Root("test/testdata/policies/*"))
	if err != nil || len(policies) == 0 {
		t.Fatalf("there are no sample Policies: %v", err)
	}
	return policies
}

func TestMigrateNamesWhatIsLost(t *testing.T) {
	lost := map[string][]string{
		"regions-and-zones.yaml": {"regions-and-zones.yaml, line 14", "serviceAffinity", "labelPreference"},
		"every-name.yaml":        {"MostRequestedPriority is left out", "alwaysCheckAllPredicates"},
		"packing.json":           {"NodePreferAvoidPodsPriority"},
	}
	for _, policy := range samplePolicies(t) {
		want := lost[filepath.Base(policy)]
		migrated := sh(t, "oc scheduler migrate -f $1", policy).Expect(0)
		testbed.Mentions(t, migrated.Stdout, want...)
		sh(t, "oc scheduler check -f - --scheduler-binary $1 <<< $2", string(currentScheduler(t)), migrated.Stdout).
			Expect(0)

		strict := sh(t, "oc scheduler migrate --strict -f $1", policy).Expect(min(1, len(want)))
		if strict.Stdout != migrated.Stdout || strings.Contains(strict.Stderr, "[lost]") != (want != nil) {
			t.Errorf("with --strict, %s gives\n%s%s", policy, strict.Stderr, strict.Stdout)
		}
	}

	refused := sh(t, `echo '{"apiVersion": "v1", "predicates": [{"name": "Mine"}]}' | oc scheduler migrate -f -`).
		Expect(1, "unknown predicate")
	if refused.Stdout != "" {
		t.Errorf("it still prints:\n%s", refused.Stdout)
	}
}

func TestMigrateOffersAChoice(t *testing.T) {
	both := "(cat $1; echo ---; cat $2) | oc scheduler migrate -f - "
	first := testbed.File(t, "a", oldHeader("v1beta2"))
	second := testbed.File(t, "b", oldHeader("v1beta3")+"parallelism: 5")
	sh(t, both, first, second).Expect(1, "--select", "2: KubeSchedulerConfiguration v1beta3 (<stdin>:4)")
	sh(t, both+"--select v1beta3", first, second).Expect(0, "parallelism: 5")
}

func oldHeader(version string) string { return strings.Replace(header, "/v1", "/"+version, 1) }

// meaning is what a profile does, in words that every version has.
type meaning struct {
	Name         string
	Scores       map[string]int32
	Filters      []string
	Preempts     bool
	Strategy     schedulerv1.ScoringStrategy
	Ignored      []string
	Spread       schedulerv1.PodTopologySpreadArgs
	HardAffinity *int32
	BindTimeout  *int64
	Candidates   *int32
}

type resourceScorerArgs struct {
	Shape     []schedulerv1.UtilizationShapePoint
	Resources []schedulerv1.ResourceSpec
}

// meaningOf takes a profile of a dump that has at most one plugin that scores resources.
func meaningOf(profile settingsv1.Profile) meaning {
	fitArgs := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, "NodeResourcesFit")
	m := meaning{
		Name:     profile.SchedulerName,
		Scores:   weightsAt(profile, settingsv1.Score),
		Preempts: weightsAt(profile, "postFilter")["DefaultPreemption"] > 0,
		Ignored:  fitArgs.IgnoredResources,
		Spread:   schedconfig.ArgsOf[schedulerv1.PodTopologySpreadArgs](profile, "PodTopologySpread"),
		HardAffinity: schedconfig.ArgsOf[schedulerv1.InterPodAffinityArgs](profile, "InterPodAffinity").
			HardPodAffinityWeight,
		BindTimeout: schedconfig.ArgsOf[schedulerv1.VolumeBindingArgs](profile, "VolumeBinding").BindTimeoutSeconds,
	}
	if m.Preempts {
		args := schedconfig.ArgsOf[schedulerv1.DefaultPreemptionArgs](profile, "DefaultPreemption")
		m.Candidates = args.MinCandidateNodesAbsolute
	}
	m.Spread.TypeMeta = metav1.TypeMeta{}
	if m.Scores["NodeResourcesFit"] > 0 {
		m.Strategy = *fitArgs.ScoringStrategy
	}

	for plugin, kind := range map[string]schedulerv1.ScoringStrategyType{
		"NodeResourcesLeastAllocated": schedulerv1.LeastAllocated,
		"NodeResourcesMostAllocated":  schedulerv1.MostAllocated,
		"RequestedToCapacityRatio":    schedulerv1.RequestedToCapacityRatio,
	} {
		if m.Scores[plugin] == 0 {
			continue
		}
		args := schedconfig.ArgsOf[resourceScorerArgs](profile, plugin)
		m.Scores["NodeResourcesFit"] = m.Scores[plugin]
		m.Strategy = schedulerv1.ScoringStrategy{Type: kind, Resources: args.Resources}
		if args.Shape != nil {
			m.Strategy.RequestedToCapacityRatio = &schedulerv1.RequestedToCapacityRatioParam{Shape: args.Shape}
		}
	}

	// VolumeBinding scores only behind a feature gate, and DynamicResources is newer than every old version.
	isUnshared := func(plugin string, _ int32) bool { return schedconfig.Removed[plugin].Minor > 0 }
	filters := weightsAt(profile, settingsv1.Filter)
	maps.DeleteFunc(filters, isUnshared)
	maps.DeleteFunc(m.Scores, isUnshared)
	delete(filters, "DynamicResources")
	delete(m.Scores, "VolumeBinding")
	m.Filters = slices.Sorted(maps.Keys(filters))
	return m
}

const (
	sharedSettings = `percentageOfNodesToScore: 40
podMaxBackoffSeconds: 30
clientConnection: {qps: 70, burst: 90}
leaderElection: {leaseDuration: 40s, resourceLock: leases}
`
	twoProfiles = `profiles:
- schedulerName: default-scheduler
  plugins:
    filter: {disabled: [{name: NodePorts}]}
    postFilter: {disabled: [{name: '*'}]}
    score: {disabled: [{name: ImageLocality}, {name: NodeAffinity}], enabled: [{name: NodeAffinity, weight: 9}]}
  pluginConfig:
  - {name: InterPodAffinity, args: {hardPodAffinityWeight: 7}}
  - {name: NodeResourcesFit, args: {ignoredResources: [example.com/seat]}}
- schedulerName: few
  plugins:
    score: {disabled: [{name: '*'}], enabled: [{name: TaintToleration}, {name: PodTopologySpread, weight: 4}]}
  pluginConfig:
  - {name: VolumeBinding, args: {bindTimeoutSeconds: 33}}
  - {name: DefaultPreemption, args: {minCandidateNodesAbsolute: 5}}
  - name: PodTopologySpread
    args: {defaultingType: List, defaultConstraints: [{maxSkew: 2, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]}
extenders: [{urlPrefix: "http://127.0.0.1:1", prioritizeVerb: rank, weight: 2, httpTimeout: 7s}]
`
	ratioPlugin = `profiles:
- plugins:
    score: {disabled: [{name: NodeResourcesLeastAllocated}], enabled: [{name: RequestedToCapacityRatio, weight: 6}]}
  pluginConfig:
  - name: RequestedToCapacityRatio
    args: {shape: [{utilization: 0, score: 1}, {utilization: 90, score: 9}], resources: [{name: cpu, weight: 3}]}
`
	leastWithResources = `profiles:
- pluginConfig:
  - {name: NodeResourcesLeastAllocated, args: {resources: [{name: memory, weight: 4}]}}
  - {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}
`
	packing = `profiles:
- pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
`
	multiPoint = `profiles:
- plugins:
    multiPoint: {disabled: [{name: ImageLocality}], enabled: [{name: NodeAffinity}, {name: TaintToleration, weight: 8}]}
`
)

func TestMigrateKeepsWhatOldSchedulersMeant(t *testing.T) {
	for _, test := range []struct {
		version, scheduler string
		flags, bodies      []string
	}{
		{"v1beta1", "1.22.4", []string{noInsecurePort}, []string{ratioPlugin, leastWithResources}},
		{"v1beta2", "1.22.4", []string{noInsecurePort}, []string{packing}},
		{"v1beta3", "1.25.3", nil, []string{packing, multiPoint}},
	} {
		for _, body := range append(test.bodies, "", sharedSettings+twoProfiles) {
			input := oldHeader(test.version) + body
			then := oldScheduler(t, test.scheduler).mustLoad(t, input, test.flags...)
			now := migrated(t, input)
			expectSameSettings(t, input, then, now)
			for i := range then.Profiles {
				expectSame(t, input, meaningOf(then.Profiles[i]), meaningOf(now.Profiles[i]))
			}

			// People also keep such dumps as their files. Some of them leave out what was disabled.
			dumped := then.Configuration
			dumped.Extenders = nil
			again := migrated(t, string(testbed.Must(yamldoc.Marshal(dumped))(t)))
			if body == "" {
				expectSame(t, "the dump of "+input, meaningOf(now.Profiles[0]), meaningOf(again.Profiles[0]))
			}
		}
	}
}

// Kubernetes 1.18 writes both of its versions as v1alpha2, and leaves the default plugins out.
func TestMigrateKeepsWhatAlphaSchedulersMeant(t *testing.T) {
	const (
		common  = sharedSettings + "disablePreemption: true\nbindTimeoutSeconds: 44\n"
		plugins = "plugins: {score: {disabled: [{name: '*'}], enabled: [{name: ImageLocality, weight: 3}]}}\n"
	)
	for _, input := range []string{
		oldHeader("v1alpha1") + common + plugins + "schedulerName: mine\nhardPodAffinitySymmetricWeight: 9\nunknown: 1",
		oldHeader("v1alpha2") + common + "profiles:\n- " + plugins +
			"  pluginConfig: [{name: InterPodAffinity, args: {hardPodAffinityWeight: 4}}]\n" +
			"extenders: [{URLPREFIX: 'http://127.0.0.1:1', filterVerb: f, httpTimeout: 3000000000, unknown: 1}]",
	} {
		then := oldScheduler(t, "1.18.2").mustLoad(t, input, noInsecurePort)
		now := migrated(t, input)
		expectSameSettings(t, input, then, now)

		want := meaningOf(then.Profiles[0])
		got := meaningOf(now.Profiles[0])
		expectSame(t, input, want.Name, got.Name)
		expectSame(t, input, want.Scores, got.Scores)
		expectSame(t, input, want.HardAffinity, got.HardAffinity)
		expectSame(t, input, then.BindTimeoutSeconds, *got.BindTimeout)
		expectSame(t, input, then.DisablePreemption, !got.Preempts)
	}
}

// migrated returns what today's scheduler makes of a file's conversion.
func migrated(t *testing.T, input string) dump {
	t.Helper()
	return currentScheduler(t).mustLoad(t, sh(t, "oc scheduler migrate -f - <<< $1", input).Expect(0).Stdout)
}

func expectSameSettings(t *testing.T, input string, then, now dump) {
	t.Helper()
	shared := func(d dump) settingsv1.Configuration {
		config := settingsv1.Configuration{
			PercentageOfNodesToScore: d.PercentageOfNodesToScore, PodMaxBackoffSeconds: d.PodMaxBackoffSeconds,
			ClientConnection: d.ClientConnection, LeaderElection: d.LeaderElection,
		}
		for _, e := range d.Extenders {
			if json.Unmarshal(e.HTTPTimeout, &e.Extender.HTTPTimeout.Duration) != nil {
				_ = json.Unmarshal(e.HTTPTimeout, &e.Extender.HTTPTimeout) // A failure shows as a difference.
			}
			config.Extenders = append(config.Extenders, e.Extender)
		}
		return config
	}
	expectSame(t, input, shared(then), shared(now))
	expectSame(t, input, then.ProfileNames(), now.ProfileNames())
}

func expectSame[T any](t *testing.T, input string, then, now T) {
	t.Helper()
	if diff := cmp.Diff(then, now); diff != "" {
		t.Errorf("%s\nmeant (-) and now means (+):\n%s", input, diff)
	}
}
