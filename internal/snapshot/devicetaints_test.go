package snapshot

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

// answersOf137 are by the source of Kubernetes 1.37, which has DeviceTaintRules in v1.
var answersOf137 = map[string]string{
	"/api": "{kind: APIVersions, versions: []}",
	"/apis": `{kind: APIGroupList,
		groups: [{name: resource.k8s.io, versions: [{groupVersion: resource.k8s.io/v1, version: v1}]}]}`,
	"/api/v1/nodes": "{apiVersion: v1, kind: NodeList}",
	"/api/v1/pods":  "{apiVersion: v1, kind: PodList}",

	"/apis/resource.k8s.io/v1": `{kind: APIResourceList, groupVersion: resource.k8s.io/v1,
		resources: [{name: resourceslices}, {name: devicetaintrules}]}`,
	"/apis/resource.k8s.io/v1/resourceslices": `{apiVersion: resource.k8s.io/v1, kind: ResourceSliceList, items: [
		{metadata: {name: a}, spec: {driver: cards, pool: {name: a}, devices: [{name: sound}, {name: broken}]}}]}`,
	"/apis/resource.k8s.io/v1/devicetaintrules": `{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRuleList, items: [
		{spec: {deviceSelector: {driver: cards, device: broken}, taint: {key: repair, effect: NoSchedule}}},
		{spec: {deviceSelector: {pool: other}, taint: {key: elsewhere, effect: NoSchedule}}},
		{spec: {taint: {key: selects-nothing, effect: NoSchedule}}}]}`,
}

func TestTaintRulesReachTheirDevices(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := yaml.YAMLToJSON([]byte(answersOf137[r.URL.Path]))
		if err != nil || answersOf137[r.URL.Path] == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}))
	defer server.Close()

	taken, err := Take(t.Context(), kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL, QPS: -1}))
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for _, device := range Index[*resourcev1.ResourceSlice](taken)["a"].Spec.Devices {
		for _, taint := range device.Taints {
			got += fmt.Sprintln(device.Name, taint.Key, taint.Effect)
		}
	}
	if got != "broken repair NoSchedule\n" {
		t.Errorf("the taints are:\n%s", got)
	}
}
