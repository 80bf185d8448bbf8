package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

var (
	rounds = flag.Int("rounds", 0, "How often TestAllDrills runs each drill")
	seed   = flag.Uint64("seed", 0, "The order of TestAllDrills; 0 picks one")
)

// drill starts and ends on a converged cluster with three nodes, so that drills can run in any order.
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
	{"disk-full", false, reporting("InstallerFailing"), diskFull},
	{"power-cut-in-install", false, nodeFaults(), powerCutInInstall},
	{"reboot-in-upgrade", false, nodeFaults(), rebootInUpgrade},
	{"rollback-past-a-dead-node", false, nodeFaults("RolledBack", "NoSchedulerReady"), rollbackPastADeadNode},
	// The standbys' jitter can stretch a failover to 250 s.
	{"leader-cut-off", false, nodeFaults("LeaseNotRenewed"), leaderCutOff},
	{"node-added-drained-removed", false, nodeFaults(), nodeAddedDrainedRemoved},
	{"node-replaced", false, nodeFaults(), nodeReplaced},
	{"certificates-rotate", false, reporting(), certificatesRotate},
	{"certificates-rotate-while-refused", false, reporting("ConfigurationInvalid"), certificatesRotateWhileRefused},
	{"certificate-expired", false, nodeFaults("LeaseNotRenewed"), certificateExpired},
	{"lease-not-renewed", false, nodeFaults("LeaseNotRenewed"), leaseNotRenewed},
	{"dozens-of-revisions", false, reporting("RolledBack"), dozensOfRevisions},
	{"inputs-lost", true, reporting("InputUnusable"), inputsLost},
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
	for _, d := range drills {
		if d.quick {
			b.Step(d.name, func(b bed) { d.perform(b) })
		}
	}
	b.Step("the run stayed within its rights", wellBehaved)
}

func TestAllDrills(t *testing.T) {
	if *rounds == 0 {
		t.Skip("`make drills` runs these")
	}
	if *seed == 0 {
		*seed = rand.Uint64N(1e6) + 1
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\nSeed %d\nROUND\tDRILL\tRESULT\tTOOK\tPODS\tLONGEST WAIT\n", *seed)
	b, random := testbed.Install(t, 3), rand.New(rand.NewPCG(*seed, 0))
	for round := 1; round <= *rounds; round++ {
		order := slices.Clone(drills)
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, d := range order {
			b.Step(d.name, func(b bed) {
				start, result, pods := time.Now(), "FAILED", observe.StreamResult{}
				defer func() {
					fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%s\n", round, d.name, result, time.Since(start).Round(time.Second), pods.Pods, pods.LongestWait.Round(100*time.Millisecond))
				}()
				if pods = d.perform(b); !b.T.Failed() {
					result = "passed"
				}
			})
		}
	}
}
