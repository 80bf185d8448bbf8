package check

import (
	"fmt"

	"k8s.io/client-go/transport"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// StartupFaults finds faults that keep a scheduler from starting with the file as it is: bad leader election timings
// and unusable certificates. Config skips these, since the operator overrides the timings and rehearses the
// certificates.
func StartupFaults(config settingsv1.Configuration) finding.List {
	findings := leaseTimings(config.LeaderElection)
	for i, e := range config.Extenders {
		if e.TLSConfig == nil {
			continue
		}

		_, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{
			CAData: e.TLSConfig.CAData, CertData: e.TLSConfig.CertData, KeyData: e.TLSConfig.KeyData,
		}})
		if err != nil {
			findings = append(findings, finding.Errorf(fmt.Sprintf("extenders[%d].tlsConfig", i),
				"cannot be used: %v; give certificates and keys as PEM, in base64", err))
		}
	}
	return findings
}
