package api

import (
	"crypto/rand"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func (s *Server) get(c *call) error {
	object := s.Store.get(c.kind, c.key())
	if object == nil {
		return c.notFound()
	}
	c.reply(object)
	return nil
}

// selection is what a list or a watch asks for.
type selection struct {
	namespace string
	labels    labels.Selector
	fields    fields.Selector
}

func (c *call) selection() (selection, error) {
	query := c.r.URL.Query()
	byLabel, labelErr := labels.Parse(query.Get("labelSelector"))
	byField, fieldErr := fields.ParseSelector(query.Get("fieldSelector"))
	return selection{c.Namespace, byLabel, byField}, errors.Join(labelErr, fieldErr)
}

func (s selection) has(object snapshot.Object) bool {
	if object == nil {
		return false
	}
	isInNamespace := s.namespace == "" || s.namespace == object.GetNamespace()
	return isInNamespace && s.labels.Matches(labels.Set(object.GetLabels())) && s.fields.Matches(fieldsOf{object})
}

// fieldsOf answers a field selector without building a map for each object.
type fieldsOf struct{ snapshot.Object }

func (f fieldsOf) Has(field string) bool { return f.Get(field) != "" }

func (f fieldsOf) Get(field string) string {
	pod, isPod := f.Object.(*corev1.Pod)
	switch {
	case field == "metadata.name":
		return f.GetName()
	case field == "metadata.namespace":
		return f.GetNamespace()
	case isPod && field == "spec.nodeName":
		return pod.Spec.NodeName
	case isPod && field == "spec.schedulerName":
		return pod.Spec.SchedulerName
	case isPod && field == "status.phase":
		return string(pod.Status.Phase)
	}
	return ""
}

// listing is the objects of a kind at one version.
type listing struct {
	objects []snapshot.Object
	version int
}

func (s *Server) selected(c *call, wanted selection) listing {
	objects, version := s.Store.list(c.kind)
	return listing{slices.DeleteFunc(objects, func(o snapshot.Object) bool { return !wanted.has(o) }), version}
}

// list serves a list in pages, so that neither side holds a large cluster's pods twice.
func (s *Server) list(c *call) error {
	page, err := s.restOfList(c)
	if err != nil {
		return err
	}

	var next string
	limit, _ := strconv.Atoi(c.r.URL.Query().Get("limit")) // Without one, it is 0.
	if limit > 0 && limit < len(page.objects) {
		next = rand.Text()
		s.mu.Lock()
		s.listings[next] = listing{page.objects[limit:], page.version}
		s.mu.Unlock()
		page.objects = page.objects[:limit]
	}

	listKind := c.kind.GroupVersion().WithKind(c.kind.Kind + "List")
	list, err := scheme.Scheme.New(listKind)
	if err != nil {
		return err
	}
	list.GetObjectKind().SetGroupVersionKind(listKind)
	list.(metav1.ListInterface).SetResourceVersion(strconv.Itoa(page.version))
	list.(metav1.ListInterface).SetContinue(next)

	items := make([]runtime.Object, len(page.objects))
	for i, object := range page.objects {
		items[i] = object
	}
	if err := meta.SetList(list, items); err != nil {
		return err
	}
	c.reply(list)
	return nil
}

func (s *Server) restOfList(c *call) (listing, error) {
	token := c.r.URL.Query().Get("continue")
	if token == "" {
		wanted, err := c.selection()
		if err != nil {
			return listing{}, err
		}
		return s.selected(c, wanted), nil
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	rest, isKnown := s.listings[token]
	if !isKnown {
		return listing{}, apierrors.NewResourceExpired("this page has been served")
	}
	delete(s.listings, token)
	return rest, nil
}
