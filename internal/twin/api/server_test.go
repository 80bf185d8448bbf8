package api

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pod(name, node string) *corev1.Pod {
	return snapshot.Trim(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PodSpec{NodeName: node}})
}

var podGroups = &metav1.APIResourceList{
	GroupVersion: "scheduling.x-k8s.io/v1alpha1",
	APIResources: []metav1.APIResource{{Name: "podgroups", Kind: "PodGroup", Namespaced: true}},
}

func serve(t *testing.T, objects ...snapshot.Object) (*Server, *rest.Config) {
	server := must(Listen(t.Context(), must(NewAccess(0))))
	t.Cleanup(server.Close)
	server.Open(objects, []*metav1.APIResourceList{podGroups})
	return server, must(clientcmd.RESTConfigFromKubeConfig(must(server.Access.Kubeconfig())))
}

func describe(events watch.Interface, count int) (seen []string) {
	for range count {
		event := <-events.ResultChan()
		seen = append(seen, fmt.Sprint(event.Type, " ", event.Object.(metav1.Object).GetName()))
	}
	return seen
}

func TestOnlyItsOwnSchedulerIsServed(t *testing.T) {
	server, config := serve(t, pod("secret", ""))
	for _, token := range []string{"", "guess"} {
		config.BearerToken = token
		_, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("").List(t.Context(), metav1.ListOptions{})
		if !apierrors.IsUnauthorized(err) {
			t.Errorf("the token %q gives %v", token, err)
		}
	}
	select {
	case <-server.Called():
		t.Error("a stranger counts as the scheduler")
	default:
	}
}

func TestAWatchWithInitialEventsFollowsItsSelector(t *testing.T) {
	server, config := serve(t, pod("waiting", ""), pod("bound", "a"))
	pods := kubernetes.NewForConfigOrDie(config).CoreV1().Pods(metav1.NamespaceDefault)
	unplaced := metav1.ListOptions{FieldSelector: "spec.nodeName=", SendInitialEvents: new(true)}
	events := must(pods.Watch(t.Context(), unplaced))
	defer events.Stop()

	binding := &corev1.Binding{Target: corev1.ObjectReference{Name: "b"}}
	binding.Name = "waiting"
	if err := pods.Bind(t.Context(), binding, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	if seen := describe(events, 3); !slices.Equal(seen, []string{"ADDED waiting", "BOOKMARK ", "DELETED waiting"}) {
		t.Errorf("got %q", seen)
	}
	if written := (<-server.Writes).New.(*corev1.Pod); written.Spec.NodeName != "b" {
		t.Errorf("the pod is on %q", written.Spec.NodeName)
	}
	if err := pods.Bind(t.Context(), binding, metav1.CreateOptions{}); !apierrors.IsConflict(err) {
		t.Errorf("a second binding gives %v", err)
	}
}

func TestPagesAreOfOneMoment(t *testing.T) {
	server, config := serve(t, pod("a", ""), pod("b", ""), pod("c", ""))
	pods := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("")
	first := must(pods.List(t.Context(), metav1.ListOptions{Limit: 2}))
	server.Store.Delete(pod("c", ""))
	second := must(pods.List(t.Context(), metav1.ListOptions{Limit: 2, Continue: first.Continue}))
	if len(first.Items) != 2 || len(second.Items) != 1 || second.Continue != "" {
		t.Fatalf("the pages are %v and %v", first, second)
	}

	events := must(pods.Watch(t.Context(), metav1.ListOptions{ResourceVersion: second.ResourceVersion}))
	defer events.Stop()
	if seen := describe(events, 1); seen[0] != "DELETED c" {
		t.Errorf("got %q", seen)
	}
}

func TestUndoNeverShowsRoomThatIsNotThere(t *testing.T) {
	server, config := serve(t, pod("original", "a"))
	pods := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("")
	events := must(pods.Watch(t.Context(), metav1.ListOptions{ResourceVersion: "1"}))
	defer events.Stop()

	server.Store.StartJournal()
	server.Store.Delete(pod("original", "a"))
	server.Store.Put(pod("stand-in", "a"))
	server.Store.Undo(server.Store.EndJournal())
	want := []string{"DELETED original", "ADDED stand-in", "ADDED original", "DELETED stand-in"}
	if seen := describe(events, 4); !slices.Equal(seen, want) {
		t.Errorf("got %q", seen)
	}
}

func TestAPluginsOwnKindIsFoundAndEmpty(t *testing.T) {
	server, config := serve(t)
	discovery := kubernetes.NewForConfigOrDie(config).Discovery()
	if found := must(discovery.ServerResourcesForGroupVersion(podGroups.GroupVersion)); len(found.APIResources) != 1 {
		t.Errorf("discovery gives %v", found)
	}

	resource := must(schema.ParseGroupVersion(podGroups.GroupVersion)).WithResource("podgroups")
	list := must(dynamic.NewForConfigOrDie(config).Resource(resource).List(t.Context(), metav1.ListOptions{}))
	if len(list.Items) != 0 || !slices.Equal(server.EmptyKinds(), []string{"podgroups.scheduling.x-k8s.io"}) {
		t.Errorf("got %v, and %v is noted", list, server.EmptyKinds())
	}
}
