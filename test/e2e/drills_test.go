package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

var (
	rounds   = flag.Int("rounds", 0, "How often TestAllDrills runs each drill")
	seed     = flag.Uint64("seed", 0, "The order of TestAllDrills; 0 picks one")
	clusters = flag.Int("clusters", 1, "How many clusters share the drills of TestAllDrills")
	only     = flag.String("drill", "", "Run only the drills whose names match this pattern")
)

// drill starts and ends on a converged cluster, so that drills can run in any order.
type drill struct {
	name    string
	quick   bool
	allowed observe.Allowance
	run     func(bed)
}

func reporting(reasons ...string) observe.Allowance { return observe.Allowance{Reasons: reasons} }

func nodeFaults(reasons ...string) observe.Allowance {
	return observe.Allowance{Reasons: reasons, NodeFaults: true}
}

var drills = []drill{
	{"operator-killed-checking", false, reporting("ConfigurationInvalid"), killedWhileChecking},
	{"operator-killed-rehearsing", true, reporting(), killedWhileRehearsing},
	{"operator-killed-publishing", true, reporting(), killedWhilePublishing},
	{"operator-killed-rolling", false, reporting(), killedWhileRolling},
	{"operator-killed-rolling-back", true, reporting("RolledBack"), killedWhileRollingBack},
	{"two-operators", false, reporting(), twoOperators},
	{"api-server-away-at-rest", false, nodeFaults(), apiServerAwayAtRest},
	{"api-server-away-in-rollout", false, nodeFaults(), apiServerAwayInRollout},
	{"installer-deleted", true, reporting(), installerDeleted},
	{"installer-hangs", false, reporting("InstallerFailing"), installerHangs},
	{"installer-without-network", false, reporting("InstallerFailing"), installerWithoutNetwork},
	{"disk-full", false, reporting("InstallerFailing"), diskFull},
	{"power-cut-in-install", false, nodeFaults(), powerCutInInstall},
	{"reboot-in-upgrade", false, nodeFaults(), rebootInUpgrade},
	{"rollback-past-a-dead-node", false, nodeFaults("RolledBack"), rollbackPastADeadNode},
	{"leader-cut-off", false, nodeFaults(), leaderCutOff},
	{"node-added-drained-removed", false, nodeFaults(), nodeAddedDrainedRemoved},
	{"node-replaced", false, nodeFaults(), nodeReplaced},
	{"old-manifest-restored", true, reporting(), oldManifestRestored},
	{"manifest-removed", false, reporting(), manifestRemoved},
	{"mirror-pods-denied", false, nodeFaults("RolledBack"), mirrorPodsDenied},
	{"extender-stops", true, reporting("AttemptsFailing", "RolledBack"), extenderStops},
	{"bindings-denied", true, reporting("AttemptsFailing"), bindingsDenied},
	{"binder-keeps-room", true, reporting(), binderKeepsRoom},
	{"binder-port-taken", false, reporting(), bindersPortIsTaken},
	{"certificates-rotate", false, reporting(), certificatesRotate},
	{"certificates-rotate-while-refused", false, reporting("ConfigurationInvalid"), certificatesRotateWhileRefused},
	{"certificate-expired", false, nodeFaults("LeaseNotRenewed"), certificateExpired},
	{"lease-not-renewed", false, nodeFaults("LeaseNotRenewed"), leaseNotRenewed},
	{"dozens-of-revisions", false, reporting("RolledBack"), dozensOfRevisions},
	{"inputs-lost", true, reporting("InputUnusable"), inputsLost},
}

// shared names the drills above that also run on kubeadm.
var shared = []string{
	"operator-killed-checking", "operator-killed-rehearsing", "operator-killed-rolling", "operator-killed-rolling-back",
	"two-operators", "installer-deleted", "installer-hangs", "disk-full", "power-cut-in-install", "leader-cut-off",
	"extender-stops", "bindings-denied", "binder-keeps-room", "binder-port-taken",
}

var kubeadmDrills = []drill{
	{"node-joins", false, nodeFaults("ControllerFailing"), nodeJoins},
	{"manifests-rewritten", true, nodeFaults("NoSchedulerReady"), manifestsRewritten},
	{"settings-fail-on-a-new-image", false, reporting("FailsOnNodeImage"), settingsFailOnANewImage},
	{"existing-configuration", false, reporting("ExistingConfiguration"), existingConfiguration},
	{"policy-flag", false, reporting("PolicyRemoved"), policyFlag},
	{"counters-forbidden", false, reporting("ProtectionOff", "AttemptsFailing"), countersForbidden},
	{"drained-in-rollout", true, reporting(), drainedInRollout},
	{"image-not-pulled", false, reporting("RolledBack"), imageThatANodeCannotPull},
}

// alone allows for the one scheduler's restart, which on a busy machine can outlast Available's 30 s.
func alone(reasons ...string) observe.Allowance {
	return reporting(append(reasons, "NoSchedulerReady")...)
}

