package integration

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// The functions here write a cluster as a file, for a real scheduler to judge without an API server.

func nodeObject(name, zone string, cpus int, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, spec: {%s},
  metadata: {name: %s, labels: {kubernetes.io/hostname: %[2]s, topology.kubernetes.io/zone: %s}},
  status: {allocatable: {cpu: %d, memory: 64Gi, pods: 110, example.com/card: 4}}}`, spec, name, zone, cpus)
}

// replicas has a pod of a ReplicaSet for each node that is named, and a pending one for each "-".
func replicas(name, requests, spec, nodes string) string {
	var pods []string
	for i, node := range strings.Fields(nodes) {
		pods = append(pods, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-%d, labels: {app: %[1]s},
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %[1]s, controller: true}]},
  spec: {nodeName: %[3]q, containers: [{name: a, resources: {requests: {%s}}}], %s}}`,
			name, i, strings.Trim(node, "-"), requests, spec))
	}
	return documents(pods...)
}

func documents(objects ...string) string { return strings.Join(objects, "\n---\n") }

func profile(fields string) string { return header + "profiles: [{" + fields + "}]\n" }

func without(plugin string) string {
	return "plugins: {multiPoint: {disabled: [{name: " + plugin + "}]}}"
}

func barring(nodes string) string {
	return `{name: NodeAffinity, args: {addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
  nodeSelectorTerms: [{matchExpressions: [
    {key: kubernetes.io/hostname, operator: NotIn, values: [` + nodes + `]}]}]}}}}`
}

func hardSpread(key string, skew int) string {
	return fmt.Sprintf(`{name: PodTopologySpread, args: {defaultingType: List,
  defaultConstraints: [{maxSkew: %d, topologyKey: %s, whenUnsatisfiable: DoNotSchedule}]}}`, skew, key)
}

func configuring(plugins ...string) string {
	return "pluginConfig: [" + strings.Join(plugins, ", ") + "]"
}

func awayFrom(app string) string {
	return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: " + app + "}}}]}}"
}

// disk is a volume with its claim, both named data.
func disk(labels, accessMode string) string {
	return documents(
		`{apiVersion: v1, kind: PersistentVolume, metadata: {name: data, labels: {`+labels+`}}, status: {phase: Bound},
  spec: {csi: {driver: disks.example.com, volumeHandle: a}, claimRef: {namespace: default, name: data}}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: data, accessModes: [`+accessMode+`]},
  metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}, status: {phase: Bound}}`)
}

func cronJob(requests, spec string) string {
	return `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: {template: {
  spec: {containers: [{name: a, resources: {requests: {` + requests + `}}}], ` + spec + `}}}}}}`
}

const (
	attachLimit = `{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a},
  spec: {drivers: [{name: disks.example.com, nodeID: a, allocatable: {count: 8}}]}}`
	spreadsItself = `topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname,
  labelSelector: {matchLabels: {app: web}}, whenUnsatisfiable: %s}]`
	ofCards = `extenders: [{urlPrefix: "http://127.0.0.1:1", %s,
  managedResources: [{name: example.com/card, ignoredByScheduler: true}]}]`
	ofCountedCards = `extenders: [{urlPrefix: "http://127.0.0.1:1", %s, managedResources: [{name: example.com/card}]}]`
	claimsDevice   = "resourceClaims: [{name: a, resourceClaimTemplateName: a}]"
	packed         = "{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}"
	zoneKey        = "topology.kubernetes.io/zone"
)

// verdictCase is about the nodes a and b in the zone east with 4 CPUs each, and c in the zone west with 2.
type verdictCase struct {
	objects            []string
	running, candidate string
	// harm is a part of its description, or "" if there must be none.
	harm string
}

func one(name, spec string) string { return replicas(name, "cpu: 100m", spec, "a") }

