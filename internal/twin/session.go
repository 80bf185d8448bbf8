package twin

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// session plays the rest of the cluster for one scheduler. It runs on one goroutine.
type session struct {
	Task
	server   *api.Server
	store    *api.Store
	progress Progress

	// offers are the pods that the session has put in the store, until they are gone again.
	offers map[types.UID]*offer
	serial int
	result Result
	// evicted are the victims of preemption that have yet to be offered again.
	evicted []*corev1.Pod
	// madeUpNodes were the decoys'. A scheduler may go on using one for a moment.
	madeUpNodes sets.Set[string]
}

// offer is one attempt to place a pod. Each has a name of its own, so that no late answer is taken for the next one's.
type offer struct {
	original, offered *corev1.Pod
	answer            Answer
	isAnswered        bool
	isDecoy           bool
	// lingers keeps a refused pod in the store, where it may still be bound.
	lingers bool
}

// Perform carries out a Task with the scheduler that is, or will be, the server's client.
func Perform(ctx context.Context, server *api.Server, task Task, progress Progress) (Result, error) {
	s := &session{
		Task:        task,
		server:      server,
		store:       server.Store,
		progress:    progress,
		offers:      map[types.UID]*offer{},
		madeUpNodes: sets.New[string](),
		result:      Result{Answers: map[string]Answer{}},
	}
	server.SpareVictims.Store(!task.Replay)
	server.Open(s.initialObjects(), task.Cluster.Served)

	work := s.examine
	if task.Replay {
		work = s.replay
	}
	// Pods that were there before the scheduler's caches are full would be queued in any order.
	if err := s.ping(ctx); err != nil {
		return Result{}, err
	}
	err := work(ctx)
	s.result.EmptyKinds = server.EmptyKinds()
	return s.result, err
}

// initialObjects leaves out the pods with no node, and frees the devices that they held.
func (s *session) initialObjects() []snapshot.Object {
	waiting := map[string]bool{}
	for _, pod := range s.Cluster.Pods {
		if pod.Spec.NodeName == "" {
			waiting[snapshot.Key(pod)] = true
		}
	}

	var objects []snapshot.Object
	for _, object := range s.Cluster.Objects() {
		pod, isPod := object.(*corev1.Pod)
		if !isPod || pod.Spec.NodeName != "" {
			objects = append(objects, withoutConsumers(object, func(pod string) bool { return waiting[pod] }))
		}
	}
	return objects
}

const offerSuffix = "-twin-"

// originalName undoes what put does to a name.
func originalName(name string) string {
	end := strings.LastIndex(name, offerSuffix)
	if end < 0 {
		return name
	}
	return name[:end]
}

// put creates the pod anew, as its controller would.
func (s *session) put(pod *corev1.Pod) *offer {
	s.serial++
	fresh := snapshot.OnNode(pod, "")
	fresh.Name, fresh.UID = fmt.Sprint(pod.Name, offerSuffix, s.serial), types.UID(fmt.Sprint("twin-", s.serial))
	fresh.Status = corev1.PodStatus{Phase: corev1.PodPending, ResourceClaimStatuses: pod.Status.ResourceClaimStatuses}
	s.handOverClaims(pod, fresh)

	o := &offer{original: pod, offered: fresh}
	s.offers[fresh.UID] = o
	s.store.Put(fresh)
	return o
}

// offer puts a pod to the scheduler, unless it is known that the scheduler would pass over it in silence.
func (s *session) offer(pod *corev1.Pod) *offer {
	var message string
	switch {
	case !s.Scheduler.Serves(pod.Spec.SchedulerName):
		message = "no profile is named " + pod.Spec.SchedulerName
	case len(pod.Spec.SchedulingGates) > 0:
		message = "it has the scheduling gate " + pod.Spec.SchedulingGates[0].Name
	default:
		return s.put(pod)
	}
	return &offer{original: pod, answer: Answer{Message: message}, isAnswered: true}
}

func (s *session) withdraw(o *offer) {
	if o.offered != nil {
		delete(s.offers, o.offered.UID)
		s.store.Delete(o.offered)
	}
}

func (s *session) record(o *offer) { s.result.Answers[snapshot.Key(o.original)] = o.answer }
