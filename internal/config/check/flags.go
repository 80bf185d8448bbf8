package check

import (
	"crypto/tls"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	cliflag "k8s.io/component-base/cli/flag"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// Flags maps a flag's name, without dashes, to its values.
type Flags map[string][]string

// Names of flags that both the checks and the rendering use.
const (
	FeatureGatesFlag = "feature-gates"
	MinTLSFlag       = "tls-min-version"
	CiphersFlag      = "tls-cipher-suites"
	CertFileFlag     = "tls-cert-file"
	KeyFileFlag      = "tls-private-key-file"
	// MasterFlag is refused only in SchedulerSettings, since OpenShift's tests set it in unsupportedConfigOverrides.
	MasterFlag = "master"
)

const maxArgumentsSize = 32 << 10

// FlagName matches what can be a flag's name.
var FlagName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*$`)

// Arguments parses and checks spec.arguments. Each finding's field is a flag's name, as it was typed.
func Arguments(arguments map[string]apiextensionsv1.JSON) (Flags, finding.List) {
	size := 0
	for name, value := range arguments {
		size += len(name) + len(value.Raw)
	}
	if size > maxArgumentsSize {
		return nil, finding.List{finding.Errorf("", "has %d bytes and the limit is 32 KiB", size)}
	}

	var findings finding.List
	flags := Flags{}
	for _, field := range slices.Sorted(maps.Keys(arguments)) {
		// The scheduler reads _ as -, so leader_elect is leader-elect.
		name := strings.ReplaceAll(field, "_", "-")
		values, ok := flagValues(arguments[field].Raw)
		switch {
		case !FlagName.MatchString(name):
			findings = append(findings, finding.Errorf(field,
				"is not a flag's name; write it without leading dashes, spaces or ="))
		case !ok:
			findings = append(findings, finding.Errorf(field,
				"must be a string or a list of one or more strings; put numbers and booleans in quotes"))
		default:
			findings = append(findings, flagUse(field, name, values)...)
			flags[name] = append(flags[name], values...)
		}
	}
	return flags, findings
}

func flagValues(raw json.RawMessage) ([]string, bool) {
	var list []*string
	if json.Unmarshal(raw, &list) != nil {
		list = []*string{nil}
		if json.Unmarshal(raw, &list[0]) != nil {
			return nil, false
		}
	}

	var values []string
	for _, value := range list {
		if value == nil || strings.ContainsRune(*value, 0) {
			return nil, false
		}
		values = append(values, *value)
	}
	return values, len(values) > 0
}

func flagUse(field, name string, values []string) finding.List {
	if name == MasterFlag {
		return finding.List{finding.Warnf(field,
			"replaces the API server's address on every node, and stays when the cluster's own changes")}
	}
	for _, rule := range FlagRules {
		if !rule.Names.MatchString(name) {
			continue
		}
		refusal := finding.Errorf(field, "--%s %s", name, rule.Why)
		if rule.NeedsMigration {
			refusal = refusal.NeedsMigration()
		}
		return finding.List{refusal}
	}

	switch name {
	case "kube-api-qps", "kube-api-burst", "kube-api-content-type":
		return finding.List{finding.Warnf(field,
			"the scheduler ignores --%s beside a configuration file; set clientConnection in the configuration", name)}
	case FeatureGatesFlag:
		_, findings := Gates(values)
		return findings
	}
	return nil
}

// Gates reads the values of --feature-gates.
func Gates(values []string) (map[string]bool, finding.List) {
	gates := map[string]bool{}
	var findings finding.List
	for _, pair := range splitList(values) {
		name, text, _ := strings.Cut(pair, "=")
		name = strings.TrimPrefix(strings.TrimSpace(name), "kube:")
		on, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil || name == "" {
			findings = append(findings, finding.Errorf(FeatureGatesFlag,
				"%q must have the form Name=true or Name=false", pair))
			continue
		}
		gates[name] = on
	}
	return gates, findings
}

// TLS checks the serving flags together. Each finding's field is the name of the flag at fault.
func TLS(flags Flags) finding.List {
	var findings finding.List
	minimum, err := cliflag.TLSVersion(last(flags[MinTLSFlag]))
	if err != nil {
		findings = append(findings, finding.Errorf(MinTLSFlag,
			"%v; choose from %s", err, strings.Join(cliflag.TLSPossibleVersions(), ", ")))
	}

	var ciphers []uint16
	for _, name := range splitList(flags[CiphersFlag]) {
		ids, err := cliflag.TLSCipherSuites([]string{name})
		if err != nil {
			findings = append(findings, finding.Errorf(CiphersFlag,
				"unknown cipher %q%s; use IANA names such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, not OpenSSL's",
				name, finding.Suggest(name, cliflag.TLSCipherPossibleValues())))
		}
		ciphers = append(ciphers, ids...)
	}

	http2Off, _ := strconv.ParseBool(last(flags["disable-http2-serving"]))
	needsHTTP2Cipher := minimum < tls.VersionTLS13 && !http2Off
	hasHTTP2Cipher := slices.Contains(ciphers, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256) ||
		slices.Contains(ciphers, tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256)
	omitsHTTP2Cipher := len(ciphers) > 0 && !hasHTTP2Cipher
	breaksHTTP2 := needsHTTP2Cipher && omitsHTTP2Cipher
	if findings == nil && breaksHTTP2 {
		findings = append(findings, finding.Errorf(CiphersFlag,
			"below TLS 1.3, HTTP/2 needs the cipher TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 or its ECDSA twin; "+
				"add one, or raise the minimum version to VersionTLS13"))
	}
	if flags[CertFileFlag] != nil && flags[KeyFileFlag] == nil {
		findings = append(findings, finding.Errorf(CertFileFlag, "needs %s beside it", KeyFileFlag))
	}
	if flags[KeyFileFlag] != nil && flags[CertFileFlag] == nil {
		findings = append(findings, finding.Errorf(KeyFileFlag, "needs %s beside it", CertFileFlag))
	}
	return findings
}

func splitList(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })
}

func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}
