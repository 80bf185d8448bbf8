package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// The names of a Bundle's config maps, and of the files in them. They are stored in clusters, so they must not change.
const (
	PodConfigMap              = "kube-scheduler-pod"
	ConfigConfigMap           = "config"
	KubeconfigConfigMap       = "scheduler-kubeconfig"
	SyncerKubeconfigConfigMap = "kube-scheduler-cert-syncer-kubeconfig"

	PodKey        = "pod.yaml"
	ConfigKey     = "config.yaml"
	KubeconfigKey = "kubeconfig"
)

// More keys of the pod's config map.
const (
	// HashKey is absent from a revision that the stock operator made.
	HashKey      = "bundle-hash"
	forceKey     = "forceRedeploymentReason"
	releaseKey   = "version"
	schedulerKey = "scheduler-version"
	// customKey is present if an administrator chose the image.
	customKey = "custom-image"
)

// ConfigMaps names a Bundle's config maps in the order that they are written. The pod's, with the hash, is last.
var ConfigMaps = []string{
	ConfigConfigMap,
	KubeconfigConfigMap,
	SyncerKubeconfigConfigMap,
	PodConfigMap,
}

// Bundle is all that is rendered for one revision: the data of each of ConfigMaps. Certificates are not part of it.
// It holds files and not parsed fields, so that a rollback can restore unchanged a revision that another release, or
// the stock operator, made.
type Bundle map[string]map[string]string

// Hash identifies the Bundle, and is the same with or without a serving certificate. It is "" for an empty Bundle.
func (b Bundle) Hash() string {
	hash := b[PodConfigMap][HashKey]
	if hash != "" || len(b) == 0 {
		return hash
	}
	return b.contentHash()
}

func (b Bundle) contentHash() string {
	var content []byte
	for _, name := range ConfigMaps {
		for _, key := range slices.Sorted(maps.Keys(b[name])) {
			if key != HashKey {
				content = fmt.Appendf(content, "%q %q %q\n", name, key, b[name][key])
			}
		}
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// Intact reports whether the files still match the hash. The Bundle must be without a serving certificate.
func (b Bundle) Intact() bool { return b.Hash() == b.contentHash() }

// Equal compares every file.
func (b Bundle) Equal(other Bundle) bool {
	return !slices.ContainsFunc(ConfigMaps, func(name string) bool { return !maps.Equal(b[name], other[name]) })
}

// Stock reports whether the stock operator rendered the Bundle.
func (b Bundle) Stock() bool { return len(b) > 0 && b[PodConfigMap][HashKey] == "" }

// Release is the version of the release that rendered the Bundle.
func (b Bundle) Release() string { return b[PodConfigMap][releaseKey] }

// SchedulerVersion is the Kubernetes version that the scheduler's image reported. It is "" in a stock Bundle.
func (b Bundle) SchedulerVersion() string { return b[PodConfigMap][schedulerKey] }

// ForceRedeploymentReason is the value of spec.forceRedeploymentReason that the Bundle was rendered with.
func (b Bundle) ForceRedeploymentReason() string { return b[PodConfigMap][forceKey] }

// PodText is the static pod's manifest.
func (b Bundle) PodText() string { return b[PodConfigMap][PodKey] }

// ConfigText is the scheduler's configuration file.
func (b Bundle) ConfigText() string { return b[ConfigConfigMap][ConfigKey] }

// Config parses as much of the configuration as it can, since a stock Bundle may hold an older format.
// The result has at least one profile.
func (b Bundle) Config() settingsv1.Configuration {
	var config settingsv1.Configuration
	_ = yaml.Unmarshal([]byte(b.ConfigText()), &config)
	if len(config.Profiles) == 0 {
		config.Profiles = []settingsv1.Profile{{}}
	}
	config.Profiles[0].SchedulerName = cmp.Or(config.Profiles[0].SchedulerName, schedconfig.DefaultProfile)
	return config
}

// HasBinder reports whether the configuration has the binder, which spec.keepRoomAfterBindingError adds.
func (b Bundle) HasBinder() bool { return binderconfig.In(b.Config()) }

// SharesConfigWith reports whether two Bundles have the same configuration, apart from the binder.
func (b Bundle) SharesConfigWith(other Bundle) bool {
	if b.HasBinder() == other.HasBinder() {
		return b.ConfigText() == other.ConfigText()
	}
	return len(change.Between(binderconfig.Without(b.Config()), binderconfig.Without(other.Config()))) == 0
}

// Scheduler returns the scheduler's container, or an empty one if the pod cannot be read.
func (b Bundle) Scheduler() corev1.Container {
	pod := b.pod()
	if pod != nil {
		return pod.Spec.Containers[0]
	}
	return corev1.Container{}
}

func (b Bundle) pod() *corev1.Pod {
	pod := &corev1.Pod{}
	if yaml.Unmarshal([]byte(b.PodText()), pod) != nil || len(pod.Spec.Containers) == 0 {
		return nil
	}
	return pod
}

var gatesFlag = regexp.MustCompile(`--feature-gates=(\S+)`)

// Fixes returns the status of each failure-handling fix in the Bundle's scheduler, or nil if its version is not known.
func (b Bundle) Fixes() []fixes.Status {
	version := Image{Version: b.SchedulerVersion()}.ParsedVersion()
	if version == nil {
		return nil
	}
	scheduler := fixes.Scheduler{Version: version, Profiles: b.Config().Profiles, HasBinder: b.HasBinder()}
	var values []string
	for _, match := range gatesFlag.FindAllStringSubmatch(strings.Join(b.Scheduler().Args, " "), -1) {
		values = append(values, match[1])
	}
	scheduler.Gates, _ = check.Gates(values)
	return fixes.Of(scheduler)
}

// ProfileOrDefault returns the name of a profile if the Bundle has it, and otherwise the default profile's.
func (b Bundle) ProfileOrDefault(name string) string {
	if slices.Contains(b.Config().ProfileNames(), name) {
		return name
	}
	return schedconfig.DefaultProfile
}

// Revisioned names one revision's copy of a config map or secret.
func Revisioned(name string, revision int32) string { return fmt.Sprintf("%s-%d", name, revision) }

// ReadBundle reads a Bundle from a revision's config maps. Revision 0 means those that revisions are copied from.
func ReadBundle(revision int32, get func(name string) (*corev1.ConfigMap, error)) (Bundle, error) {
	bundle := Bundle{}
	for _, name := range ConfigMaps {
		objectName := name
		if revision > 0 {
			objectName = Revisioned(name, revision)
		}
		configMap, err := get(objectName)
		if err != nil {
			return nil, err
		}
		bundle[name] = maps.Clone(configMap.Data)
	}
	return bundle, nil
}
