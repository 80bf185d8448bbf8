package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	operatorv1 "github.com/openshift/api/operator/v1"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

const (
	configPath     = openshift.ConfigDir + "/" + openshift.ConfigKey
	kubeconfigPath = openshift.KubeconfigDir + "/" + openshift.KubeconfigKey
)

// Render checks the inputs and renders their Bundle. The Bundle is nil exactly when a finding is an error.
func Render(in Inputs) (Bundle, finding.List) {
	config, findings := renderConfig(in, kubeconfigPath)
	flags, flagFindings := renderFlags(in, configPath, kubeconfigPath)
	if findings = append(findings, flagFindings...); findings.Refuses() {
		return nil, findings
	}
	bundle := Bundle{
		openshift.PodConfigMap: {
			openshift.PodKey: mustYAML(staticPod(in, flags)),
			forceKey:         in.ForceRedeploymentReason,
			releaseKey:       in.Release.Version,
			schedulerKey:     in.Image.Version,
		},
		openshift.ConfigConfigMap: {openshift.ConfigKey: config},
		openshift.KubeconfigConfigMap: {openshift.KubeconfigKey: kubeconfig(
			clientcmdv1.Cluster{Server: in.APIServerURL, CertificateAuthority: openshift.CADir + "/" + openshift.CAKey},
			clientcmdv1.AuthInfo{ClientCertificate: openshift.ClientCertDir + "/tls.crt", ClientKey: openshift.ClientCertDir + "/tls.key"},
		)},
		openshift.SyncerKubeconfigConfigMap: {openshift.KubeconfigKey: kubeconfig(
			clientcmdv1.Cluster{Server: "https://localhost:6443", TLSServerName: "localhost-recovery", CertificateAuthority: openshift.TokenDir + "/ca.crt"},
			clientcmdv1.AuthInfo{TokenFile: openshift.TokenDir + "/token"},
		)},
	}
	bundle[openshift.PodConfigMap][HashKey] = bundle.contentHash()
	return bundle, findings
}

func renderConfig(in Inputs, kubeconfig string) (string, finding.List) {
	config, err := schedconfig.Preset(in.Profile, kubeconfig)
	if err != nil {
		return "", finding.List{finding.Errorf("spec.profile", "%v", err)}.From(SchedulerSource)
	}
	var findings finding.List
	if in.Config != nil {
		config, findings = overlay(config, in)
	}
	if findings.Refuses() {
		return "", findings.From(ConfigSource)
	}
	text, err := config.YAML()
	if err != nil {
		findings = append(findings, finding.Errorf("", "cannot be written as YAML: %v", err))
	} else if len(text) > yamldoc.MaxSize {
		findings = append(findings, finding.Errorf("", "has %d bytes with every alias expanded, and the limit is 256 KiB", len(text)))
	}
	return string(text), findings.From(ConfigSource)
}

func overlay(preset schedconfig.Config, in Inputs) (schedconfig.Config, finding.List) {
	raw, findings := FileIn(in.Config, openshift.ConfigKey)
	if findings != nil {
		return preset, findings
	}
	user, lines, findings := schedconfig.Parse(raw)
	if findings != nil {
		return preset, findings
	}
	if findings = check.Config(user, in.Image.ParsedVersion()); findings.Refuses() {
		return preset, lines.Locate(findings)
	}
	merged, err := schedconfig.Merge(preset, user)
	if err != nil {
		return preset, finding.List{finding.Errorf("profiles", "%v", err)}
	}
	return merged, lines.Locate(append(findings, check.Merged(user, merged)...))
}

func renderFlags(in Inputs, config, kubeconfig string) ([]string, finding.List) {
	flags := check.Flags{
		"config":                    {config},
		"authentication-kubeconfig": {kubeconfig},
		"authorization-kubeconfig":  {kubeconfig},
		"v":                         {verbosity(in.LogLevel)},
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
	if gates := gateList(in, overrides[check.FeatureGatesFlag]); gates != "" {
		flags[check.FeatureGatesFlag] = []string{gates}
	}
	for _, f := range check.TLS(flags) {
		if overrides[f.Field] != nil {
			f.Field = check.ArgumentsField + "." + f.Field
		} else {
			f.Source, f.Field = APIServerSource, "spec.tlsSecurityProfile"
		}
		findings = append(findings, f)
	}
	var args []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args, findings.From(OperatorSource)
}

// gateList lays the administrator's gates over those of the cluster's that the image knows.
func gateList(in Inputs, overrides []string) string {
	gates := map[string]bool{}
	for name, on := range in.Gates {
		if slices.Contains(in.Image.Gates, name) {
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

func verbosity(level operatorv1.LogLevel) string {
	switch level {
	case operatorv1.Debug:
		return "4"
	case operatorv1.Trace:
		return "6"
	case operatorv1.TraceAll:
		return "10"
	default:
		return "2"
	}
}

func kubeconfig(cluster clientcmdv1.Cluster, user clientcmdv1.AuthInfo) string {
	const name = openshift.Operand
	return mustYAML(clientcmdv1.Config{
		APIVersion:     "v1",
		Kind:           "Config",
		Clusters:       []clientcmdv1.NamedCluster{{Name: name, Cluster: cluster}},
		AuthInfos:      []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: user}},
		Contexts:       []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
		CurrentContext: name,
	})
}

// mustYAML writes a Kubernetes type whose text has been checked; failing is a programming error.
func mustYAML[T any](object T) string {
	text, err := yamldoc.Marshal(object)
	if err != nil {
		panic(err)
	}
	return string(text)
}
