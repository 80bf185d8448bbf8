package migrate

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

type apiVersion int

const (
	v1alpha1 apiVersion = iota + 1
	v1alpha2
	v1beta1
	v1beta2
	v1beta3
	v1
)

const group = "kubescheduler.config.k8s.io/"

var apiVersions = map[string]apiVersion{
	"componentconfig/v1alpha1": v1alpha1,
	group + "v1alpha1":         v1alpha1,
	group + "v1alpha2":         v1alpha2,
	group + "v1beta1":          v1beta1,
	group + "v1beta2":          v1beta2,
	group + "v1beta3":          v1beta3,
	group + "v1":               v1,
}

// oldConfig has the fields of every version.
type oldConfig struct {
	settingsv1.Configuration
	// Extenders have a type that depends on the version.
	Extenders      json.RawMessage `json:"extenders"`
	LeaderElection struct {
		settingsv1.LeaderElection
		LockObjectName      string `json:"lockObjectName"`
		LockObjectNamespace string `json:"lockObjectNamespace"`
	} `json:"leaderElection"`

	HealthzBindAddress string `json:"healthzBindAddress"`
	MetricsBindAddress string `json:"metricsBindAddress"`
	DisablePreemption  bool   `json:"disablePreemption"`
	BindTimeoutSeconds *int64 `json:"bindTimeoutSeconds"`

	// The remaining fields exist only in v1alpha1, which had no profiles.
	SchedulerName                  string                    `json:"schedulerName"`
	Plugins                        settingsv1.Plugins        `json:"plugins"`
	PluginConfig                   []settingsv1.PluginConfig `json:"pluginConfig"`
	HardPodAffinitySymmetricWeight *int32                    `json:"hardPodAffinitySymmetricWeight"`
	AlgorithmSource                struct {
		Provider string          `json:"provider"`
		Policy   *policyLocation `json:"policy"`
	} `json:"algorithmSource"`
}

var onlyInV1alpha1 = []string{
	"schedulerName", "plugins", "pluginConfig", "hardPodAffinitySymmetricWeight", "algorithmSource",
}

// decoding returns options that decode a file as strictly as the schedulers of its version did.
func (v apiVersion) decoding() yamldoc.Options {
	isLoose := func(path string) bool { return v <= v1alpha2 && (inExtender(path) || strings.Contains(path, ".args.")) }
	return yamldoc.Options{
		AnyCase: isLoose,
		Ignores: func(path string) bool { return v == v1alpha1 || isLoose(path) },
		RawType: func(parent *yaml.Node) reflect.Type {
			switch {
			case yamldoc.Child(parent, "name") != nil:
				return argsType(yamldoc.Scalar(parent, "name"))
			case v <= v1alpha2:
				return reflect.TypeFor[[]legacyExtender]()
			}
			return reflect.TypeFor[[]settingsv1.Extender]()
		},
	}
}

func (m *migration) configuration(root *yaml.Node) {
	version := apiVersions[yamldoc.Scalar(root, "apiVersion")]
	root, unread := withoutUnread(root, version)

	var old oldConfig
	m.lines, m.Notes = yamldoc.Decode(root, &old, version.decoding())
	maps.Copy(m.lines, unread)
	if version == 0 {
		m.Notes = nil // Without a known version, the other findings mean nothing.
		m.fail("apiVersion", "must be %s and one of v1alpha1, v1alpha2, v1beta1, v1beta2, v1beta3 and v1, but is %q",
			group, yamldoc.Scalar(root, "apiVersion"))
		return
	}
	for _, field := range slices.Sorted(maps.Keys(unread)) {
		m.note(field, "was not part of v1alpha1, so the scheduler ignored it; it is left out")
	}
	for _, field := range onlyInV1alpha1 {
		if version > v1alpha1 && m.lines[field] > 0 {
			m.fail(field, "is a field of v1alpha1 alone; remove it, or give the file that version")
		}
	}
	if m.Notes.Refuses() {
		return
	}

	m.Config = old.Configuration
	m.Config.Extenders = m.oldExtenders(old.Extenders, version)
	m.Config.LeaderElection = m.leaderElection(old)
	m.Config.Profiles = m.profiles(old, version)
	m.bindAddress("healthzBindAddress", old.HealthzBindAddress)
	m.bindAddress("metricsBindAddress", old.MetricsBindAddress)
}

