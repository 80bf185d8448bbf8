package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

func renderFlags(in Inputs) ([]string, finding.List) {
	flags := check.Flags{"config": {in.Layout.Files.Config}}
	if !in.Layout.Overlays {
		flags["authentication-kubeconfig"] = []string{in.Layout.Files.Kubeconfig}
		flags["authorization-kubeconfig"] = []string{in.Layout.Files.Kubeconfig}
	}
	if !in.Layout.Overlays || in.LogLevel != "" {
		flags["v"] = []string{verbosity(in.LogLevel)}
	}
	if in.TLS.MinVersion != "" {
		flags[check.MinTLSFlag] = []string{in.TLS.MinVersion}
	}
	if len(in.TLS.Ciphers) > 0 {
		flags[check.CiphersFlag] = []string{strings.Join(in.TLS.Ciphers, ",")}
	}
	overrides, findings := check.Overrides(in.Overrides)
	maps.Copy(flags, overrides)
	delete(flags, check.FeatureGatesFlag)
	gates := gateList(in, overrides[check.FeatureGatesFlag])
	if gates != "" {
		flags[check.FeatureGatesFlag] = []string{gates}
	}
	for _, f := range check.TLS(flags) {
		if overrides[f.Field] != nil {
			f.Field = check.ArgumentsField + "." + f.Field
		} else {
			f.Source = in.Layout.Sources.TLS
			f.Field = "spec.tlsSecurityProfile"
		}
		findings = append(findings, f)
	}
	var args []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args, findings.From(in.Layout.Sources.Operator)
}

// gateList lays the administrator's gates over those of the cluster's that the image knows.
func gateList(in Inputs, overrides []string) string {
	gates := map[string]bool{}
	for name, on := range in.Gates {
		isNodesOwn := in.Layout.Overlays && in.Image.Name == "" // The gates are then from a snapshot of that scheduler.
		if isNodesOwn || slices.Contains(in.Image.Gates, name) {
			gates[name] = on
		}
	}
	chosen, _ := check.Gates(overrides) // check.Overrides reports malformed ones.
	maps.Copy(gates, chosen)
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		pairs = append(pairs, fmt.Sprintf("%s=%t", name, gates[name]))
	}
	return strings.Join(pairs, ",")
}

func verbosity(level LogLevel) string {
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

// FeatureGates returns those that the Bundle's scheduler is given.
func (b Bundle) FeatureGates() map[string]bool {
	var values []string
	for _, argument := range Arguments(b.Scheduler()) {
		if value, isGates := strings.CutPrefix(argument, "--"+check.FeatureGatesFlag+"="); isGates {
			values = append(values, value)
		}
	}
	gates, _ := check.Gates(values) // They have been checked.
	return gates
}
