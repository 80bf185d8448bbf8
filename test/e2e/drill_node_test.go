package e2e

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func apiServerAway(b bed) {
	b.Do(b.Stop(sandbox.APIServer))
	time.Sleep(time.Minute) //nolint:forbidigo // This is the fault itself.
	b.Do(b.StartAPIServer(b.Ctx(), tools.KubernetesVersion))
}

func expectNoRestarts(b bed) {
	for _, pod := range b.Schedulers() {
		for _, container := range pod.Status.ContainerStatuses {
			if container.RestartCount > 0 {
				b.T.Errorf("%s in %s restarted: %v", container.Name, pod.Name, container.LastTerminationState)
			}
		}
	}
}

func apiServerAwayAtRest(b bed) {
	b.Untouched(func() {
		apiServerAway(b)
		b.PodsRun()
		overLeaseRenewals(b, 2, time.Now())
	})
}

func apiServerAwayInRollout(b bed) {
	b.OneRevision(func() {
		next := b.Latest() + 1
		editConfig(b)
		awaitSchedulerAt(b, next)
		apiServerAway(b)
	})
	expectNoRestarts(b)
}

func lockInstallers(b bed, node string) io.Closer {
	lockFile := openshift.ResourceDir + "/.kube-scheduler-pod.lock"
	if b.IsKubeadm() {
		lockFile = kubeadm.RevisionsDir + "/.lock"
	}
	holder := converse(b, node, "flock", lockFile, "sh", "-c", "echo; exec cat")
	testbed.Must(holder.Read(make([]byte, 1)))(b.T)
	return holder
}

// stallInstaller starts a rollout whose first installer waits for the node's lock, until release is called.
func stallInstaller(b bed, change func()) (installer *corev1.Pod, release func()) {
	var holders []io.Closer
	for _, node := range b.Nodes() {
		holders = append(holders, lockInstallers(b, node))
	}

	prefix := fmt.Sprint("installer-", b.Latest()+1, "-")
	change()
	b.Eventually("an installer to run", func() error {
		for _, pod := range b.Pods("app=installer") {
			if strings.HasPrefix(pod.Name, prefix) && pod.Status.Phase == corev1.PodRunning {
				installer = &pod
				return nil
			}
		}
		return errors.New("none does")
	})

	return installer, func() {
		for _, holder := range holders {
			holder.Close()
		}
	}
}

func installerDeleted(b bed) {
	b.OneRevision(func() {
		installer, release := stallInstaller(b, b.Redeploy)
		b.Sh("oc delete pod -n $1 $2", installer.Namespace, installer.Name).Expect(0)
		release()
	})
}

func installerHangs(b bed) {
	before := b.Latest()
	installer, release := stallInstaller(b, b.Redeploy)
	// Frozen, it cannot even time itself out.
	b.Signal(installer, "", "STOP")
	release()
	b.Within(2*testbed.Timeout, "a second installer to finish the rollout", b.Converged)
	if b.Latest() != before+1 {
		b.T.Errorf("the change led from revision %d to %d", before, b.Latest())
	}
}

func installerWithoutNetwork(b bed) {
	setAllocator := func(name string) {
		for _, node := range b.Nodes() {
			b.OnNode(node, `sed -i "s/\"ipam\":{\"type\":\"[a-z-]*/\"ipam\":{\"type\":\"$1/" /etc/cni/net.d/*`, name)
		}
	}
	setAllocator("absent")
	b.Redeploy()
	b.AwaitCondition(conditions.InstallerNetworkingDegraded, operatorv1.ConditionTrue, "no sandbox and network")
	b.AwaitCondition(conditions.InstallerWaitingDegraded, operatorv1.ConditionFalse)

	setAllocator("host-local")
	b.Within(2*testbed.Timeout, "the rollout to end", b.Converged)
	b.AwaitCondition(conditions.InstallerNetworkingDegraded, operatorv1.ConditionFalse)
}

func diskFull(b bed) {
	dir := revisionDirOn(b, b.Latest()+1)
	for _, node := range b.Nodes() {
		b.OnNode(node, `mkdir "$1" && mount -t tmpfs -o size=1m full "$1" && ! cat /dev/zero > "$1/filler"`, dir)
	}
	if b.IsKubeadm() {
		// A running container does not see a new mount.
		b.Sh("kubectl delete pods -n $1 -l app=agent", kubeadm.Operator).Expect(0)
	}

	b.OneRevision(func() {
		b.Redeploy()
		b.AwaitDegraded("InstallerFailing", "no space left on device", "is running on 3 of 3 nodes")
		for _, node := range b.Nodes() {
			b.OnNode(node, `rm "$1/filler"`, dir)
		}
	})

	// Moved to the real disk, so that it can be pruned like any other.
	for _, node := range b.Nodes() {
		b.OnNode(node, `cp -a "$1" "$1.copy" && umount -l "$1" && cp -a "$1.copy/." "$1" && rm -r "$1.copy"`, dir)
	}
}

