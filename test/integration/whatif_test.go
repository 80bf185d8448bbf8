package integration

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/download"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/whatif"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// nodeIn is a node whose zone is the first letter of its name.
func nodeIn(name string, cpus int, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, spec: {%s},
  metadata: {name: %s, labels: {kubernetes.io/hostname: %[2]s, topology.kubernetes.io/zone: %.1[2]s}},
  status: {allocatable: {cpu: %d, memory: 64Gi, pods: 110}, nodeInfo: {kubeletVersion: v%s-eks-1}}}`,
		spec, name, cpus, tools.KubernetesVersion)
}

// podOn belongs to the workload that is named before the dash in its own name, unless kind is empty.
func podOn(node, kind, name string, cpus int, spec string) string {
	app, _, _ := strings.Cut(name, "-")
	owner := fmt.Sprintf("{apiVersion: apps/v1, kind: %s, name: %s, uid: %[2]s, controller: true}", kind, app)
	if kind == "" {
		owner = ""
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, status: {phase: Running},
  metadata: {name: %s, namespace: default, labels: {app: %s}, ownerReferences: [%s]},
  spec: {%s nodeName: %q, containers: [{name: a, resources: {requests: {cpu: %d}}}]}}`,
		name, app, owner, spec, node, cpus)
}

func staticPod(name, node string) string {
	return strings.Replace(podOn(node, "Node", name+"-"+node, 0, ""), "namespace: default", "namespace: kube-system", 1)
}

