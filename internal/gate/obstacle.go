package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Obstacle is a problem with the nodes' own manifests that blocks the rollout of settings.
type Obstacle struct {
	Reason  rollout.Reason
	Message string
	// Nodes lists the nodes that must get no overlay.
	Nodes []string
}

// PolicyFlags are the scheduler's flags that name a Policy.
var PolicyFlags = []string{"policy-config-file", "policy-configmap"}

// Obstacle judges the nodes' own manifests. It returns nil if the settings can go over all of them.
func (p *Proposal) Obstacle() *Obstacle {
	if p.Inputs.HasNoSettings() {
		return nil
	}
	bases := p.Bases.ByNode
	client := p.Inputs.Layout.Client
	with := func(flags ...string) []string {
		lacksThem := func(node string) bool {
			return !slices.ContainsFunc(flags, func(flag string) bool { return overlay.Flag(bases[node], flag) != "" })
		}
		return slices.DeleteFunc(slices.Sorted(maps.Keys(bases)), lacksThem)
	}
	policies := with(PolicyFlags...)
	configured := with("config")
	if p.Inputs.Spec().ReplaceNodeConfiguration {
		configured = nil
	}

	obstacle := &Obstacle{Nodes: slices.Concat(policies, configured)}
	switch {
	case len(policies) > 0:
		obstacle.Reason = rollout.PolicyRemoved
		obstacle.Message = fmt.Sprintf(
			"The scheduler's manifest on %s names a Policy, but Kubernetes 1.23 removed scheduler Policies. "+
				"`%s scheduler migrate --from-cluster` converts it to a configuration. Then remove the --policy-* "+
				"flags from that manifest, and from scheduler.extraArgs in kubeadm's configuration.",
			strings.Join(policies, ", "), client)
	case len(configured) > 0:
		obstacle.Reason = rollout.ExistingConfiguration
		obstacle.Message = fmt.Sprintf(
			"The scheduler on %s has a --config of its own, which these settings would replace, "+
				"so they reach no node. `%s scheduler adopt` prints it as a SchedulerSettings object. "+
				"To replace it as it is, set spec.replaceNodeConfiguration of %s to true.",
			strings.Join(configured, ", "), client, settingsv1.Source)
	default:
		return cmp.Or(p.conflictIn(bases), p.foreignSchedulers())
	}
	return obstacle
}

// listFlags are the flags whose values accumulate when they are repeated, so an overlay cannot override a base's value.
var listFlags = []string{
	check.CiphersFlag, "tls-sni-cert-key", "tls-curve-preferences", "disabled-metrics", "emulated-version",
	"min-compatibility-version", "requestheader-allowed-names", "requestheader-extra-headers-prefix",
	"requestheader-group-headers", "requestheader-uid-headers", "requestheader-username-headers",
}

// conflictIn finds the bases on which an overlay would not do what the settings say.
func (p *Proposal) conflictIn(bases map[string]*corev1.Pod) *Obstacle {
	var obstacle *Obstacle
	for _, node := range slices.Sorted(maps.Keys(bases)) {
		conflict, hasConflict := p.conflictWith(bases[node])
		if !hasConflict {
			continue
		}
		if obstacle == nil {
			message := fmt.Sprintf("No change is rolled out, because the scheduler's manifest on %s %s",
				node, conflict)
			obstacle = &Obstacle{Reason: rollout.ConflictsWithManifest, Message: message}
		}
		// After a list flag's conflict, approved settings still go onto the node: a joined list is better than none of
		// the settings. Only a scheduler that does not run as root must get no overlay.
		if overlay.UserOf(bases[node]) != 0 {
			obstacle.Nodes = append(obstacle.Nodes, node)
		}
	}
	return obstacle
}

// conflictWith describes a conflict between a base and the settings, as the end of a sentence followed by the remedy.
func (p *Proposal) conflictWith(base *corev1.Pod) (_ string, hasConflict bool) {
	if user := overlay.UserOf(base); user != 0 {
		return fmt.Sprintf("runs it as the user %d, as kubeadm's RootlessControlPlane does. That user could not read "+
			"the settings' files, which only root may. "+
			"Switch that feature gate off, and have kubeadm write the manifest again.", user), true
	}

	wanted, _ := check.Arguments(p.Inputs.Spec().Arguments) // The checks report its faults.
	for _, flag := range listFlags {
		own := overlay.Flag(base, flag)
		if own != "" && wanted[flag] != nil && own != strings.Join(wanted[flag], ",") {
			return fmt.Sprintf("has a --%[1]s of its own, and the scheduler would join the two lists. "+
				"Remove %[1]s from spec.arguments of %s, or from that manifest and kubeadm's scheduler.extraArgs.",
				flag, settingsv1.Source), true
		}
	}
	return "", false
}

// foreignSchedulers returns an Obstacle if some node has a scheduler that could lead, but can get no overlay.
func (p *Proposal) foreignSchedulers() *Obstacle {
	if len(p.Bases.Foreign) == 0 {
		return nil
	}
	return &Obstacle{Reason: rollout.NoSchedulerToManage, Message: fmt.Sprintf(
		"The scheduler on %s is not kubeadm's, which has the container kube-scheduler and --kubeconfig=%s, "+
			"so no change is rolled out. `kubeadm init phase control-plane scheduler` writes such a manifest.",
		strings.Join(p.Bases.Foreign, ", "), p.Inputs.Layout.Files.Kubeconfig)}
}

// NothingToManage returns the Obstacle for a cluster in which no node has a base.
func NothingToManage(client string) *Obstacle {
	return &Obstacle{Reason: rollout.NoSchedulerToManage, Message: fmt.Sprintf(
		"There is no scheduler to manage: no control-plane node is in sight with kubeadm's static pod kube-scheduler, "+
			"so no settings can be rolled out. `%[1]s scheduler why`, `snapshot`, "+
			"`migrate -f`, `check -f`, and `preview` with --scheduler-binary work without one.", client)}
}

func (r review) manifestsConflict() *Step {
	obstacle := r.Obstacle()
	if len(r.cluster.Nodes) == 0 && !r.Inputs.Release.HasScheduler() {
		obstacle = NothingToManage(r.Inputs.Layout.Client)
	}
	if obstacle == nil {
		return nil
	}
	return &Step{
		Action: Refuse, Reason: obstacle.Reason, Cause: obstacle.Message, Message: obstacle.Message, IsObstacle: true,
	}
}

// baseIsIncompatible reports a node that the approved settings do not work on. The other nodes keep the settings.
func (r review) baseIsIncompatible() *Step {
	if !r.state.Approved.Is(r.Bundle.Hash()) {
		return nil
	}

	for _, node := range r.cluster.Nodes {
		incompatibility := r.state.IncompatibilityOn(&node)
		if incompatibility == nil {
			continue
		}

		cause := fmt.Sprintf("The settings do not work with the manifest of node %s, whose image is %s: %s.",
			node.Name, incompatibility.Image, strings.TrimRight(incompatibility.Failure, "."))
		if node.HasNoSettings() {
			cause += " That node runs kubeadm's plain scheduler."
		}
		return r.refusal(rollout.FailsOnNodeImage, cause, "Correct the settings to suit it. "+r.howToRetry())
	}
	return nil
}
