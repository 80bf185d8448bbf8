package integration

import (
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/localrehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// gates takes settings through the checks and a rehearsal, as the operator does.
type gates struct {
	bed
	runner localrehearsal.Runner
	image  bundle.Image
	// running is nil for the bare preset.
	running bundle.Bundle
	// settings is nil for no object.
	settings *settingsv1.Spec
}

func newGates(b bed, version string) gates {
	client := b.CA().Client(sandbox.SchedulerUser, sandbox.Year)
	runner := localrehearsal.Runner{
		Binary:     rehearsal.Binary{Path: schedulerBinary(b.T, version), Layout: openshift.Layout()},
		Server:     b.REST.Host,
		Kubeconfig: testbed.File(b.T, "kubeconfig", string(b.HostKubeconfig(client))),
	}
	return gates{bed: b, runner: runner, image: testbed.Must(run.InspectBinary(b.Ctx(), runner.Path))(b.T)}
}

func (g gates) inputs(c testbed.Case) bundle.Inputs {
	var operator operatorv1.StaticPodOperatorSpec
	operator.UnsupportedConfigOverrides.Raw = c.Overrides()
	in := bundle.Inputs{Layout: openshift.Layout(), Image: g.image}.With(openshift.OperatorPart(operator))
	if g.settings != nil {
		in = in.With(bundle.ObjectPart(*g.settings))
	}
	if c.Config != "" {
		in = in.With(bundle.FilePart(openshift.ConfigSource, []byte(c.Config)))
	}
	return in
}

func (g gates) judge(t *testing.T, c testbed.Case) (outcome, said string, verdict rehearsal.Verdict) {
	t.Helper()
	in := g.inputs(c)
	rendered, findings := bundle.Render(in)
	lines := findings.Lines(10)
	if rendered == nil {
		return "refuse", strings.Join(lines, "\n"), verdict
	}

	candidate := rehearsal.NewCandidate(rendered, g.running, in)
	candidate.NewImage = true
	cluster := run.Cluster{Client: g.Kube, Layout: openshift.Layout(), Owner: run.CommandLine}
	verdict = testbed.Must(rehearsal.Rehearsal{Cluster: cluster, Runner: g.runner}.Run(t.Context(), candidate))(t)

	lines = slices.Concat(lines, verdict.Warnings)
	switch {
	case verdict.Failure != "":
		return "refuse", verdict.Failure, verdict
	case verdict.Harm != "":
		return "refuse", verdict.Harm, verdict
	case len(lines) > 0:
		return "warn", strings.Join(lines, "\n"), verdict
	}
	return "accept", "", verdict
}

func (g gates) expect(c testbed.Case) {
	g.T.Run(c.Name, func(t *testing.T) {
		outcome, said, _ := g.judge(t, c)
		testbed.Mentions(t, said, c.Mentions)
		if outcome != c.Expect {
			t.Errorf("the outcome is %s, not %s: %s", outcome, c.Expect, said)
		}
	})
}

// doubtfulPolicies are converted as they are written, which is not to say that they are wise.
var doubtfulPolicies = map[string]testbed.Case{
	"empty-lists.json":       {Expect: "refuse", Mentions: "binds a pod that is too large"},
	"regions-and-zones.yaml": {Expect: "refuse", Mentions: "binds a pod whose host port is taken"},
	"gpu-extender.json":      {Expect: "warn", Mentions: "example.com/gpu, which no node has"},
}

// allowRehearsals creates the objects and the rights that they need, without an operator.
func allowRehearsals(b bed) {
	const payload = "manifests/0000_25_kube-scheduler-operator_"
	b.Sh("oc apply -f $1 -f $2 -f $3", testbed.Root(payload+"00_namespaces.yaml"), testbed.Root(payload+"03_rbac.yaml"),
		testbed.Root("bindata/static")).Expect(0)
	b.Eventually("the twin's right", func() error {
		allowed := b.Sh("oc auth can-i list cronjobs -A --as=$1", sandbox.SchedulerUser)
		return testbed.Unless(allowed.Exit == 0, "it is not in force")
	})
}

func rehearsals(b bed) {
	allowRehearsals(b)
	g := newGates(b, tools.KubernetesVersion)
	g.expect(testbed.Case{Name: "on a cluster with no room, the control is unschedulable too", Expect: "accept"})

	for _, name := range []string{"a", "b"} {
		node := sandbox.Worker(name, "pool")
		node.Labels[corev1.LabelTopologyZone] = name
		testbed.Must(b.Kube.CoreV1().Nodes().Create(b.Ctx(), node, metav1.CreateOptions{}))(b.T)
	}
	bystander := sandbox.WorkerPod("bystander", "pool")
	b.Create(bystander)

	for _, c := range testbed.Cases(b.T) {
		g.expect(c)
	}
	// The examples' extender has only to take a connection, since no pod here asks for its resource.
	extender := testbed.Must(new(net.ListenConfig).Listen(b.Ctx(), "tcp", "127.0.0.1:0"))(b.T)
	defer extender.Close()
	for name, text := range testbed.Examples(b.T) {
		text = strings.ReplaceAll(text, "127.0.0.1:8888", extender.Addr().String())
		if strings.Contains(text, "kind: KubeSchedulerConfiguration") {
			g.expect(testbed.Case{Name: name, Config: text, Expect: "accept"})
		}
	}
	for _, policy := range samplePolicies(b.T) {
		c := testbed.Case{Name: filepath.Base(policy), Expect: "accept"}
		if doubt, isDoubtful := doubtfulPolicies[c.Name]; isDoubtful {
			c.Expect = doubt.Expect
			c.Mentions = doubt.Mentions
		}
		c.Config = b.Sh("oc scheduler migrate -f $1", policy).Expect(0).Stdout
		g.expect(c)
	}

	g.expect(testbed.Case{
		Name:   "an old version that lists its own steps",
		Expect: "accept",
		Config: b.Sh("oc scheduler migrate -f - <<< $1",
			oldHeader("v1beta2")+"profiles: [{plugins: {preFilter: {disabled: [{name: '*'}]}}}]").Expect(0).Stdout,
	})

	b.Step("through the binder", func(b bed) { rehearsalThroughBinder(newGates(b, tools.KubernetesVersion)) })
	b.Step("with OpenShift's own flags and leniency", func(b bed) { asOpenShift(newGates(b, tools.KubernetesVersion)) })
	b.Step("the SchedulerError probe", func(b bed) {
		const noScoring = header + "profiles: [{plugins: {preScore: {disabled: [{name: '*'}]}, " +
			"score: {disabled: [{name: '*'}]}}}]"
		for config, want := range map[string]probe.Outcome{
			"":        probe.Carried,
			noScoring: probe.Inconclusive,
		} {
			_, _, verdict := g.judge(b.T, testbed.Case{Config: config})
			if verdict.Probe.Outcome != want {
				b.T.Errorf("want %s, got %+v", want, verdict)
			}
		}

		// An old program that claims to be new, as a custom build might. 1.24 reads only the older format.
		old := newGates(b, "1.24.3")
		disguise := "#!/bin/bash\n" +
			"for a; do [[ $a = --config=* ]] && sed -i 's,k8s.io/v1$,&beta3,' ${a#*=}; done\n" +
			"exec " + old.runner.Path + ` "$@"`
		old.runner.Path = testbed.File(b.T, "disguised", disguise)
		b.Sh("chmod +x $1", old.runner.Path).Expect(0)
		_, _, verdict := old.judge(b.T, testbed.Case{})
		if verdict.Probe.Outcome != probe.NotCarried {
			b.T.Errorf("1.24.3 gives %+v", verdict)
		}
	})

	pods := b.Kube.CoreV1().Pods(bystander.Namespace)
	pod := testbed.Must(pods.Get(b.Ctx(), bystander.Name, metav1.GetOptions{}))(b.T)
	if probe.AnswerTo(pod) != (probe.Answer{}) {
		b.T.Errorf("a rehearsal touched a real pod: %+v", probe.AnswerTo(pod))
	}
	b.Sh("oc get lease -n $1 kube-scheduler", openshift.OperandNamespace).Expect(1, "not found")
	b.AwaitTidy()
}

func rehearsalThroughBinder(g gates) {
	start := time.Now()
	g.settings = &settingsv1.Spec{KeepRoomAfterBindingError: true}
	g.expect(testbed.Case{Name: "sound settings", Config: header + "parallelism: 3", Expect: "accept"})

	// The twin has run too, and none of its bindings may show here.
	bindings := slices.DeleteFunc(testbed.Must(observe.Requests(g.Sandbox, start))(g.T), func(r observe.Request) bool {
		return r.Resource != "pods/binding"
	})
	isStray := func(r observe.Request) bool { return !r.ByBinder() || !strings.HasPrefix(r.Name, "rehearsal-") }
	if len(bindings) == 0 || slices.ContainsFunc(bindings, isStray) {
		g.T.Errorf("the bindings were %+v", bindings)
	}
}

// lenientScheduler stands for OpenShift's build, which has a flag more, and only warns of a gate that it does not know.
const lenientScheduler = `#!/bin/bash
for a; do
  shift
  case $a in
  --unsupported-kube-api-over-localhost=*) ;;
  --feature-gates=Misspelt=*) echo "W0101 feature_gate.go:1] unrecognized feature gate: Misspelt" >&2 ;;
  *) set -- "$@" "$a" ;;
  esac
done
exec REAL "$@"`

func asOpenShift(g gates) {
	g.runner.Path = testbed.File(g.T, "lenient", strings.Replace(lenientScheduler, "REAL", g.runner.Path, 1))
	g.Sh("chmod +x $1", g.runner.Path).Expect(0)

	g.expect(testbed.Case{
		Name: "a preferred host", Expect: "warn", Mentions: "replaces the API server's address",
		Arguments: []byte(`{"master": "` + g.REST.Host + `", "unsupported-kube-api-over-localhost": "true"}`),
	})
	g.expect(testbed.Case{
		Name: "a misspelt gate", Expect: "refuse", Mentions: "unrecognized feature gate: Misspelt",
		Arguments: []byte(`{"feature-gates": "Misspelt=true"}`),
	})
	g.expect(testbed.Case{
		Name: "a gate that the help no longer lists", Expect: "accept",
		Arguments: []byte(`{"feature-gates": "SidecarContainers=true"}`),
	})

	g.Sh("oc scheduler check -f - <<< $1", testbed.Settings("{arguments: {master: a}}")).Expect(1, "operator owns")

	misspelt := testbed.Settings("{arguments: {feature-gates: [Misspelt=true]}}")
	g.Sh("oc scheduler check --scheduler-binary $1 -f - <<< $2", g.runner.Path, misspelt).Expect(1, "Misspelt")
}
