package bundle

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// maxForceReason keeps the Bundles that the operator remembers within one config map.
const maxForceReason = 4 << 10

// Render checks the inputs and renders their Bundle. The Bundle is nil exactly when a finding is an error.
func Render(in Inputs) (Bundle, finding.List) {
	pod, config, findings := RenderScheduler(in)
	findings = append(findings, forceFindings(in)...)
	if findings.Refuses() {
		return nil, findings
	}

	bundle := Bundle{
		PodConfigMap:    {PodKey: PodText(pod), forceKey: in.Flat().ForceRedeploymentReason},
		ConfigConfigMap: {ConfigKey: config},
	}
	if in.Program().Image != "" || !in.Layout.Overlays {
		bundle[PodConfigMap][schedulerKey] = in.Image.Version
	}
	if !in.Layout.Overlays {
		bundle[PodConfigMap][releaseKey] = in.Release.Version
		kubeconfig := schedulerKubeconfig(in.Layout.Files, in.APIServerURL)
		bundle[KubeconfigConfigMap] = map[string]string{KubeconfigKey: kubeconfig}
		bundle[SyncerKubeconfigConfigMap] = map[string]string{KubeconfigKey: sidecarKubeconfig(in.Layout.Recovery)}
	}
	if in.Program().IsCustom() {
		bundle[PodConfigMap][customKey] = "true"
	}
	if in.FilesCopy() != "" {
		bundle[PodConfigMap][FilesKey] = in.FilesCopy()
	}

	bundle[PodConfigMap][HashKey] = bundle.contentHash()
	return bundle, findings
}

// Check returns what Render finds, in a fraction of the time.
func Check(in Inputs) finding.List {
	_, _, findings := renderSettings(in)
	return append(findings, forceFindings(in)...)
}

func forceFindings(in Inputs) finding.List {
	if len(in.ForceRedeploymentReason) <= maxForceReason {
		return nil
	}
	tooLong := finding.Errorf("spec.forceRedeploymentReason",
		"has %d bytes and the limit is 4 KiB; use a short text, such as the date", len(in.ForceRedeploymentReason))
	return finding.List{tooLong}.From(in.Layout.Sources.Operator)
}

// RenderScheduler returns the pod and its configuration file, unless a finding is an error.
func RenderScheduler(in Inputs) (*corev1.Pod, string, finding.List) {
	config, flags, findings := renderSettings(in)
	if findings.Refuses() {
		return nil, "", findings
	}
	return staticPod(in, flags), config, findings
}

func renderSettings(in Inputs) (config string, flags []string, findings finding.List) {
	conflicts := in.conflictsOver(TwoPlaced...)
	if conflicts != nil {
		return "", nil, conflicts
	}

	flat := in.Flat()
	config, findings = renderConfig(flat)
	flags, flagFindings := renderFlags(flat)
	if in.ObjectSets(ArgumentsSetting) && in.Choices().Arguments[check.MasterFlag] != nil {
		owned := finding.Errorf(ArgumentsSetting.inObject().Field+"."+check.MasterFlag,
			"--master would change the connection to the API server, which the operator owns; remove it")
		return "", nil, finding.List{owned}.From(settingsv1.Source)
	}
	findings = in.relocate(append(findings.Capped(), flagFindings...)).Reworded(in.Layout.Advise)
	if !findings.Refuses() {
		findings = append(findings, imageFindings(in)...)
	}
	return config, flags, findings
}

// imageFindings are about what SchedulerSettings says of the image, or leaves unsaid.
func imageFindings(in Inputs) finding.List {
	var findings finding.List
	program := in.Program()

	switch {
	case program.IsCustom() && movingTag.MatchString(program.Image):
		findings = finding.List{finding.Warnf("spec.image",
			"has no fixed tag, so each node may pull another scheduler than was rehearsed; name a version or a digest")}
	case !program.IsCustom() && in.ObjectSets(ConfigSetting):
		findings = check.AddedPlugins(*in.Settings.Configuration, check.Scheduler{Version: in.Image.ParsedVersion()})
		for i := range findings {
			findings[i].Field = ConfigSetting.inObject().Field + "." + findings[i].Field
		}
	}
	return findings.From(settingsv1.Source)
}

// movingTag matches an image with the tag latest, or with none.
var movingTag = regexp.MustCompile(`(^|/)[^/:@]+(:latest)?$`)

func renderConfig(in Inputs) (string, finding.List) {
	config, err := schedconfig.Preset(in.Preset, in.Layout.Files.Kubeconfig, in.Layout.LeaderElection)
	if err != nil {
		return "", finding.List{finding.Errorf("spec.profile", "%v", err)}.From(in.Layout.Sources.Preset)
	}
	var findings finding.List
	if in.Config != nil {
		config, findings = overlay(config, in)
	}
	findings = findings.From(in.Layout.Sources.Config)
	if !findings.Refuses() && in.Settings != nil && in.Settings.KeepRoomAfterBindingError {
		findings = append(findings, check.Binder(config, in.Image.ParsedVersion()).From(settingsv1.Source)...)
		config.Extenders = append(config.Extenders, binderconfig.Extender(binderconfig.Port, check.ResourceDir))
	}
	if findings.Refuses() {
		return "", findings
	}

	text, err := yamldoc.Marshal(config)
	if err != nil {
		findings = append(findings, finding.Errorf("", "cannot be written as YAML: %v", err))
	} else if len(text) > yamldoc.MaxSize {
		tooLarge := finding.Errorf("", "has %d bytes with every alias expanded, and the limit is 256 KiB", len(text))
		findings = append(findings, tooLarge)
	}
	return string(text), findings.From(in.Layout.Sources.Config)
}

func overlay(preset settingsv1.Configuration, in Inputs) (settingsv1.Configuration, finding.List) {
	raw, findings := FileIn(in.Config, ConfigKey)
	if findings != nil {
		return preset, findings
	}
	user, lines, findings := schedconfig.Parse(raw)
	if findings != nil {
		return preset, findings
	}
	scheduler := check.Scheduler{
		Version:       in.Image.ParsedVersion(),
		MayAddPlugins: in.Program().IsCustom() || in.SchedulerIsChosen,
	}
	findings = slices.Concat(
		check.Connection(user, in.Layout), check.Credentials(user, in.Layout.Namespace), check.Config(user, scheduler))
	if in.Files.areKnown() {
		findings = append(findings, check.Files(user, in.Files.Keys)...)
	}
	if findings.Refuses() {
		return preset, lines.Locate(findings)
	}
	merged, err := schedconfig.Merge(preset, user)
	if err != nil {
		return preset, finding.List{finding.Errorf("profiles", "%v", err)}
	}
	return merged, lines.Locate(append(findings, check.Merged(user, merged)...))
}

// mustYAML writes a Kubernetes type whose text has been checked; failing is a programming error.
func mustYAML[T any](object T) string {
	text, err := yamldoc.Marshal(object)
	if err != nil {
		panic(err)
	}
	return string(text)
}