func awaitNode(b bed, node string, ready string) {
	b.T.Helper()
	b.Sh("oc wait node/$1 --for=condition=Ready=$2 --timeout=4m", node, ready).Expect(0)
}

// rebootDuring cuts the power of the first node that a change is installed on, for long enough to be noticed.
func rebootDuring(b bed, change func()) {
	b.OneRevision(func() {
		installer, release := stallInstaller(b, change)
		node := installer.Spec.NodeName
		b.Do(b.Stop(node))
		release()
		awaitNode(b, node, "Unknown")
		b.Do(b.PowerOn(node))
	})
}

func powerCutInInstall(b bed) { rebootDuring(b, b.Redeploy) }

func rebootInUpgrade(b bed) {
	release := b.Release(tools.KubernetesVersion)
	rebootDuring(b, func() { b.Do(b.ApplyRelease(b.Ctx(), release)) })
	awaitRelease(b, release.Version)
}

func rollbackPastADeadNode(b bed) {
	// The leader's node is updated last. The operator must outlive it.
	last := b.Leader(b.Ctx())
	good := b.Latest()
	b.Sh("oc adm cordon $1", last).Expect(0)
	b.RestartOperator()
	b.Sh("oc adm uncordon $1", last).Expect(0)

	lockInstallers(b, last)
	b.Redeploy()
	b.Eventually("only the last node to be left", func() error {
		nodes := b.Status().NodeStatuses
		isDone := func(n operatorv1.NodeStatus) bool { return n.CurrentRevision == good+1 }
		left := slices.DeleteFunc(nodes, isDone)
		return testbed.Unless(len(left) == 1 && left[0].TargetRevision == good+1, "these are left: %v", left)
	})
	b.Do(b.Stop(last))

	// Some time passes first, so that the rollback's schedulers start well into the dead leader's lease.
	awaitNode(b, last, "Unknown")
	// Go ends with a panic's exit status on this signal, and the scheduler is ready again at once.
	b.Signal(schedulerOn(b, aStandby(b)), openshift.Operand, "QUIT")
	b.AwaitDegraded("RolledBack", "crashed", "is running on 2 of 3 nodes", fmt.Sprint("Revision ", good+2))
	awaitAnotherLeader(b, last)

	b.Do(b.PowerOn(last))
	b.Redeploy()
}

func awaitAnotherLeader(b bed, former string) {
	b.T.Helper()
	b.Within(2*testbed.Timeout, "another leader", func() error {
		leader := b.Leader(b.Ctx())
		return testbed.Unless(leader != former && leader != "", "the lease names %q", leader)
	})
}

func leaderCutOff(b bed) {
	leader := b.Leader(b.Ctx())
	before := b.Latest()
	b.Do(b.SetCable(leader, false))
	awaitAnotherLeader(b, leader)
	b.Do(b.SetCable(leader, true))
	awaitNode(b, leader, "True")
	b.Converge()
	if b.Latest() != before {
		b.T.Errorf("the outage led from revision %d to %d", before, b.Latest())
	}
}

func leaseNotRenewed(b bed) {
	// The schedulers stay ready, but none may hold the lease.
	lift := b.Deny("UPDATE", "leases", "request.name == 'kube-scheduler'")
	b.Within(2*testbed.Timeout, "Available=False", func() error {
		return b.Says(configv1.OperatorAvailable, configv1.ConditionFalse, "LeaseNotRenewed")
	})
	lift()
}

func removeNode(b bed, node string) {
	b.Do(b.Stop(node))
	b.Do(b.Kube.CoreV1().Nodes().Delete(b.Ctx(), node, metav1.DeleteOptions{}))
	// The pod garbage collector would, a minute later.
	b.Sh("oc delete pods -A --field-selector spec.nodeName=$1 --force --wait=false", node).Expect(0)
}

func nodeAddedDrainedRemoved(b bed) {
	const node = "master-4"
	awaitNodes := func(count int) {
		b.Eventually(fmt.Sprint(count, " nodes"), func() error {
			converged := b.Converged()
			nodes := b.Status().NodeStatuses
			share := fmt.Sprintf("%d of %[1]d nodes", count)
			return errors.Join(
				converged,
				testbed.Unless(len(nodes) == count, "the status has %v", nodes),
				b.Says(configv1.OperatorAvailable, configv1.ConditionTrue, "AsExpected", share))
		})
	}

	b.Untouched(func() {
		b.Do(b.AddNodes(b.Ctx(), node))
		awaitNodes(4)
		b.Sh("oc adm drain $1 --force --delete-emptydir-data --timeout=4m", node).Expect(0)
		removeNode(b, node)
		awaitNodes(3)
	})
}

func nodeReplaced(b bed) {
	node := aStandby(b)
	before := b.Latest()
	b.ScaleOperator(0)
	removeNode(b, node)
	b.Do(b.AddNodes(b.Ctx(), node))
	b.ScaleOperator(1)

	b.Converge()
	testbed.Mentions(b.T, b.OnNode(node, "cat "+sandbox.ManifestPath), fmt.Sprintf(`"revision":"%d"`, before))
}
