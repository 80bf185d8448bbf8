package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func renderFlags(in Inputs, spec settingsv1.Spec) ([]string, finding.List) {
	layout := in.Layout
	flags := check.Flags{"config": {layout.Files.Config}}
	if layout.SuppliesCredentials() {
		flags["authentication-kubeconfig"] = []string{layout.Files.Kubeconfig}
		flags["authorization-kubeconfig"] = []string{layout.Files.Kubeconfig}
	}
	if level := cmp.Or(spec.LogLevel, layout.DefaultLogLevel); level != "" {
		flags["v"] = []string{verbosity(level)}
	}
	if in.TLS.MinVersion != "" {
		flags[check.MinTLSFlag] = []string{in.TLS.MinVersion}
	}
	if len(in.TLS.Ciphers) > 0 {
		flags[check.CiphersFlag] = []string{strings.Join(in.TLS.Ciphers, ",")}
	}

	part := in.partFor(ArgumentsSetting)
	chosen, findings := check.Arguments(spec.Arguments)
	if part.IsObject() && chosen[check.MasterFlag] != nil {
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Field == check.MasterFlag })
		findings = append(findings, finding.Errorf(check.MasterFlag,
			"--master would change the connection to the API server, which the operator owns; remove it"))
	}
	findings = part.locate(ArgumentsSetting, findings)
	maps.Copy(flags, chosen)

	delete(flags, check.FeatureGatesFlag)
	if gates := gateList(in, chosen[check.FeatureGatesFlag]); gates != "" {
		flags[check.FeatureGatesFlag] = []string{gates}
	}

	for _, f := range check.TLS(flags) {
		if chosen[f.Field] != nil {
			findings = append(findings, part.locate(ArgumentsSetting, finding.List{f})...)
			continue
		}
		f.Source = layout.Sources.TLS
		f.Field = "spec.tlsSecurityProfile"
		findings = append(findings, f)
	}

	var args []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args, findings
}

// gateList returns the value of --feature-gates: those of the cluster's gates that the image knows, and over them the
// administrator's.
func gateList(in Inputs, overrides []string) string {
	// If no image was inspected, the gates come from a snapshot of the nodes' own scheduler, so all of them apply.
	isNodesOwn := in.Program().Image == "" && in.Image.Name == ""
	gates := map[string]bool{}
	for name, on := range in.Gates {
		if isNodesOwn || slices.Contains(in.Image.Gates, name) {
			gates[name] = on
		}
	}
	chosen, _ := check.Gates(overrides) // check.Arguments reports malformed ones.
	maps.Copy(gates, chosen)
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		pairs = append(pairs, fmt.Sprintf("%s=%t", name, gates[name]))
	}
	return strings.Join(pairs, ",")
}

func verbosity(level string) string {
	switch level {
	case "Debug":
		return "4"
	case "Trace":
		return "6"
	case "TraceAll":
		return "10"
	default:
		return "2"
	}
}

// FeatureGates returns the feature gates that are set in the flags of the Bundle's scheduler.
func (b Bundle) FeatureGates() map[string]bool {
	var values []string
	for _, argument := range Arguments(b.Scheduler()) {
		if value, isGates := strings.CutPrefix(argument, "--"+check.FeatureGatesFlag+"="); isGates {
			values = append(values, value)
		}
	}
	gates, _ := check.Gates(values) // The values were checked when the Bundle was rendered.
	return gates
}
