package snapshot

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	nodeList = `{"apiVersion": "v1", "kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}`
	webPod   = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "namespace": "shop", "uid": "0"}}`
	cartPod  = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "cart", "namespace": "shop", "uid": "0"}}`
)

func expectWebAndCart(t *testing.T, s *Snapshot) {
	t.Helper()
	pods := slices.Sorted(slices.Values(Keys(s.Pods)))
	if len(s.Nodes) != 1 || !slices.Equal(pods, []string{"shop/cart", "shop/web"}) {
		t.Fatalf("read %d nodes and the pods %v", len(s.Nodes), pods)
	}
}

func TestTheLogsOfADumpAreNotObjects(t *testing.T) {
	s := read(t, strings.Join([]string{
		nodeList,
		webPod,
		"==== START logs for container c of pod shop/web ====",
		`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "logged"}}`,
		strings.Repeat("a long line ", 20000),
		"no newline at the end==== END logs for container c of pod shop/web ====",
		cartPod,
		"Cluster info dumped to standard output",
	}, "\n"))
	expectWebAndCart(t, s)
	if !strings.Contains(strings.Join(s.Notes, " "), "pods only in shop") {
		t.Errorf("nothing says that namespaces may be missing: %q", s.Notes)
	}
}

func TestPodsOfAnAnonymisedFileAreToldApart(t *testing.T) {
	s := read(t, nodeList+"\n"+webPod+"\n"+cartPod)
	expectWebAndCart(t, s)
	if s.Pods[0].UID == s.Pods[1].UID {
		t.Errorf("both pods have the UID %s", s.Pods[0].UID)
	}
}

func supportBundle() fstest.MapFS {
	return fstest.MapFS{
		"cluster-resources/nodes.json":        {Data: []byte(nodeList)},
		"cluster-resources/pods/secrets.json": {Data: []byte(webPod + cartPod)},
		"cluster-resources/pods/._shop.json":  {Data: []byte("kind: Pod: [")},
		"cluster-resources/resources.json":    {Data: []byte(`[{"resources": [{"kind": "Pod"}]}]`)},
		"again/web.yaml":                      {Data: []byte(webPod)},
		"analysis.json":                       {Data: []byte("not even JSON {")},
		"secrets/shop.json":                   {Data: []byte("kind: Secret: [")},
	}
}

func TestAZipArchiveIsReadByKind(t *testing.T) {
	name := filepath.Join(t.TempDir(), "bundle.zip")
	file, err := os.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(file)
	files := NewFiles()
	err = errors.Join(archive.AddFS(supportBundle()), archive.Close(), file.Close(), files.ReadZip(name))
	if err != nil {
		t.Fatal(err)
	}
	expectWebAndCart(t, files.Snapshot())
}

func TestAListOfAllPodsCompletesAFolder(t *testing.T) {
	files := NewFiles()
	err := errors.Join(files.ReadFolder(supportBundle()), files.Read(strings.NewReader(webPod+cartPod)))
	if err != nil {
		t.Fatal(err)
	}
	expectWebAndCart(t, files.Snapshot())
}

func TestABrokenFileThatMattersIsNamed(t *testing.T) {
	for _, kind := range []string{"Pod", "PodDisruptionBudget", "PersistentVolumeClaim", "ResourceQuota"} {
		folder := supportBundle()
		folder["cut.json"] = &fstest.MapFile{Data: []byte(`{"apiVersion": "v1", "kind": "` + kind + `", "metadata": {`)}
		if err := NewFiles().ReadFolder(folder); err == nil || !strings.Contains(err.Error(), "in cut.json") {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestANameThatWouldBeAFlagOrAPathIsRefused(t *testing.T) {
	for _, name := range []string{"-lpool=prod", "../nodes/a"} {
		_, err := Read(strings.NewReader(strings.Replace(webPod, "web", name, 1)))
		if err == nil || !strings.Contains(err.Error(), "which no cluster allows") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnEarlierPluginsSnapshotIsKnownAfterReformatting(t *testing.T) {
	if !read(t, strings.Replace(webPod, `"uid": "0"`, `"resourceVersion": "1"`, 1)).HidesLocalData {
		t.Error("it is taken to show local data")
	}
}