var singleNodeDrills = []drill{
	{"change", false, alone(), onlySchedulerChanges},
	{"manifests-rewritten", false, alone(), manifestsRewritten},
	{"hand-edit", true, alone(), handEdit},
	{"second-manifest", true, alone("SecondManifest"), secondManifest},
	{"files-of-another-user", true, alone(), filesOfAnotherUser},
	{"under-policies", true, alone(), underPolicies},
	{"without-lease", true, alone("AttemptsFailing"), withoutLease},
	{"another-hostname", false, alone("AttemptsFailing"), anotherHostname},
	{"kubeconfig-replaced", false, alone("ProtectionOff"), kubeconfigReplaced},
	{"outage-without-agents", true, alone("ProtectionOff", "AttemptsFailing", "RolledBack"), outageWithoutAgents},
	{"rollback-past-a-webhook", true, alone("RolledBack"), rollbackPastAWebhook},
	{"everything-gone", true, alone("RolledBack"), everythingGone},
	{"chart-upgraded-in-outage", false, alone("RolledBack"), chartUpgradedInOutage},
	{"rewritten-without-operator", false, alone(), plainSchedulerLeadsWithoutOperator},
}

// ground is a kind of cluster, and the drills that run on it.
type ground struct {
	// prefix begins their names.
	prefix  string
	install func(*testing.T) bed
	drills  []drill
}

func grounds() []ground {
	onKubeadm := func(nodes int) func(*testing.T) bed {
		return func(t *testing.T) bed {
			b := testbed.StartKubeadm(t, nodes, tools.KubernetesVersion)
			b.Do(b.InstallChart(b.Ctx(), testbed.Program(t, kubeadm.Program)))
			storeFirstSettings(b)
			return b
		}
	}
	isOpenShifts := func(d drill) bool { return !slices.Contains(shared, d.name) }
	return []ground{
		{"", func(t *testing.T) bed { return testbed.Install(t, 3) }, drills},
		{"kubeadm-", onKubeadm(3), append(slices.DeleteFunc(slices.Clone(drills), isOpenShifts), kubeadmDrills...)},
		{"kubeadm-single-node-", onKubeadm(1), singleNodeDrills},
	}
}

func (d drill) perform(b bed) observe.StreamResult {
	_, pods := b.Watched(d.allowed, func() {
		d.run(b)
		b.Converge()
	})
	b.AwaitTidy()
	return pods
}

func TestQuickDrills(t *testing.T) {
	t.Parallel()
	b := testbed.Install(t, 3)
	performQuick(b, drills)
	b.Step("the run stayed within its rights", wellBehaved)
}

func TestKubeadmSingleNode(t *testing.T) {
	t.Parallel()
	b := testbed.StartKubeadm(t, 1, tools.KubernetesVersion)
	b.Step("the chart installs into a namespace of any origin", installedAnyWay)
	performQuick(b, singleNodeDrills)
	b.Step("the run stayed within its rights", wellBehavedOnKubeadm)
}

func performQuick(b bed, drills []drill) {
	for _, d := range drills {
		if d.quick {
			b.Step(d.name, func(b bed) { d.perform(b) })
		}
	}
}

// turn is one run of a drill, and a row of the table.
type turn struct {
	drill
	round  int
	result string
	took   time.Duration
	pods   observe.StreamResult
}

func TestAllDrills(t *testing.T) {
	if *rounds == 0 {
		t.Skip("`make drills` runs these")
	}
	if *seed == 0 {
		*seed = rand.Uint64N(1e6) + 1
	}

	var all []*turn
	defer func() { printTable(all) }()
	for _, g := range grounds() {
		turns := g.shuffledTurns(testbed.Must(regexp.Compile(*only))(t))
		all = append(all, turns...)

		queues := make([][]*turn, *clusters)
		for i, next := range turns {
			queues[i%*clusters] = append(queues[i%*clusters], next)
		}
		var running sync.WaitGroup
		for _, queue := range queues {
			running.Go(func() { g.performAll(t, queue) })
		}
		running.Wait()
	}
	if len(all) == 0 {
		t.Fatalf("no drill matches %q", *only)
	}
}

func (g ground) shuffledTurns(wanted *regexp.Regexp) []*turn {
	random := rand.New(rand.NewPCG(*seed, 0))
	var turns []*turn
	for round := 1; round <= *rounds; round++ {
		for _, i := range random.Perm(len(g.drills)) {
			next := &turn{drill: g.drills[i], round: round, result: "NOT RUN"}
			next.name = g.prefix + next.name
			if wanted.MatchString(next.name) {
				turns = append(turns, next)
			}
		}
	}
	return turns
}

// performAll goes on after a failure, on a new cluster, because the next drill would inherit the old one's faults.
func (g ground) performAll(t *testing.T, queue []*turn) {
	for hasStarted := true; hasStarted && len(queue) > 0; {
		hasStarted = false
		t.Run("cluster", func(t *testing.T) {
			b := g.install(t)
			hasStarted = true
			for len(queue) > 0 {
				next := queue[0]
				queue = queue[1:]
				b.Step(next.name, next.take)
			}
		})
	}
}

func (u *turn) take(b bed) {
	start := time.Now()
	u.result = "FAILED"
	defer func() { u.took = time.Since(start) }()

	u.pods = u.perform(b)
	if !b.T.Failed() {
		u.result = "passed"
	}
}

func printTable(turns []*turn) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\nSeed %d\nROUND\tDRILL\tRESULT\tTOOK\tPODS\tLONGEST WAIT\n", *seed)
	for _, u := range turns {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%s\n",
			u.round, u.name, u.result,
			u.took.Round(time.Second), u.pods.Pods, u.pods.LongestWait.Round(100*time.Millisecond))
	}
}
