package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
)

// DescribeChange names what differs between two Bundles, in terms of where an administrator sets it.
func DescribeChange(from, to Bundle) string {
	switch {
	case len(from) == 0:
		return "first install"
	case from.HasNoSettings():
		return "first settings"
	case to.HasNoSettings():
		return "settings removed"
	case from.Stock():
		return "takeover from the stock operator"
	}

	var changes []string
	isNewProgram := !from.Program().Equal(to.Program())
	switch {
	case isNewProgram && to.Program().IsCustom():
		changes = append(changes, fmt.Sprintf("image %s with scheduler %s", to.Program().Image, to.SchedulerVersion()))
	case isNewProgram && to.Program().Image == "":
		changes = append(changes, "back to the nodes' own image")
	case isNewProgram || from.Release() != to.Release():
		changes = append(changes, fmt.Sprintf("release %s with scheduler %s", to.Release(), to.SchedulerVersion()))
	}
	if !from.SharesConfigWith(to) {
		fields := change.Between(binderconfig.Without(from.Config()), binderconfig.Without(to.Config()))
		changes = append(changes, strings.TrimSuffix("configuration changed: "+fields.Summary(3), ": "))
	}
	if to.HasBinder() && !from.HasBinder() {
		changes = append(changes, "keepRoomAfterBindingError switched on")
	} else if from.HasBinder() && !to.HasBinder() {
		changes = append(changes, "keepRoomAfterBindingError switched off")
	}
	if from.FilesCopy() != to.FilesCopy() {
		changes = append(changes, "secret files changed")
	}

	flags := ChangedFlags(from, to)
	if len(flags) > 0 {
		changes = append(changes, strings.Join(flags[:min(len(flags), 5)], ", ")+" changed")
	}
	if from.ForceRedeploymentReason() != to.ForceRedeploymentReason() {
		changes = append(changes, "forced redeployment")
	}

	if len(changes) == 0 {
		return "pod or kubeconfig changed"
	}
	return strings.Join(changes, "; ")
}

// ChangedFlags names the scheduler's flags that differ between two Bundles.
func ChangedFlags(from, to Bundle) []string {
	before := from.Scheduler().Args
	after := to.Scheduler().Args
	var names []string
	for _, arg := range slices.Concat(before, after) {
		if !slices.Contains(before, arg) || !slices.Contains(after, arg) {
			name, _, _ := strings.Cut(arg, "=")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
