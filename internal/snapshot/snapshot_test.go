package snapshot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const cluster = `apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: hidden}}
- apiVersion: v1
  kind: Node
  metadata: {name: a, annotations: {note: hidden}}
  status: {capacity: {cpu: 4}, addresses: [{type: Hostname, address: hidden}]}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec: {csi: {driver: d, volumeHandle: h, volumeAttributes: {password: hidden}, nodeStageSecretRef: {name: hidden}}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: c}, parameters: {key: hidden}}
- {apiVersion: v1, kind: Pod, metadata: {name: done}, status: {phase: Succeeded}}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-abc-1
    labels: {app: web, pod-template-hash: abc}
    annotations: {kubectl.kubernetes.io/last-applied-configuration: hidden}
    ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]
  spec:
    nodeName: a
    imagePullSecrets: [{name: hidden}]
    initContainers: [{name: i, command: [hidden]}]
    containers:
    - {name: c, args: [hidden], env: [{name: A, value: hidden}], resources: {limits: {cpu: 1}},
       livenessProbe: {exec: {command: [hidden]}}}
    volumes: [{name: s, secret: {secretName: hidden}}, {name: data, persistentVolumeClaim: {claimName: unknown}}]
  status: {message: hidden}
`

func read(t *testing.T, text string) *Snapshot {
	t.Helper()
	s, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func written(t *testing.T, s *Snapshot) string {
	t.Helper()
	var out bytes.Buffer
	if err := s.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestASnapshotHoldsOnlyWhatSchedulingNeeds(t *testing.T) {
	s := read(t, cluster)
	if text := written(t, s); strings.Contains(text, "hidden") || len(s.Objects()) != 4 {
		t.Errorf("it holds:\n%s", text)
	}
	requests := s.Pods[0].Spec.Containers[0].Resources.Requests
	if requests.Cpu().Value() != 1 || s.Nodes[0].Status.Allocatable.Cpu().Value() != 4 {
		t.Errorf("the defaults are not filled in:\n%s", written(t, s))
	}
}

func TestEveryFormOfAFileGivesTheSameSnapshot(t *testing.T) {
	want := written(t, read(t, cluster))
	var stream bytes.Buffer
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	if err != nil || read(t, cluster).WriteStream(&stream) != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"ours":       want,
		"a stream":   stream.String(),
		"PowerShell": utf16,
		"Notepad":    "\ufeff" + strings.ReplaceAll(cluster, "\n", "\r\n"),
	} {
		if diff := cmp.Diff(want, written(t, read(t, text))); diff != "" {
			t.Errorf("%s: %s", form, diff)
		}
	}
}

func TestAFaultyFileIsNamed(t *testing.T) {
	const node = "---\n{apiVersion: v1, kind: Node, metadata: {name: a}}\n"
	for want, text := range map[string]string{
		"the Node a twice":            node + node,
		"not a Kubernetes object":     "NAME STATUS\na Ready\n",
		`the Node "a" cannot be read`: strings.Replace(node, "}}", "}, status: {capacity: {cpu: many}}}", 1),
		"no field named items":        "{apiVersion: v1, kind: List, Items: [{apiVersion: v1, kind: Pod}]}",
		"has no metadata.name":        strings.Replace(node, "name: a", "", 1),
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if nodes := read(t, "{apiVersion: v1, kind: PodList, items: null}\n"+node).Nodes; len(nodes) != 1 {
		t.Errorf("beside an empty list there are %d nodes", len(nodes))
	}
}

func TestAMisspeltKindIsRefusedAndAnotherIsNamed(t *testing.T) {
	object := func(apiVersion, kind string) string {
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}}", apiVersion, kind)
	}
	for _, misspelt := range []string{
		object("v1", "pod"), object("v1", "Pods"), object("v1", "Pdo"), object("v2", "Pod"), object("apps/v1", "Pod"),
		object("app/v1", "ReplicaSet"), object("storage.k8s.io/v1", "CSINodes"),
		"{apiVersion: v1, kind: PodsList, items: [{metadata: {name: a}}]}",
	} {
		_, err := Read(strings.NewReader(misspelt))
		if err == nil || !strings.Contains(err.Error(), `"a" has the kind`) {
			t.Errorf("%s gives %v", misspelt, err)
		}
	}

	others := object("v1", "Secret") + "\n---\n" + object("longhorn.io/v1", "Node")
	const want = "These kinds in the snapshot are passed over: Node (longhorn.io/v1), Secret (v1)."
	if notes := read(t, others).Notes; !slices.Equal(notes, []string{want}) {
		t.Errorf("got %q", notes)
	}
}