// withoutUnread removes profiles and extenders from a v1alpha1 file, since that version ignored them.
// It also returns the lines of the removed fields.
func withoutUnread(root *yaml.Node, version apiVersion) (*yaml.Node, yamldoc.Lines) {
	unread := yamldoc.Lines{}
	for _, field := range []string{"profiles", "extenders"} {
		if node := yamldoc.Child(root, field); node != nil && version == v1alpha1 {
			root = yamldoc.With(root, field, nil)
			unread[field] = node.Line
		}
	}
	return root, unread
}

func (m *migration) oldExtenders(raw json.RawMessage, version apiVersion) (extenders []settingsv1.Extender) {
	// Decoding has checked the types.
	if version > v1alpha2 {
		_ = json.Unmarshal(raw, &extenders)
		return extenders
	}
	var legacy []legacyExtender
	_ = json.Unmarshal(raw, &legacy)
	return m.extenders(legacy)
}

func (m *migration) leaderElection(old oldConfig) settingsv1.LeaderElection {
	election := old.LeaderElection.LeaderElection
	election.ResourceName = cmp.Or(election.ResourceName, old.LeaderElection.LockObjectName)
	election.ResourceNamespace = cmp.Or(election.ResourceNamespace, old.LeaderElection.LockObjectNamespace)
	if election.ResourceLock != "" && election.ResourceLock != "leases" {
		m.note("leaderElection.resourceLock", "is left out: the lock is always a Lease now, and not %q",
			election.ResourceLock)
		election.ResourceLock = ""
	}
	return election
}

func (m *migration) bindAddress(field, address string) {
	const replacement = "the scheduler serves only HTTPS now, on its --secure-port"
	isDefaultOrOff := address == "0.0.0.0:10251" || strings.HasSuffix(address, ":0")
	switch {
	case address == "":
	case isDefaultOrOff:
		m.note(field, "is left out: %s", replacement)
	default:
		m.lose(field, "has no equivalent: %s", replacement)
	}
}

// profiles converts the profiles, and copies into each the settings that older versions had at the top level.
func (m *migration) profiles(old oldConfig, version apiVersion) []settingsv1.Profile {
	profiles := old.Profiles
	if len(profiles) == 0 {
		profiles = []settingsv1.Profile{
			{SchedulerName: old.SchedulerName, Plugins: old.Plugins, PluginConfig: old.PluginConfig},
		}
	}
	if len(profiles) == 1 {
		profiles[0].SchedulerName = cmp.Or(profiles[0].SchedulerName, schedconfig.DefaultProfile)
	}

	defaults := m.defaultScorers(old, version)
	for i := range profiles {
		p := oldProfile{migration: m, version: version, Profile: &profiles[i]}
		if len(old.Profiles) > 0 {
			p.prefix = entry("profiles", i) + "."
		}
		p.convert(defaults)

		if old.DisablePreemption {
			disable(p.Profile, postFilter, "DefaultPreemption")
		}
		if old.BindTimeoutSeconds != nil {
			editArgs(p.Profile, volumeBinding, func(args *schedulerv1.VolumeBindingArgs) {
				args.BindTimeoutSeconds = cmp.Or(args.BindTimeoutSeconds, old.BindTimeoutSeconds)
			})
		}
		if old.HardPodAffinitySymmetricWeight != nil {
			editArgs(p.Profile, podAffinity, func(args *schedulerv1.InterPodAffinityArgs) {
				args.HardPodAffinityWeight = cmp.Or(args.HardPodAffinityWeight, old.HardPodAffinitySymmetricWeight)
			})
		}
	}
	return profiles
}
