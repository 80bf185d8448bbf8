// Package conditions names the conditions of OpenShift's objects, and reads them.
package conditions

import "slices"

// Conditions of the KubeScheduler object that the stock operator does not know.
const (
	ConfigurationDegraded    = "ConfigurationDegraded"
	ConfigurationProgressing = "ConfigurationProgressing"
	FixesCarried             = "FailureHandlingFixesCarried"
)

// Conditions that the stock operator writes too.
const (
	InstallerControllerDegraded = "InstallerControllerDegraded"
	NodeInstallerDegraded       = "NodeInstallerDegraded"
	NodeInstallerProgressing    = "NodeInstallerProgressing"
	StaticPodsAvailable         = "StaticPodsAvailable"
	NodeControllerDegraded      = "NodeControllerDegraded"
	GuardControllerDegraded     = "GuardControllerDegraded"
	OverridesUpgradeable        = "UnsupportedConfigOverridesUpgradeable"
	// NodeRepairDegraded is true while the installer of a repair cannot be created.
	NodeRepairDegraded = "NodeRepairDegraded"
)

// OwnConditions are those that the stock operator would leave behind.
var OwnConditions = []string{
	ConfigurationDegraded, ConfigurationProgressing, FixesCarried,
	"TargetConfigDegraded", "StaticResourcesDegraded", "PolicyMirrorDegraded", NodeRepairDegraded,
}

var sharedConditions = []string{
	InstallerControllerDegraded, NodeInstallerDegraded, NodeInstallerProgressing, StaticPodsAvailable,
	NodeControllerDegraded, GuardControllerDegraded, OverridesUpgradeable,
	"ConfigObservationDegraded", "ResourceSyncControllerDegraded", "RevisionControllerDegraded",
}

// IsKeptCurrent reports whether some controller of this operator writes a condition.
func IsKeptCurrent(condition string) bool {
	return slices.Contains(OwnConditions, condition) || slices.Contains(sharedConditions, condition)
}
