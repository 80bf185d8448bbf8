package rollout

// Reason is a condition's reason. These values are public: docs/conditions.md lists each with its remedy.
type Reason string

// Reasons for which the wanted configuration is not running.
const (
	PolicyRemoved        Reason = "PolicyRemoved"
	InputUnusable        Reason = "InputUnusable"
	ConfigurationInvalid Reason = "ConfigurationInvalid"
	ImageUnusable        Reason = "ImageUnusable"
	FixMissing           Reason = "FixMissing"
	VersionSkew          Reason = "VersionSkew"
	RehearsalFailed      Reason = "RehearsalFailed"
	RehearsalBlocked     Reason = "RehearsalBlocked"
	HarmsWorkloads       Reason = "HarmsWorkloads"
	RollingBack          Reason = "RollingBack"
	RolledBack           Reason = "RolledBack"

	NoSchedulerToManage   Reason = "NoSchedulerToManage"
	ExistingConfiguration Reason = "ExistingConfiguration"
	FailsOnNodeImage      Reason = "FailsOnNodeImage"
	ConflictsWithManifest Reason = "ConflictsWithManifest"
)

// Blocking lists the reasons for which the wanted configuration is not running.
var Blocking = []Reason{
	PolicyRemoved, InputUnusable, ConfigurationInvalid, ImageUnusable, FixMissing,
	VersionSkew, RehearsalFailed, RehearsalBlocked, HarmsWorkloads, RollingBack, RolledBack,
	NoSchedulerToManage, ExistingConfiguration, FailsOnNodeImage, ConflictsWithManifest,
}

// Reasons for Progressing.
const (
	Checking            Reason = "Checking"
	Rehearsing          Reason = "Rehearsing"
	WaitingForAPIServer Reason = "WaitingForAPIServer"
	RollingOut          Reason = "RollingOut"
	Blocked             Reason = "Blocked"
)

// Other reasons.
const (
	AsExpected                    Reason = "AsExpected"
	Installing                    Reason = "Installing"
	NoSchedulerReady              Reason = "NoSchedulerReady"
	LeaseNotRenewed               Reason = "LeaseNotRenewed"
	AttemptsFailing               Reason = "AttemptsFailing"
	NodeDrifted                   Reason = "NodeDrifted"
	SecondManifest                Reason = "SecondManifest"
	ProtectionOff                 Reason = "ProtectionOff"
	OperatorNotRunning            Reason = "OperatorNotRunning"
	SchedulerCrashing             Reason = "SchedulerCrashing"
	SchedulerNotReady             Reason = "SchedulerNotReady"
	NodeNotReady                  Reason = "NodeNotReady"
	InstallerFailing              Reason = "InstallerFailing"
	ControllerFailing             Reason = "ControllerFailing"
	Unmanaged                     Reason = "Unmanaged"
	Suspended                     Reason = "Suspended"
	UnsupportedConfigOverridesSet Reason = "UnsupportedConfigOverridesSet"
	CustomImageSet                Reason = "CustomImageSet"
	AttachLimitDisabled           Reason = "AttachLimitDisabled"
	VersionUnknown                Reason = "VersionUnknown"
)