func TestJoinedFilesAreReadWholeOrRefused(t *testing.T) {
	const (
		yamlNodes = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Node, metadata: {name: a}}\n"
		yamlPods  = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n"
		jsonNodes = `{"apiVersion":"v1","kind":"NodeList","items":[{"metadata":{"name":"a"}}]}` + "\n"
		jsonPods  = `{"apiVersion":"v1","kind":"PodList","items":[{"metadata":{"name":"a"}}]}` + "\n"
	)
	for _, joined := range []string{
		jsonNodes + jsonPods, jsonNodes + yamlPods, jsonNodes + "---\n" + jsonPods, yamlNodes + "---\n" + yamlPods,
	} {
		if s := read(t, joined); len(s.Nodes) != 1 || len(s.Pods) != 1 {
			t.Errorf("%s gives %s", joined, written(t, s))
		}
	}
	for joined, want := range map[string]string{
		yamlPods + yamlNodes: `line 5: the key "apiVersion" is set a second time`,
		yamlNodes + jsonPods: "not valid YAML",
	} {
		if _, err := Read(strings.NewReader(joined)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", joined, err)
		}
	}
}

func TestAliasesMayNotFillTheMemory(t *testing.T) {
	pod := func(text string, aliases int) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, args: [&long " +
			text + strings.Repeat(", *long", aliases) + "]}]}}"
	}
	read(t, pod("short", 3000))
	_, err := Read(strings.NewReader(pod(strings.Repeat("x", 1<<20), 3000)))
	if err == nil || !strings.Contains(err.Error(), "use fewer aliases") {
		t.Errorf("got %v", err)
	}
}

func TestCompleteMakesUpForAListOfNodesAndPods(t *testing.T) {
	s := read(t, cluster)
	s.FillMissingReferences()
	set := Index[*appsv1.ReplicaSet](s)["default/web-abc"]
	if set == nil || set.Spec.Selector.MatchLabels["app"] != "web" || Index[*corev1.Namespace](s)["default"] == nil {
		t.Errorf("it holds:\n%s", written(t, s))
	}
	if len(s.Pods[0].Spec.Volumes) != 0 || len(s.Notes) != 2 || !strings.Contains(s.Notes[1], "default/web-abc-1") {
		t.Errorf("the unknown claim leaves %v and %q", s.Pods[0].Spec.Volumes, s.Notes)
	}
	if got := Workload(s.Pods[0]); got != "Deployment default/web" {
		t.Errorf("the workload is %s", got)
	}
}

func TestASampleStaysWithinItsBoundsAndKeepsEveryKindOfNode(t *testing.T) {
	const (
		nodes      = 200
		podsOnEach = 10
		limit      = 1 << 20
	)
	labels := map[int]map[string]string{7: {"control-plane": ""}, 8: {"control-plane": ""}, 150: {"gpu": ""}}
	collected := newSample(Bounds{Weight: limit, KeptLabel: "control-plane"})
	for i := range nodes {
		collected.add(Trim(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(i), Labels: labels[i]}}))
	}
	for i := range nodes * podsOnEach {
		meta := metav1.ObjectMeta{Name: fmt.Sprint(i)}
		collected.add(Trim(&corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: fmt.Sprint(i % nodes)}}))
		if collected.weight > limit {
			t.Fatalf("it holds %d bytes on the way", collected.weight)
		}
	}

	s := collected.result()
	if s.Weight() > limit || s.Weight() < limit*9/10 || len(s.Pods) != podsOnEach*len(s.Nodes) {
		t.Errorf("%d nodes and %d pods weigh %d", len(s.Nodes), len(s.Pods), s.Weight())
	}
	for i := range labels {
		if !slices.ContainsFunc(s.Nodes, func(n *corev1.Node) bool { return n.Name == fmt.Sprint(i) }) {
			t.Errorf("the node %d is left out", i)
		}
	}
	if len(s.Notes) != 1 || !strings.Contains(s.Notes[0], fmt.Sprint(len(s.Nodes), " of 200 nodes")) {
		t.Errorf("the notes are %q", s.Notes)
	}
}

func TestASampleShrinksWithTheMemoryAndDropsTheClaimsOfDroppedPods(t *testing.T) {
	const (
		pods       = 2000
		affordable = 1 << 20
	)
	collected := newSample(Bounds{Weight: 1 << 30, MaxBytesFor: func(int) int64 { return affordable }})
	named := func(i int) metav1.ObjectMeta { return metav1.ObjectMeta{Name: fmt.Sprint(i)} }
	for i := range pods {
		collected.add(Trim(&corev1.Node{ObjectMeta: named(i)}))
	}
	for i := range pods {
		used := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: fmt.Sprint(i)}
		source := corev1.VolumeSource{PersistentVolumeClaim: used}
		spec := corev1.PodSpec{NodeName: fmt.Sprint(i), Volumes: []corev1.Volume{{VolumeSource: source}}}
		collected.add(Trim(&corev1.Pod{ObjectMeta: named(i), Spec: spec}))
	}
	for i := range pods {
		collected.add(Trim(&corev1.PersistentVolumeClaim{ObjectMeta: named(i)}))
	}

	s := collected.result()
	if s.Weight() > affordable || len(s.Pods) < 100 || len(s.Others) != len(s.Pods) {
		t.Errorf("%d pods and %d claims weigh %d", len(s.Pods), len(s.Others), s.Weight())
	}
}
