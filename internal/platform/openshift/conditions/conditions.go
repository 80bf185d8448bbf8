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

// Conditions that OpenShift's tests require.
// Each covers one part of the operator, and repeats what other conditions say.
const (
	BackingResourcesDegraded    = "BackingResourceControllerDegraded"
	OtherResourcesDegraded      = "KubeControllerManagerStaticResourcesDegraded" // The stock operator misnames it.
	InstallerPendingDegraded    = "InstallerPodPendingDegraded"
	InstallerWaitingDegraded    = "InstallerPodContainerWaitingDegraded"
	InstallerNetworkingDegraded = "InstallerPodNetworkingDegraded"
	MissingStaticPodDegraded    = "MissingStaticPodControllerDegraded"
	StaticPodsDegraded          = "StaticPodsDegraded"
	TargetConfigDegraded        = "TargetConfigControllerDegraded"
)

// OfParts lists the conditions that OpenShift's tests require.
var OfParts = []string{
	BackingResourcesDegraded, OtherResourcesDegraded, InstallerPendingDegraded, InstallerWaitingDegraded,
	InstallerNetworkingDegraded, MissingStaticPodDegraded, StaticPodsDegraded, TargetConfigDegraded,
}

// PipelineDegraded is true while the sync of the pipeline controller fails.
const PipelineDegraded = "TargetConfigDegraded"

// OwnConditions are the conditions that only this operator writes.
// The stock operator would never update or remove them.
var OwnConditions = []string{
	ConfigurationDegraded, ConfigurationProgressing, FixesCarried,
	PipelineDegraded, "StaticResourcesDegraded", "PolicyMirrorDegraded", NodeRepairDegraded,
}

var sharedConditions = []string{
	InstallerControllerDegraded, NodeInstallerDegraded, NodeInstallerProgressing, StaticPodsAvailable,
	NodeControllerDegraded, GuardControllerDegraded, OverridesUpgradeable,
	"ConfigObservationDegraded", "ResourceSyncControllerDegraded", "RevisionControllerDegraded",
}

// All lists the conditions that some controller of this operator writes.
func All() []string { return slices.Concat(OwnConditions, sharedConditions, OfParts) }

// IsKeptCurrent reports whether a condition is among All.
func IsKeptCurrent(condition string) bool { return slices.Contains(All(), condition) }