// claimInZones is a ReadWriteOnce claim of the class disk, and its volume in some zones.
func claimInZones(name, zones string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Bound},
  metadata: {name: %s, namespace: default, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
  spec: {volumeName: %[1]s, storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, status: {phase: Bound},
  spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [
    {key: topology.kubernetes.io/zone, operator: In, values: [%s]}]}]}}}}`, name, zones)
}

func clusterFile(t *testing.T, objects ...string) string {
	return testbed.File(t, "cluster.yaml", "---\n"+strings.Join(objects, "\n---\n"))
}

// whatIf asks with no cluster. Further arguments are $3, $4 and so on.
func whatIf(t *testing.T, cluster, question string, args ...string) testbed.Result {
	t.Helper()
	args = append([]string{schedulerBinary(t, tools.KubernetesVersion), cluster}, args...)
	return sh(t, "oc scheduler what-if "+question+" --scheduler-binary $1 --snapshot $2", args...)
}

func answerOf[T any](t *testing.T, result testbed.Result) (answer T) {
	t.Helper()
	if err := json.Unmarshal([]byte(result.Stdout), &answer); err != nil {
		t.Fatal(err, result)
	}
	return answer
}

func TestWhatIfAnswers(t *testing.T) {
	t.Parallel()
	const (
		rs        = "ReplicaSet"
		cordoned  = "unschedulable: true"
		dead      = "taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]"
		tolerant  = "tolerations: [{operator: Exists}],"
		foreign   = "schedulerName: volcano,"
		withCache = "volumes: [{name: cache, emptyDir: {}}],"
	)
	a := nodeIn("a1", 4, "")
	b := nodeIn("b1", 4, "")
	web := podOn("a1", rs, "web-1", 3, "")
	quota := `{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: default},
  spec: {hard: {requests.cpu: 3}}}`
	budget := `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: default},
  spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}`
	small := podOn("a1", rs, "web-1", 1, "")
	const (
		oneInAZone = `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
    {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]}},`
		diskClass = `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
  provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}`
		withScratch = "volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {}}}}],"
		limitRange  = `{apiVersion: v1, kind: LimitRange, metadata: {name: small, namespace: default},
  spec: {limits: [{type: Container, max: {cpu: 500m}}]}}`
	)
	withClaim := func(name string) string {
		return "volumes: [{name: data, persistentVolumeClaim: {claimName: " + name + "}}],"
	}

	for name, test := range map[string]struct {
		objects  []string
		question string
		exit     int
		says     []string
		// placements is compared only if it is set.
		placements map[string]string
	}{
		"only the node's own pods move, without its daemons": {
			[]string{a, b, web, podOn("a1", "DaemonSet", "logs-1", 1, ""), podOn("b1", rs, "api-1", 1, "")},
			"drain node/a1", 0, []string{"Yes: 1 pod moves", "oc adm drain a1 --ignore-daemonsets", "autoscaler"},
			map[string]string{"default/web-1": "b1"},
		},
		"a pod that finds no room is explained": {
			[]string{a, b, web, podOn("b1", rs, "api-1", 2, "")},
			"drain a1", 1, []string{"No: 1 pod finds no node", "3 cpu"}, map[string]string{"default/web-1": ""},
		},
		"dead and cordoned nodes are no room": {
			[]string{a, nodeIn("b1", 4, dead), nodeIn("c1", 4, cordoned), podOn("a1", rs, "web-1", 1, tolerant)},
			"drain a1", 1, []string{"finds no node"}, map[string]string{"default/web-1": ""},
		},
		"a victim of preemption moves too": {
			[]string{a, b, nodeIn("c1", 2, ""), podOn("a1", rs, "web-1", 3, "priority: 9,"),
				podOn("b1", rs, "low-1", 2, "")},
			"drain a1", 0, []string{"preempts default/low-1"},
			map[string]string{"default/web-1": "b1", "default/low-1": "c1"},
		},
		"a budget blocks": {[]string{a, b, web, budget}, "drain a1", 1, []string{"1 disruption budget blocks"}, nil},
		"a bare pod is lost": {
			[]string{a, b, podOn("a1", "", "notebook", 1, "")},
			"drain a1", 1, []string{"has no controller"}, map[string]string{"default/notebook": ""},
		},
		"local data is a warning": {
			[]string{a, b, podOn("a1", rs, "web-1", 1, withCache)},
			"drain a1 --strict", 1, []string{"Yes", "loses local data", "--delete-emptydir-data"}, nil,
		},
		"another scheduler's pod is named": {
			[]string{a, b, podOn("a1", rs, "mpi-1", 1, foreign)}, "drain a1", 1, []string{"volcano"}, nil,
		},
		"another scheduler's pod is placed on request": {
			[]string{a, b, podOn("a1", rs, "mpi-1", 1, foreign)},
			"drain a1 --as-default-scheduler", 0, nil, map[string]string{"default/mpi-1": "b1"},
		},
		"a loss leaves a workload with no replica": {
			[]string{a, b, podOn("a1", "StatefulSet", "db-0", 1, "")}, "lose -l topology.kubernetes.io/zone=a", 0,
			[]string{"no ready replica of StatefulSet default/db", "once the node is deleted"},
			map[string]string{"default/db-0": "b1"},
		},
		"a drain of a dead node does not finish": {
			[]string{nodeIn("a1", 4, dead), b, web}, "drain a1", 1, []string{"no kubelet ends the pods of a1"}, nil,
		},
		"a pod of low priority may come first, and take the only large gap": {
			[]string{a, nodeIn("b1", 3, ""), nodeIn("c1", 1, ""), podOn("a1", rs, "low-1", 1, ""),
				podOn("a1", rs, "web-1", 3, "priority: 9, preemptionPolicy: Never,")},
			"drain a1", 1, []string{"1 pod finds no node"},
			map[string]string{"default/web-1": "", "default/low-1": "b1"},
		},
		"an ephemeral volume is made again elsewhere": {
			[]string{a, b, diskClass, claimInZones("web-1-scratch", "a"), podOn("a1", rs, "web-1", 1, withScratch)},
			"drain a1", 0, []string{"loses local data"}, map[string]string{"default/web-1": "b1"},
		},
		"a pod on a lost node keeps its replacement out of the zone": {
			[]string{a, nodeIn("a2", 4, ""), podOn("a1", rs, "web-1", 1, oneInAZone)},
			"lose a1", 0, []string{"default/web-1 runs only once the node is deleted"},
			map[string]string{"default/web-1": "a2"},
		},
		"a pod that tolerates a lost node for ever is not replaced": {
			[]string{a, b, podOn("a1", rs, "web-1", 1, tolerant)},
			"lose a1", 1, []string{"tolerates an unreachable node for ever"}, map[string]string{"default/web-1": ""},
		},
		"pods that share a disk must stay together": {
			[]string{a, nodeIn("b1", 1, ""), nodeIn("b2", 1, ""), claimInZones("data", "a, b"),
				podOn("a1", rs, "web-1", 1, withClaim("data")), podOn("a1", rs, "web-2", 1, withClaim("data"))},
			"drain a1", 1, []string{"shares a ReadWriteOnce claim"}, nil,
		},
		"the commands wait for a StatefulSet's replica before they evict the last": {
			[]string{a, b, nodeIn("c1", 4, ""),
				podOn("a1", "StatefulSet", "db-0", 1, ""), podOn("b1", "StatefulSet", "db-1", 1, "")},
			"drain a1 b1", 0, []string{"pod/db-0 --for=create", "pod/db-0 --for=condition=Ready"}, nil,
		},
		"each loss has its warnings": {
			[]string{a, b, podOn("a1", "StatefulSet", "db-0", 1, ""), podOn("b1", "StatefulSet", "db-1", 1, "")},
			"lose --each node --strict", 1, []string{"Yes", "default/db-0 and default/db-1 runs only once"}, nil,
		},
		"the loss of etcd's quorum is the worst": {
			[]string{a, nodeIn("a2", 4, ""), b, staticPod("etcd", "a1"), staticPod("etcd", "a2"),
				staticPod("etcd", "b1"), podOn("b1", rs, "web-1", 1, "")},
			"lose --each zone", 1, []string{"1 of 2 cases", "The worst is a: the control plane stops"}, nil,
		},
		"a shrink keeps etcd's nodes": {
			[]string{a, b, staticPod("etcd", "a1"), podOn("b1", "", "notebook", 1, "")},
			"shrink", 1, []string{"belongs to the control plane"}, nil,
		},
		"a StatefulSet stops at a replica that is pending": {
			[]string{a, b, diskClass, claimInZones("data-db-0", "a"), claimInZones("data-db-1", "c"),
				podOn("a1", "StatefulSet", "db-0", 1, withClaim("data-db-0"))},
			"scale sts/db", 1, []string{"0 more replicas fit"}, map[string]string{},
		},
		"a LimitRange refuses the replicas": {
			[]string{a, small, limitRange},
			"scale rs/web", 1, []string{"default/small allows at most 500m cpu"}, nil,
		},
		"replicas on two nodes cannot share a disk": {
			[]string{a, b, claimInZones("data", "a, b"), podOn("a1", rs, "web-1", 1, withClaim("data"))},
			"scale rs/web", 1, []string{"share the ReadWriteOnce claim default/data"}, nil,
		},
		"the worst zone is first": {
			[]string{a, nodeIn("b1", 9, ""), small, podOn("b1", rs, "big-1", 5, "")},
			"lose --each zone", 1, []string{"1 of 2 cases", "The worst is b"}, map[string]string{"default/big-1": ""},
		},
		"the nodes run out": {
			[]string{a, b, small}, "scale rs/web", 0, []string{"7 more replicas fit", "run out of cpu"}, nil,
		},
		"--replicas is the total": {[]string{a, b, small}, "scale rs web --replicas 9", 1, []string{"7 of the 8"}, nil},
		"a quota runs out first": {
			[]string{a, b, small, quota}, "scale rs/web", 0, []string{"2 more replicas fit", "quota default/team"}, nil,
		},
		"more fit by preemption": {
			[]string{a, podOn("a1", rs, "web-1", 1, "priority: 9,"), podOn("a1", rs, "low-1", 2, "")},
			"scale rs/web", 0, []string{"1 more replica fits, or 3 in all by preempting 1 pod"}, nil,
		},
		"a shrink concentrates no workload": {
			[]string{a, b, small, podOn("b1", rs, "web-2", 1, "")},
			"shrink", 1, []string{"None", "all its replicas on one node"}, map[string]string{},
		},
		"a shrink moves no pod with local data": {
			[]string{a, b, small, podOn("b1", rs, "api-1", 1, withCache)},
			"shrink", 0, []string{"1 of 2 nodes", "4 cpu", "default/api-1"}, map[string]string{"default/web-1": "b1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := clusterFile(t, test.objects...)
			whatIf(t, cluster, test.question).Expect(test.exit, test.says...)
			if test.placements != nil {
				got := answerOf[whatif.Outcome](t, whatIf(t, cluster, test.question+" -o json").Expect(test.exit))
				if diff := cmp.Diff(test.placements, got.Placements); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestWhatIfUnderOtherSettingsAndForANewWorkload(t *testing.T) {
	t.Parallel()
	cluster := clusterFile(t, nodeIn("a1", 4, ""), nodeIn("a2", 4, ""), nodeIn("a3", 4, ""),
		podOn("a1", "ReplicaSet", "web-1", 1, ""), podOn("a2", "ReplicaSet", "api-1", 2, ""))
	packing := testbed.File(t, "packing.yaml", testbed.Settings("{preset: HighNodeUtilization}"))
	for flags, node := range map[string]string{"": "a3", "--settings $3": "a2"} {
		got := answerOf[whatif.Drain](t, whatIf(t, cluster, "drain a1 -o json "+flags, packing).Expect(0))
		if got.Placements["default/web-1"] != node {
			t.Errorf("with %q the pods go to %v", flags, got.Placements)
		}
	}

	planned := testbed.File(t, "new.yaml", workload("Deployment", "new", "replicas: 5,", "", "cpu: 2"))
	got := answerOf[whatif.Scale](t, whatIf(t, cluster, "scale -f $3 -o json", planned).Expect(1))
	if got.Fits != 4 || len(got.Placements) != 4 || !slices.Equal(got.Limit.Resources, []string{"cpu"}) {
		t.Errorf("it answers %+v", got)
	}
}

func TestWhatIfRefusesBadQuestions(t *testing.T) {
	t.Parallel()
	cluster := clusterFile(t, nodeIn("a1", 4, ""), podOn("a1", "ReplicaSet", "web-1", 1, ""))
	for question, remedy := range map[string]string{
		"drain":                                 "name the nodes",
		"shrink -l ''":                          "-l is empty",
		"drain a2":                              `no node "a2"`,
		"drain -l pool=absent":                  "--show-labels",
		"drain a1 -l a=b":                       "one or the other",
		"drain a1 --settings <(echo 'a: [')":    "the settings have errors",
		"drain a1 --scheduler-version auto":     "give one",
		"drain a1 --html /absent/page.html":     "create the folder",
		"lose --each rack":                      `no node has the label "rack"`,
		"scale web":                             "as in deploy/cart",
		"scale rs/wb":                           "replicaset/web",
		"scale rs/web --replicas 1":             "is the total",
		"scale rs/web --replicas 1000000000000": "must be from 1",
	} {
		whatIf(t, cluster, question).Expect(2, remedy)
	}
	sh(t, "oc scheduler what-if drain a1 --snapshot $1", cluster).Expect(2, "--scheduler-version auto")
	whatIf(t, clusterFile(t, nodeIn("a1", 4, "")), "shrink").Expect(2, "has no pods")
	dump := testbed.File(t, "dump.yaml", "---\n"+nodeIn("a1", 4, "")+"\n---\n"+staticPod("dns", "a1"))
	whatIf(t, filepath.Dir(dump), "shrink").Expect(2, "only in kube-* and openshift-*")
	sh(t, "oc scheduler what-if drian a1").Expect(2, "drian")
}

func TestAWhatIfPageKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	hostile := `{apiVersion: v1, kind: Pod, metadata: {name: "<script>\e[2J"},
  spec: {nodeName: a1, containers: [{name: a}]}}`
	cluster := clusterFile(t, nodeIn("a1", 4, ""), nodeIn("b1", 2, ""), hostile,
		podOn("a1", "ReplicaSet", "web-1", 3, ""))
	file := filepath.Join(t.TempDir(), "page.html")
	shown := whatIf(t, cluster, "drain a1 --html $3", file).Expect(1)

	page := string(testbed.Must(os.ReadFile(file))(t))
	testbed.Mentions(t, page, "Can a1 be drained?", "&lt;script&gt;", "afterwards", "3 of 4", "Insufficient cpu")
	if strings.Contains(page, "<script>") || strings.Contains(shown.Stdout, "\x1b") {
		t.Errorf("a name is not kept as text:\n%s\n%s", shown.Stdout, page)
	}
}

func TestASnapshotMayBeAFolderOrAnArchive(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	web := podOn("a1", "ReplicaSet", "web-1", 1, "")
	for name, content := range map[string]string{
		"cluster-scoped-resources/core/nodes/a1.yaml": nodeIn("a1", 4, ""),
		"cluster-scoped-resources/core/nodes/b1.yaml": nodeIn("b1", 4, ""),
		"namespaces/default/core/pods.yaml":           "---\n" + web + "\n---\n" + podOn("", "Job", "giant-1", 99, ""),
		"namespaces/default/pods/web-1/web-1.yaml":    web,
		"namespaces/default/pods/web-1/current.log":   "kind: Pod: [",
		"namespaces/default/core/secrets.yaml":        "kind: Secret: [",
	} {
		file := filepath.Join(dir, "must-gather", name)
		sh(t, `mkdir -p "$(dirname $1)" && printf %s "$2" > $1`, file, content).Expect(0)
	}
	sh(t, "cd $1 && tar -cf a.tar must-gather && tar -czf a.tar.gz must-gather", dir).Expect(0)

	for _, name := range []string{"must-gather", "a.tar", "a.tar.gz"} {
		cluster := filepath.Join(dir, name)
		whatIf(t, cluster, "drain a1").Expect(0, "Yes: 1 pod moves", "pods only in default")
		sh(t, "oc scheduler why -A --snapshot $1", cluster).Expect(1, "Not placed: 1 of 2", "Job default/giant")
	}
	sh(t, "oc scheduler why job/giant web-1 --snapshot $1", dir).Expect(1, "Not placed: 1 of 2")
	sh(t, "oc scheduler why -n other web-1 --snapshot $1", dir).Expect(2, "in the namespace other")
}

func TestTheOfficialSchedulerIsFetchedOnceAndChecked(t *testing.T) {
	t.Parallel()
	// What is published here stands in for the program, and starts the real one.
	program := fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", schedulerBinary(t, tools.KubernetesVersion))
	var requests atomic.Int32
	releases := http.NewServeMux()
	for version, content := range map[string]string{tools.KubernetesVersion: program, "1.30.0": "changed on the way"} {
		path := "/v" + version + "/bin/linux/" + runtime.GOARCH + "/kube-scheduler"
		releases.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			fmt.Fprint(w, content)
		})
		releases.HandleFunc(path+".sha256", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, "%x", sha256.Sum256([]byte(program)))
		})
	}
	server := httptest.NewServer(releases)
	defer server.Close()

	cache := t.TempDir()
	cluster := clusterFile(t, nodeIn("a1", 4, ""), podOn("a1", "ReplicaSet", "web-1", 1, ""))
	ask := func(version string) testbed.Result {
		line := download.MirrorVariable + "=$1 XDG_CACHE_HOME=$2 oc scheduler what-if scale rs/web --snapshot $3"
		return sh(t, line+" --scheduler-version $4", server.URL, cache, cluster, version)
	}
	ask("auto").Expect(0, "Fetching", "3 more replicas fit")
	ask("v"+tools.KubernetesVersion).Expect(0, "3 more replicas fit")
	if requests.Load() != 1 {
		t.Errorf("it was fetched %d times", requests.Load())
	}
	for range 2 {
		ask("1.30.0").Expect(2, "checksum")
	}
	ask("1.99.0").Expect(2, "404", "--scheduler-binary")
	ask("../x").Expect(2, "such as 1.34.3")
}