var roomCases = map[string]verdictCase{
	"room for the first replicas only": {
		objects:   []string{replicas("web", "cpu: 1", "", "a a a b b b")},
		candidate: profile(configuring(barring("b, c"))), harm: "ReplicaSet default/web",
	},
	"room for all replicas": {
		objects:   []string{replicas("web", "cpu: 1", "", "a a a b b b")},
		candidate: profile(configuring(barring("b"))),
	},
	"room for either workload, but not for both": {
		objects:   []string{replicas("web", "cpu: 1", "", "b b b"), replicas("api", "cpu: 1", "", "c c")},
		candidate: profile(configuring(barring("b, c"))), harm: "Insufficient cpu",
	},
	"room only if the choosier workload goes first": {
		objects: []string{
			replicas("large", "cpu: 2", "", "b"),
			replicas("small", "cpu: 1500m", "nodeSelector: {"+zoneKey+": east}", "b"),
			replicas("other", "cpu: 1", "nodeSelector: {"+zoneKey+": east}", "a"),
		},
		candidate: profile(configuring(barring("b"))),
	},
	"room only by preemption": {
		objects: []string{
			replicas("urgent", "cpu: 4", "priority: 1000", "b"), replicas("filler", "cpu: 1", "", "a a a a"),
		},
		candidate: profile(configuring(barring("b"))), harm: "default/urgent",
	},
	"a hard spread over a small zone": {
		objects:   []string{replicas("web", "cpu: 1", "", "a a a b b b")},
		candidate: profile(configuring(hardSpread(zoneKey, 1))), harm: "topology spread",
	},
	"a hard spread that the small zone can meet": {
		objects:   []string{replicas("web", "cpu: 1", "", "a a a b b")},
		candidate: profile(configuring(hardSpread(zoneKey, 1))),
	},
	"a pod that fits under neither": {
		objects:   []string{one("web", ""), replicas("giant", "cpu: 64", "", "- -")},
		candidate: profile(configuring(barring("c"))),
	},
	"a CronJob that is kept off its only zone": {
		objects:   []string{one("web", ""), cronJob("cpu: 1", "nodeSelector: {"+zoneKey+": west}")},
		candidate: profile(configuring(barring("c"))), harm: "CronJob default/nightly",
	},
	"the same while another scheduler's pod fills that zone": {
		objects: []string{
			replicas("other", "cpu: 2", "schedulerName: other", "c"),
			cronJob("cpu: 1", "nodeSelector: {"+zoneKey+": west}"),
		},
		candidate: profile(configuring(barring("c"))), harm: "CronJob default/nightly",
	},
	"a CronJob that is kept off the only nodes that are large enough, while those are full": {
		objects:   []string{replicas("other", "cpu: 4", "schedulerName: other", "a b"), cronJob("cpu: 3", "")},
		candidate: profile(configuring(barring("a, b"))), harm: "CronJob default/nightly",
	},
	"a CronJob that keeps one such node": {
		objects:   []string{replicas("other", "cpu: 4", "schedulerName: other", "a b"), cronJob("cpu: 3", "")},
		candidate: profile(configuring(barring("a"))),
	},
	"a pending pod that would fit only on a node which the candidate empties": {
		objects: []string{
			nodeObject("tainted", "east", 8, "taints: [{key: a, effect: NoSchedule}]"),
			one("web", ""), replicas("full", "cpu: 4", "", "b"), replicas("waiting", "cpu: 4", "", "-"),
		},
		candidate: profile(configuring(barring("a"))),
	},
	"a removed profile in a full cluster": {
		objects: []string{replicas("web", "cpu: 2", "", "a a b b c"), cronJob("cpu: 1", "schedulerName: second")},
		running: header + "profiles: [{schedulerName: default-scheduler}, {schedulerName: second}]",
		harm:    "CronJob default/nightly it says: no profile is named second",
	},
	"a plugin that fails while it scores a CronJob": {
		objects:   []string{cronJob("", "")},
		candidate: profile("plugins: {preScore: {disabled: [{name: TaintToleration}]}}"),
		harm:      "CronJob default/nightly",
	},
	"a profile that may newly take the room that another's pod could have had": {
		objects: []string{
			nodeObject("cordoned", "east", 8, "unschedulable: true"),
			replicas("other", "cpu: 2", "schedulerName: other", "b b c"),
			replicas("big", "cpu: 4", "schedulerName: second", "cordoned"), replicas("small", "cpu: 3", "", "cordoned"),
		},
		running: header + "profiles: [{schedulerName: default-scheduler}, {schedulerName: second, " +
			configuring(barring("a")) + "}]",
		candidate: header + "profiles: [{schedulerName: default-scheduler, " + without("ImageLocality") +
			"}, {schedulerName: second}]",
	},
	"a plugin that fails while it scores": {
		objects:   []string{one("web", "")},
		candidate: profile("plugins: {preScore: {disabled: [{name: TaintToleration}]}}"), harm: "TaintToleration",
	},
}

