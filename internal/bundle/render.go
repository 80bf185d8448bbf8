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

// Render checks the inputs and renders their Bundle. The Bundle is nil exactly when a finding is an error.
func Render(in Inputs) (Bundle, finding.List) {
	pod, config, findings := RenderScheduler(in)
	if findings.Refuses() {
		return nil, findings
	}

	bundle := Bundle{
		PodConfigMap:    {PodKey: PodText(pod), forceKey: in.Spec().ForceRedeploymentReason},
		ConfigConfigMap: {ConfigKey: config},
	}
	if in.Image.Version != "" {
		bundle[PodConfigMap][schedulerKey] = in.Image.Version
	}
	if in.Release.Version != "" {
		bundle[PodConfigMap][releaseKey] = in.Release.Version
	}
	if in.Layout.SuppliesCredentials() {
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

// Check returns the same findings as Render. It is much faster, since it does not build the pod.
func Check(in Inputs) finding.List {
	_, _, findings := renderSettings(in)
	return findings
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
	if faults := in.Faults(); faults != nil {
		return "", nil, faults.WithRemedies(in.Layout.Client)
	}

	spec := in.Spec()
	config, configFindings := renderConfig(in, spec)
	flags, flagFindings := renderFlags(in, spec)
	findings = append(configFindings.Capped(), flagFindings...)
	if !findings.Refuses() {
		findings = append(findings, imageFindings(in)...)
	}
	return config, flags, findings.WithRemedies(in.Layout.Client)
}

// imageFindings warns of a spec.image without a fixed tag, and refuses plugins that need a spec.image if none is set.
func imageFindings(in Inputs) finding.List {
	program := in.Program()
	object, _ := in.Object()
	switch {
	case program.IsCustom() && movingTag.MatchString(program.Image):
		moving := finding.Warnf("spec.image",
			"has no fixed tag, so each node may pull another scheduler than was rehearsed; name a version or a digest")
		return finding.List{moving}.From(object.Source)
	case !program.IsCustom() && object.Sets(ConfigSetting):
		scheduler := check.Scheduler{Version: in.Image.ParsedVersion()}
		return object.locate(ConfigSetting, check.AddedPlugins(*object.Spec.Configuration, scheduler))
	}
	return nil
}

// movingTag matches an image with the tag latest, or with none.
var movingTag = regexp.MustCompile(`(^|/)[^/:@]+(:latest)?$`)

func renderConfig(in Inputs, spec settingsv1.Spec) (string, finding.List) {
	config, err := schedconfig.Preset(spec.Preset, in.Layout.Files.Kubeconfig, in.Layout.LeaderElection)
	if err != nil {
		return "", in.partFor(PresetSetting).locate(PresetSetting, finding.List{finding.Errorf("", "%v", err)})
	}

	part := in.partFor(ConfigSetting)
	var findings finding.List
	if spec.Configuration != nil {
		config, findings = mergeWithPreset(in, config, *spec.Configuration)
		findings = part.locate(ConfigSetting, findings)
	}
	if !findings.Refuses() && spec.KeepRoomAfterBindingError {
		findings = append(findings, check.Binder(config, in.Image.ParsedVersion()).From(settingsv1.Source)...)
		config.Extenders = append(config.Extenders, binderconfig.Extender(binderconfig.Port, check.ResourceDir))
	}
	if findings.Refuses() {
		return "", findings
	}

	text, err := yamldoc.Marshal(config)
	var faults finding.List
	if err != nil {
		faults = finding.List{finding.Errorf("", "cannot be written as YAML: %v", err)}
	} else if len(text) > yamldoc.MaxSize {
		const tooLarge = "has %d bytes with every alias expanded, and the limit is 256 KiB"
		faults = finding.List{finding.Errorf("", tooLarge, len(text))}
	}
	return string(text), append(findings, part.locate(ConfigSetting, faults)...)
}

func mergeWithPreset(in Inputs, preset, written settingsv1.Configuration) (settingsv1.Configuration, finding.List) {
	user, findings := schedconfig.Complete(written)
	if findings != nil {
		return preset, findings
	}

	scheduler := check.Scheduler{
		Version:       in.Image.ParsedVersion(),
		MayAddPlugins: in.Program().IsCustom() || in.SchedulerIsChosen,
	}
	findings = slices.Concat(
		check.Connection(user, in.Layout), check.Credentials(user, in.Layout), check.Config(user, scheduler))
	if in.Files.areKnown() {
		findings = append(findings, check.Files(user, in.Files.Keys)...)
	}
	if findings.Refuses() {
		return preset, findings
	}

	merged, err := schedconfig.Merge(preset, user)
	if err != nil {
		return preset, finding.List{finding.Errorf("profiles", "%v", err)}
	}
	return merged, append(findings, check.AfterMerge(user, merged)...)
}

// mustYAML writes a Kubernetes type whose text has been checked; failing is a programming error.
func mustYAML[T any](object T) string {
	text, err := yamldoc.Marshal(object)
	if err != nil {
		panic(err)
	}
	return string(text)
}
