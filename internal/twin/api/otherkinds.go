package api

import (
	"io"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// serveOtherKind serves a kind that snapshots do not hold as empty, so that a plugin which watches it can start.
func (s *Server) serveOtherKind(c *call) error {
	switch {
	case c.Resource == "events" && (c.Verb == "create" || c.Verb == "patch"):
		// Never answer.
		// The scheduler sends one event at a time and drops those that queue up, so this saves half of all requests.
		_, _ = io.Copy(io.Discard, c.r.Body)
		<-c.r.Context().Done()
	case c.Verb == "list":
		s.noteEmpty(c)
		c.replyAs(asJSON, http.StatusOK, &metav1.List{
			TypeMeta: s.listKind(c.resource()),
			ListMeta: metav1.ListMeta{ResourceVersion: "1"},
			Items:    []runtime.RawExtension{},
		})
	case c.Verb == "watch" && c.asksForInitialEvents():
		return apierrors.NewBadRequest("list first") // The client then falls back to a list.
	case c.Verb == "watch":
		c.stream(asJSON).flush()
		<-c.r.Context().Done()
	default:
		return c.notFound()
	}
	return nil
}

func (s *Server) noteEmpty(c *call) {
	// These are not missing: attachments are counted from the pods' volumes, and rules' taints are on the devices.
	if c.Resource == "volumeattachments" || c.Resource == snapshot.DeviceTaintRules {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.empty.Insert(c.resource().GroupResource().String())
}

// listKind returns the TypeMeta for a list of a resource.
// It is empty if the cluster is not known to serve the resource, and a typed client then assumes its own type.
func (s *Server) listKind(wanted schema.GroupVersionResource) metav1.TypeMeta {
	for _, group := range s.served {
		for _, resource := range group.APIResources {
			if group.GroupVersion == wanted.GroupVersion().String() && resource.Name == wanted.Resource {
				return metav1.TypeMeta{APIVersion: group.GroupVersion, Kind: resource.Kind + "List"}
			}
		}
	}
	return metav1.TypeMeta{}
}

// discover serves the real cluster's API discovery, which a plugin may consult before it watches a kind.
func (s *Server) discover(c *call) error {
	groups := &metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
	for _, resources := range s.served {
		version, _ := schema.ParseGroupVersion(resources.GroupVersion) // An API server wrote it.
		prefix := "/apis/"
		if version.Group == "" {
			prefix = "/api/"
		} else {
			addVersion(groups, version)
		}
		if strings.TrimSuffix(c.Path, "/") == prefix+resources.GroupVersion {
			found := *resources
			found.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}
			c.replyAs(asJSON, http.StatusOK, &found)
			return nil
		}
	}

	switch c.Path {
	case "/api":
		c.replyAs(asJSON, http.StatusOK, &metav1.APIVersions{Versions: []string{"v1"}})
	case "/apis":
		c.replyAs(asJSON, http.StatusOK, groups)
	default:
		return c.notFound()
	}
	return nil
}

func addVersion(list *metav1.APIGroupList, version schema.GroupVersion) {
	entry := metav1.GroupVersionForDiscovery{GroupVersion: version.String(), Version: version.Version}
	for i := range list.Groups {
		if list.Groups[i].Name == version.Group {
			list.Groups[i].Versions = append(list.Groups[i].Versions, entry)
			return
		}
	}
	versions := []metav1.GroupVersionForDiscovery{entry}
	list.Groups = append(list.Groups, metav1.APIGroup{Name: version.Group, Versions: versions, PreferredVersion: entry})
}
