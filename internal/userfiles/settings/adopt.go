package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// NodeSettings are what one node's own manifest gives its scheduler.
type NodeSettings struct {
	Node string
	// Flags have the form --name=value. Config is nil without --config.
	Flags  []string
	Config *File
}

// Adoption is one node's configuration, converted to a SchedulerSettings object. Its JSON form is a public format.
type Adoption struct {
	Node string `json:"node"`
	// Settings is a file for `apply`. It is "" if the configuration cannot be read.
	Settings string `json:"settings"`
	// Secret holds the private keys that were inline in the configuration. It is nil if there were none.
	Secret   *corev1.Secret `json:"-"`
	Findings finding.List   `json:"findings"`
	// Differences say how each other node is unlike Node.
	Differences finding.List `json:"differences"`
}

// Adopt converts the chosen node's configuration to a SchedulerSettings object.
// If chosen is "", it takes the configuration that most nodes have.
func Adopt(layout *distribution.Layout, nodes []NodeSettings, chosen string) Adoption {
	byRank := func(a, b NodeSettings) int { return a.rank(nodes, chosen) - b.rank(nodes, chosen) }
	source := slices.MaxFunc(nodes, byRank)
	adoption := Adoption{Node: source.Node, Findings: finding.List{}, Differences: finding.List{}}
	for _, node := range nodes {
		adoption.Differences = append(adoption.Differences, node.differencesFrom(source).From(node.Node)...)
	}

	hasConfig := func(n NodeSettings) bool { return n.Config != nil }
	spec := settingsv1.Spec{ReplaceNodeConfiguration: slices.ContainsFunc(nodes, hasConfig)}
	if source.Config == nil {
		spec.Configuration = fromFlags(source.Flags)
		adoption.Settings = singleton(settingsv1.APIVersion, settingsv1.Kind, spec)
		adoption.Findings = finding.List{finding.Warnf("", "its scheduler has no --config")}.From(source.Node)
		return adoption
	}

	moved := MoveCredentials(string(source.Config.Content), layout)
	if moved.Secret != nil {
		spec.FilesSecret.Name = moved.Secret.Name
	}
	config := bundle.ConfigMapOf(moved.Settings)
	set := Set{{Config: config, Source: layout.Sources.Config, File: source.Config.Name}}
	findings := set.MapToFiles(bundle.Check(set.ApplyTo(bundle.Inputs{Layout: layout})))
	adoption.Findings = append(adoption.Findings, findings...)
	if _, _, faults := schedconfig.Parse(source.Config.Content); faults == nil {
		adoption.Settings = withConfiguration(singleton(settingsv1.APIVersion, settingsv1.Kind, spec), config)
		adoption.Secret = moved.Secret
	}
	return adoption
}

// rank scores a node as the one to adopt from. The chosen node ranks highest and a node without a configuration lowest.
// The others rank by how many nodes have the same configuration.
func (n NodeSettings) rank(all []NodeSettings, chosen string) int {
	switch {
	case n.Node == chosen:
		return len(all) + 1
	case n.Config == nil:
		return 0
	}
	differs := func(other NodeSettings) bool { return other.checkSameConfig(n) != nil }
	return len(slices.DeleteFunc(slices.Clone(all), differs))
}

func (n NodeSettings) differencesFrom(source NodeSettings) (differences finding.List) {
	if difference := n.checkSameConfig(source); difference != nil {
		differences = append(differences, finding.Warnf("", "%s; --node %s takes this node's", difference, n.Node))
	}

	var names []string
	for _, flag := range slices.Concat(n.Flags, source.Flags) {
		name, _, _ := strings.Cut(flag, "=")
		isShared := slices.Contains(n.Flags, flag) && slices.Contains(source.Flags, flag)
		if !isShared && name != "--config" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names != nil {
		differences = append(differences, finding.Warnf("",
			"its flags differ from those of %s in %s; each node keeps its own", source.Node, strings.Join(names, ", ")))
	}
	return differences
}

// checkSameConfig returns an error if two nodes' configurations differ in more than their formatting.
func (n NodeSettings) checkSameConfig(source NodeSettings) error {
	switch {
	case n.Config == nil && source.Config == nil:
		return nil
	case n.Config == nil:
		return fmt.Errorf("it has no --config, unlike %s", source.Node)
	case source.Config == nil:
		return fmt.Errorf("it has a --config, unlike %s", source.Node)
	case slices.Equal(n.Config.Content, source.Config.Content):
		return nil
	}

	own, _, ownFaults := schedconfig.Parse(n.Config.Content)
	other, _, otherFaults := schedconfig.Parse(source.Config.Content)
	if ownFaults != nil || otherFaults != nil {
		return fmt.Errorf("its file differs from that of %s, and one of the two cannot be read", source.Node)
	}
	fields := change.Between(other, own)
	if len(fields) == 0 {
		return nil
	}
	return fmt.Errorf("its configuration differs from that of %s in %s", source.Node, fields.Summary(20))
}

// fromFlags converts the --kube-api-* flags to a configuration, since a scheduler ignores them once it has a --config.
// It returns nil if none is set.
func fromFlags(flags []string) *settingsv1.Configuration {
	var connection settingsv1.ClientConnection
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		number, _ := strconv.ParseFloat(value, 32) // The scheduler would not start with an invalid number.
		switch name {
		case "--kube-api-qps":
			connection.QPS = float32(number)
		case "--kube-api-burst":
			connection.Burst = int32(number)
		case "--kube-api-content-type":
			connection.ContentType = value
		}
	}
	if connection == (settingsv1.ClientConnection{}) {
		return nil
	}
	return &settingsv1.Configuration{ClientConnection: connection}
}
