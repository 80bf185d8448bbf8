package twin

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Scheduler is all that decides where a scheduler puts pods.
type Scheduler struct {
	Image   string   `json:"image"`
	Command []string `json:"command,omitempty"`
	// Config has no real extender address. See WithoutExtenderAddresses.
	Config settingsv1.Configuration `json:"config"`
	// Flags are those that switch features on and off.
	Flags []string `json:"flags,omitempty"`
	// FilesCopy names the Secret with the scheduler's files.
	// They may hold credentials, so it is set only if a plugin's arguments refer to them.
	FilesCopy string `json:"filesCopy,omitempty"`
}

// GatesFlag is the scheduler's flag for feature gates.
const GatesFlag = "--feature-gates"

var featureFlags = []string{GatesFlag, "--emulated-version", "--min-compatibility-version"}

// SchedulerOf returns the Scheduler that a Bundle runs.
func SchedulerOf(rendered bundle.Bundle) Scheduler {
	container := rendered.Scheduler()
	flags := slices.DeleteFunc(bundle.Arguments(container), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return !slices.Contains(featureFlags, name)
	})

	program := rendered.Program()
	config := WithoutExtenderAddresses(rendered.Config())
	scheduler := Scheduler{Image: program.Image, Command: program.Command, Config: config, Flags: flags}
	if scheduler.Config.ArgsMention(check.FilesDir) {
		scheduler.FilesCopy = rendered.FilesCopy()
	}
	return scheduler
}

// Program returns the image and the command that run the Scheduler in a pod.
func (s Scheduler) Program() bundle.Program {
	return bundle.Program{Image: s.Image, Command: s.Command}
}

// WithoutExtenderAddresses keeps of each extender only the resources that it manages, and whether it filters.
func WithoutExtenderAddresses(config settingsv1.Configuration) settingsv1.Configuration {
	var kept []settingsv1.Extender
	for _, extender := range binderconfig.Without(config).Extenders {
		short := settingsv1.Extender{URLPrefix: "http://extender.invalid", ManagedResources: extender.ManagedResources}
		if extender.FilterVerb != "" {
			short.FilterVerb = "filter"
		}
		kept = append(kept, short)
	}
	config.Extenders = kept
	return config
}

// Serves reports whether the scheduler has a profile of this name.
func (s Scheduler) Serves(profile string) bool {
	return slices.Contains(s.Config.ProfileNames(), profile)
}

// SwitchesOff reports whether the scheduler's flags disable a feature gate.
func (s Scheduler) SwitchesOff(gate string) bool {
	var values []string
	for _, flag := range s.Flags {
		if value, isGates := strings.CutPrefix(flag, GatesFlag+"="); isGates {
			values = append(values, value)
		}
	}
	gates, _ := check.Gates(values) // The flags have already been validated.
	isOn, isSet := gates[gate]
	return isSet && !isOn
}

// ConfigFile returns the configuration file for running in a twin, with the twin's own QPS, backoff and parallelism.
func (s Scheduler) ConfigFile(kubeconfig string, cpus int) ([]byte, error) {
	// No extender is called: a bind verb would bind real pods, and some extenders reserve devices while they filter.
	config := WithoutExtenderAddresses(s.Config)
	for i := range config.Extenders {
		config.Extenders[i].FilterVerb = ""
	}

	config.LeaderElection = settingsv1.LeaderElection{LeaderElect: new(false)}
	config.ClientConnection = settingsv1.ClientConnection{
		Kubeconfig:  kubeconfig,
		ContentType: runtime.ContentTypeProtobuf,
		QPS:         1e6,
		Burst:       1e6,
	}
	config.PodInitialBackoffSeconds = new(int64(1))
	config.PodMaxBackoffSeconds = new(int64(1))
	config.Parallelism = new(int32(cpus))
	return yamldoc.Marshal(config)
}

// Args returns the arguments that start the scheduler with a file from ConfigFile, and with no port of its own.
func (s Scheduler) Args(configFile string) []string {
	return append([]string{"--config=" + configFile, "--secure-port=0"}, s.Flags...)
}
