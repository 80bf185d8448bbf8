package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// maxBody is a real API server's limit.
const maxBody = 3 << 20

func (s *Server) write(c *call) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxBody))
	if err != nil {
		return err
	}

	isBinding := c.Verb == "create" && c.Subresource == "binding"
	var change Change
	switch {
	case isBinding:
		change, err = s.editExisting(c, c.bind(body))
	case c.Verb == "create" && c.Subresource == "":
		change, err = s.create(c, body)
	case c.Verb == "update":
		change, err = s.editExisting(c, c.update(body))
	case c.Verb == "patch":
		change, err = s.editExisting(c, c.patch(body))
	case c.Verb == "delete":
		// No kubelet is there to end a pod gracefully.
		change, err = s.editExisting(c, func(snapshot.Object) (snapshot.Object, error) { return nil, nil })
	default:
		err = apierrors.NewMethodNotSupported(c.resource().GroupResource(), c.Verb)
	}
	if err != nil {
		return err
	}

	select {
	case s.Writes <- change:
	case <-c.r.Context().Done():
	}
	if isBinding || change.New == nil {
		c.succeed()
	} else {
		c.reply(change.New)
	}
	return nil
}

func (s *Server) editExisting(c *call, successor edit) (Change, error) {
	return s.Store.modify(c.kind, c.key(), func(old snapshot.Object) (snapshot.Object, error) {
		if old == nil {
			return nil, c.notFound()
		}
		return successor(old)
	})
}

func (c *call) conflict(cause string) error {
	return apierrors.NewConflict(c.resource().GroupResource(), c.Name, errors.New(cause))
}

func (c *call) decode(body []byte) (snapshot.Object, error) {
	decoded, kind, err := scheme.Codecs.UniversalDeserializer().Decode(body, &c.kind, nil)
	if err != nil {
		return nil, err
	}
	if *kind != c.kind {
		return nil, errors.New("the object is not a " + c.kind.Kind)
	}
	decoded.GetObjectKind().SetGroupVersionKind(c.kind)
	return decoded.(snapshot.Object), nil
}

func (s *Server) create(c *call, body []byte) (Change, error) {
	object, err := c.decode(body)
	if err != nil {
		return Change{}, err
	}
	object.SetNamespace(c.Namespace)
	object.SetName(cmp.Or(object.GetName(), object.GetGenerateName()+rand.String(5)))
	object.SetUID(uuid.NewUUID())

	return s.Store.modify(c.kind, snapshot.Key(object), func(old snapshot.Object) (snapshot.Object, error) {
		if old != nil {
			return nil, apierrors.NewAlreadyExists(c.resource().GroupResource(), object.GetName())
		}
		return object, nil
	})
}

// bind applies a Binding. Unlike a real API server, it accepts a pod with scheduling gates, so the attempt is seen.
func (c *call) bind(body []byte) edit {
	var binding corev1.Binding
	_, _, err := scheme.Codecs.UniversalDeserializer().Decode(body, nil, &binding)

	return func(old snapshot.Object) (snapshot.Object, error) {
		pod, isPod := old.(*corev1.Pod)
		switch {
		case err != nil:
			return nil, err
		case !isPod:
			return nil, c.notFound()
		case binding.UID != "" && binding.UID != pod.UID:
			return nil, c.conflict("the binding is for another pod of this name")
		case pod.Spec.NodeName != "":
			return nil, c.conflict("the pod is already assigned to " + pod.Spec.NodeName)
		}
		bound := snapshot.OnNode(pod, binding.Target.Name)
		bound.Status.NominatedNodeName = ""
		bound.Status.Conditions = nil
		return bound, nil
	}
}

// update replaces the whole object, even for the status subresource, since a scheduler sends back all that it has read.
func (c *call) update(body []byte) edit {
	return func(old snapshot.Object) (snapshot.Object, error) {
		object, err := c.decode(body)
		if err != nil {
			return nil, err
		}
		version := object.GetResourceVersion()
		isStale := version != "" && version != old.GetResourceVersion()
		if isStale || snapshot.Key(object) != snapshot.Key(old) {
			return nil, c.conflict("the object has been modified")
		}
		return object, nil
	}
}

func (c *call) patch(body []byte) edit {
	return func(old snapshot.Object) (snapshot.Object, error) {
		before, err := json.Marshal(old)
		if err != nil {
			return nil, err
		}

		var after []byte
		switch types.PatchType(c.r.Header.Get("Content-Type")) {
		case types.StrategicMergePatchType:
			after, err = strategicpatch.StrategicMergePatch(before, body, old)
		case types.MergePatchType:
			after, err = jsonpatch.MergePatch(before, body)
		default:
			err = errors.New("a twin takes only merge patches")
		}
		if err != nil {
			return nil, err
		}
		return c.update(after)(old)
	}
}