var filterCases = map[string]verdictCase{
	"anti-affinity": {
		objects: []string{one("web", awayFrom("web"))}, candidate: profile(without("InterPodAffinity")),
		harm: "InterPodAffinity, on which pods of ReplicaSet default/web depend",
	},
	"another scheduler's pod has the anti-affinity": {
		objects:   []string{one("web", ""), replicas("db", "", "schedulerName: other, "+awayFrom("web"), "b")},
		candidate: profile(without("InterPodAffinity")), harm: "default/web",
	},
	"anti-affinity in a profile that keeps the filter": {
		objects: []string{one("web", awayFrom("web"))},
		candidate: header + "profiles: [{schedulerName: default-scheduler}, " +
			"{schedulerName: lax, " + without("InterPodAffinity") + "}]",
	},
	"a hard spread": {
		objects:   []string{one("web", fmt.Sprintf(spreadsItself, "DoNotSchedule"))},
		candidate: profile("plugins: {filter: {disabled: [{name: PodTopologySpread}]}}"), harm: "hard spread",
	},
	"a hard spread that the profile gives": {
		objects: []string{one("web", "")}, running: profile(configuring(hardSpread(zoneKey, 1))),
		candidate: profile(without("PodTopologySpread") + ", " + configuring(hardSpread(zoneKey, 1))),
		harm:      "hard spread",
	},
	"a device that is left to an extender which only scores": {
		objects:   []string{replicas("render", "example.com/card: 1", "", "a")},
		candidate: header + fmt.Sprintf(ofCards, "prioritizeVerb: p, weight: 1"), harm: "no example.com/card left",
	},
	"a device that is left to an extender which filters": {
		objects:   []string{replicas("render", "example.com/card: 1", "", "a")},
		candidate: header + fmt.Sprintf(ofCards, "filterVerb: f"),
	},
	"a soft spread": {
		objects:   []string{one("web", fmt.Sprintf(spreadsItself, "ScheduleAnyway"))},
		candidate: profile(without("PodTopologySpread")),
	},
	"a zoned volume": {
		objects:   []string{one("db", withClaim), disk(zoneKey+": east", "ReadWriteOnce")},
		candidate: profile(without("VolumeZone")), harm: "VolumeZone",
	},
	"an attach limit": {
		objects:   []string{one("db", withClaim), disk("", "ReadWriteOnce"), attachLimit},
		candidate: profile(without("NodeVolumeLimits")), harm: "NodeVolumeLimits",
	},
	"ReadWriteOncePod": {
		objects:   []string{one("db", withClaim), disk("", "ReadWriteOncePod")},
		candidate: profile(without("VolumeRestrictions")), harm: "ReadWriteOncePod",
	},
	"a volume with none of those": {
		objects:   []string{one("db", withClaim), disk("", "ReadWriteOnce")},
		candidate: profile(without("VolumeZone}, {name: NodeVolumeLimits}, {name: VolumeRestrictions")),
	},
	"a CronJob's device claim": {
		objects:   []string{cronJob("", claimsDevice)},
		candidate: profile("plugins: {preBind: {disabled: [{name: DynamicResources}]}}"),
		harm:      "CronJob default/nightly",
	},
	"the feature gate for devices": {
		objects:   []string{cronJob("", claimsDevice)},
		candidate: testbed.Settings("{arguments: {feature-gates: DynamicResourceAllocation=false}}"), harm: "devices",
	},
	"a device that nothing counts": {
		objects:   []string{replicas("render", "example.com/card: 1", "", "a")},
		candidate: profile(configuring("{name: NodeResourcesFit, args: {ignoredResourceGroups: [example.com]}}")),
		harm:      "no example.com/card left",
	},
	"a filter that was off already": {
		objects: []string{one("web", awayFrom("web"))}, running: profile(without("InterPodAffinity")),
		candidate: profile(without("InterPodAffinity")) + "percentageOfNodesToScore: 100",
	},
	"an added affinity that is taken away": {
		objects: []string{one("web", "")}, running: profile(configuring(barring("b"))),
	},
}

func smallCluster(t *testing.T, objects ...string) string {
	nodes := documents(nodeObject("a", "east", 4, ""), nodeObject("b", "east", 4, ""), nodeObject("c", "west", 2, ""))
	return testbed.File(t, "cluster.yaml", documents(append(objects, nodes)...))
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for group, cases := range map[string]map[string]verdictCase{"room": roomCases, "filters": filterCases} {
		for name, c := range cases {
			t.Run(group+"/"+name, func(t *testing.T) {
				exit := 0
				if c.harm != "" {
					exit = 1
				}
				report := previewJSON(t, tools.KubernetesVersion, exit, "--snapshot $2 --baseline $3 -f $4",
					smallCluster(t, c.objects...),
					testbed.File(t, "running.yaml", cmp.Or(c.running, header)),
					testbed.File(t, "candidate.yaml", cmp.Or(c.candidate, header)))
				testbed.Mentions(t, report.Runs[1].Harm.String(), c.harm)
			})
		}
	}
}

