package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// engine calls Next once a second. Tests change what it observes by hand; the simulation plays a whole cluster.
type engine struct {
	*testing.T
	rollout.Observed
	state  rollout.State
	second int

	leaseIsStuck, hasOutage bool
	installs                []rollout.Install
	announced               map[rollout.Event]string
	// asked is the other actions of the last second.
	asked []rollout.Action
}

// newEngine runs the proven Bundle A as revision 1.
func newEngine(t *testing.T) *engine {
	t.Helper()
	a := rollouttest.Approval("A")
	e := &engine{T: t, state: rollout.State{Approved: a, LastGood: a}, announced: map[rollout.Event]string{}}
	e.Cluster = rollouttest.Settled(1, a.Hash)
	e.run(1)
	return e
}

func (e *engine) now() time.Time           { return rollouttest.At(e.second) }
func (e *engine) node(i int) *rollout.Node { return &e.Cluster.Nodes[i] }

func (e *engine) run(seconds int) {
	for range seconds {
		e.second++
		e.Access.Checked = e.now()
		e.Access.Works = !e.hasOutage
		if e.hasOutage {
			e.Access.LastOutage = e.now()
		}
		if !e.leaseIsStuck {
			e.Lease = rollout.Lease{Holder: "n2_1", Renewed: e.now(), Duration: 137 * time.Second}
		}

		var actions []rollout.Action
		e.state, actions = rollout.Next(e.state, e.Observed, timing.Default().Rollout, e.now())
		e.asked = nil
		for _, action := range actions {
			e.take(action)
		}
	}
}

func (e *engine) take(action rollout.Action) {
	switch action := action.(type) {
	case rollout.Announce:
		e.announced[action.Event] = action.Message
	case rollout.Install:
		e.installs = append(e.installs, action)
		i := slices.IndexFunc(e.Cluster.Nodes, func(n rollout.Node) bool { return n.Name == action.Node })
		e.node(i).Installer = rollout.Installer{Revision: action.Revision, Attempt: action.Attempt}
	default:
		e.asked = append(e.asked, action)
	}
}

// publish makes a revision of the approved Bundle.
func (e *engine) publish() {
	e.Cluster.Latest++
	e.Cluster.LatestHash = e.state.Approved.Hash
	e.installs = nil
	clear(e.announced)
	e.run(1)
}

func (e *engine) edit(name string) {
	e.state.Approve(*rollouttest.Approval(name))
	e.publish()
}

// land lets a node's installer finish, and its scheduler get ready.
func (e *engine) land(i int) {
	installer := &e.node(i).Installer
	installer.Phase = rollout.InstallerSucceeded
	e.node(i).Scheduler = rollouttest.Running(installer.Revision, e.state.HashOf(installer.Revision))
	e.node(i).Scheduler.Attempt = installer.Attempt
}

// finish lets every installer succeed until the latest revision is on all nodes.
func (e *engine) finish() {
	e.Helper()
	for range 30 {
		if e.state.LastEntry().Outcome == rollout.Complete {
			return
		}
		for i := range e.Cluster.Nodes {
			installer := e.node(i).Installer
			if installer.Revision > 0 && installer.Phase == rollout.InstallerRunning {
				e.land(i)
			}
		}
		e.run(1)
	}
	e.Fatalf("the rollout does not end: %+v", e.state.Nodes)
}

func (e *engine) rollOut(name string) {
	e.Helper()
	e.edit(name)
	e.finish()
}

// expectInstalls names the nodes that have got an installer since the last revision was made.
func (e *engine) expectInstalls(nodes ...string) {
	e.Helper()
	var got []string
	for _, install := range e.installs {
		got = append(got, install.Node)
	}
	if !slices.Equal(got, nodes) {
		e.Fatalf("at %d s the installs are on %v, not %v", e.second, got, nodes)
	}
}

func (e *engine) expectApproved(name string) {
	e.Helper()
	if !e.state.Approved.Is(rollouttest.Approval(name).Hash) {
		e.Fatalf("at %d s, %s is not approved; the failure is %+v", e.second, name, e.state.Failure)
	}
}

func TestNextChangesNeitherArgument(t *testing.T) {
	e := newEngine(t)
	e.rollOut("B")
	rollouttest.Crash(&e.node(0).Scheduler, 1, e.now())
	e.node(0).Scheduler.LastExit.Cause = rollout.ExitPanic
	text := func() string {
		stored, err := e.state.Encode()
		return fmt.Sprintf("%v %v %+v %+v", stored, err, e.state.Timers, e.Observed)
	}

	before := text()
	next, _ := rollout.Next(e.state, e.Observed, timing.Default().Rollout, e.now())
	if next.Failure == nil {
		t.Fatal("the call has decided nothing")
	}
	diff := gocmp.Diff(before, text())
	if diff != "" {
		t.Error(diff)
	}
}

func TestAQuietClusterLeadsToNoActionAndNoWrite(t *testing.T) {
	e := newEngine(t)
	before, _ := e.state.Encode()
	clear(e.announced)
	e.run(3600)
	after, _ := e.state.Encode()
	if !maps.Equal(before, after) || len(e.announced)+len(e.installs)+len(e.asked) > 0 {
		t.Errorf("it has done %v, %v, %v, and stored:\n%v", e.announced, e.installs, e.asked, after)
	}
}

// crashTwice takes two seconds.
func (e *engine) crashTwice(i int) {
	for count := range int32(2) {
		rollouttest.Crash(&e.node(i).Scheduler, count+1, e.now())
		e.run(1)
	}
}
