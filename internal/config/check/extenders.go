package check

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

func extenders(list []schedconfig.Extender) finding.List {
	var findings finding.List
	for i, e := range list {
		path := fmt.Sprintf("extenders[%d]", i)
		findings = append(findings, extenderConnection(path, e)...)
		switch {
		case e.Weight < 0 || e.Weight == 0 && e.PrioritizeVerb != "":
			findings = append(findings, finding.Errorf(path+".weight", "must be above 0, but is %d", e.Weight))
		case e.Weight > 0 && e.PrioritizeVerb == "":
			findings = append(findings, finding.Warnf(path+".weight", "is ignored without prioritizeVerb"))
		}
		if cmp.Or(e.FilterVerb, e.PrioritizeVerb, e.PreemptVerb, e.BindVerb) == "" && len(e.ManagedResources) == 0 {
			findings = append(findings, finding.Warnf(path, "has no verb, so the scheduler never calls it"))
		}
		if len(e.ManagedResources) == 0 && !e.Ignorable && (e.BindVerb != "" || e.FilterVerb != "") {
			findings = append(findings, finding.Warnf(path,
				"every pod depends on this extender, so if it runs as a pod and stops, it cannot be scheduled again; "+
					"set managedResources or ignorable: true, or run it as a static pod"))
		}
	}
	return findings
}

func extenderConnection(path string, e schedconfig.Extender) finding.List {
	address, err := url.Parse(e.URLPrefix)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return finding.List{finding.Errorf(path+".urlPrefix", "must start with http:// or https://, and be a valid URL")}
	}
	var findings finding.List
	if host := strings.TrimSuffix(address.Hostname(), ".cluster.local"); strings.HasSuffix(host, ".svc") {
		findings = append(findings, finding.Warnf(path+".urlPrefix", "the scheduler uses its node's DNS, which does not know Services; use the Service's IP address"))
	}
	if address.Scheme == "http" && (e.EnableHTTPS || e.TLSConfig != nil) {
		findings = append(findings, finding.Warnf(path, "enableHTTPS and tlsConfig are ignored, because urlPrefix starts with http://"))
	}
	if tls := e.TLSConfig; tls != nil && cmp.Or(tls.CAFile, tls.CertFile, tls.KeyFile) != "" {
		findings = append(findings, finding.Warnf(path+".tlsConfig", "names a file, but the scheduler's pod holds none of yours; use caData, certData and keyData"))
	}
	return findings
}