func TestAVerdictIsGreenOnlyWithNothingAgainstIt(t *testing.T) {
	t.Parallel()
	onlyPacking := profile("plugins: {score: {disabled: [{name: '*'}], enabled: [{name: NodeResourcesFit}]}}, " +
		configuring(packed))
	for caution, c := range map[string]verdictCase{
		"every replica of ReplicaSet default/web would be concentrated on one node": {
			objects:   []string{replicas("web", "cpu: 500m", "", "a c")},
			candidate: onlyPacking,
		},
		"every replica of ReplicaSet default/web would be concentrated in one zone": {
			objects:   []string{replicas("web", "cpu: 100m", "", "a b c")},
			candidate: profile(configuring(barring("c"))),
		},
		// Packed, the first workload takes c. Spread out, it takes half of a, and b is full.
		"pods of ReplicaSet default/second would be left unplaced": {
			objects: []string{
				replicas("other", "cpu: 4", "schedulerName: other", "b"),
				replicas("first", "cpu: 2", "", "c"), replicas("second", "cpu: 4", "", "a"),
			},
			running: onlyPacking,
		},
		"an extender no longer filters every pod": {
			objects: []string{one("web", "")},
			running: header + "extenders: [{urlPrefix: 'http://127.0.0.1:1', filterVerb: filter}]",
		},
		"no extender filters for example.com/card any longer": {
			objects:   []string{replicas("render", "example.com/card: 1", "", "a")},
			running:   header + fmt.Sprintf(ofCountedCards, "filterVerb: f"),
			candidate: header + fmt.Sprintf(ofCountedCards, "prioritizeVerb: p, weight: 1"),
		},
		"does not preempt, so in a full cluster ReplicaSet default/urgent would wait": {
			objects:   []string{one("filler", ""), one("urgent", "priority: 1000"), one("dns", "priority: 2000000000")},
			candidate: profile(without("DefaultPreemption")),
		},
	} {
		page := filepath.Join(t.TempDir(), "page.html")
		files := []string{
			smallCluster(t, c.objects...),
			testbed.File(t, "running.yaml", cmp.Or(c.running, header)),
			testbed.File(t, "candidate.yaml", cmp.Or(c.candidate, header)),
			page,
		}
		const flags = "--snapshot $2 --baseline $3 -f $4 --html $5"
		shown := previewOffline(t, tools.KubernetesVersion, flags, files...).Expect(0, caution).Stdout
		html := string(testbed.Must(os.ReadFile(page))(t))
		testbed.Mentions(t, html, caution)
		if strings.Contains(shown+html, "harms no workload") {
			t.Errorf("it is called harmless:\n%s", shown)
		}
		previewOffline(t, tools.KubernetesVersion, flags+" --strict", files...).Expect(1, caution)
	}

	samePriorities := smallCluster(t, one("web", ""), one("dns", "priority: 2000000000"))
	previewOffline(t, tools.KubernetesVersion, "--strict --snapshot $2 -f - <<< $3",
		samePriorities, profile(without("DefaultPreemption"))).Expect(0, "harms no workload.")
}

func TestAVerdictDoesNotVouchForAnExtender(t *testing.T) {
	t.Parallel()
	const withExtender = header + "extenders: [{urlPrefix: 'http://127.0.0.1:1', filterVerb: filter}]"
	cluster := smallCluster(t, one("web", ""))
	previewOffline(t, tools.KubernetesVersion, "--snapshot $2 -f - <<< $3", cluster, withExtender).
		Expect(0, "harms no workload, provided that its extenders answer")
}

func TestPreviewReadsEverySnapshot(t *testing.T) {
	t.Parallel()
	nodes := smallCluster(t)
	pods := testbed.File(t, "pods.yaml", one("web", ""))
	previewOffline(t, tools.KubernetesVersion, "--preset NoScoring --snapshot $2 --snapshot $3", pods, nodes).
		Expect(0, "Placed 1 of 1 pods afresh on 3 nodes")
	previewOffline(t, tools.KubernetesVersion, "--preset NoScoring --snapshot $2", nodes).
		Expect(2, "nothing to judge")
	previewOffline(t, tools.KubernetesVersion, "--preset NoScoring --snapshot $2 --snapshot $2", nodes).
		Expect(2, "the Node a twice")
	previewOffline(t, tools.KubernetesVersion, "--preset NoScoring --snapshot $2 --baseline a --baseline b", nodes).
		Expect(2, `already has "a"`)
}

func TestPlainCheckSeesAMissingSafetyFilter(t *testing.T) {
	t.Parallel()
	for _, filter := range schedconfig.SafetyFilters {
		sh(t, "oc scheduler check --strict -f - <<< $1", profile(without(filter.Name))).Expect(1, filter.Refuses)
	}

	added := profile("plugins: {multiPoint: {enabled: [{name: Racks}]}, permit: {disabled: [{name: Racks}]}}")
	if said := sh(t, "oc scheduler check -f - <<< $1", added).Expect(0).Stdout; strings.Contains(said, "does nothing") {
		t.Errorf("a plugin that the profile adds cannot be disabled at one point:\n%s", said)
	}
}
