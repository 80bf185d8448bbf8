package check

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func extenders(list []settingsv1.Extender) finding.List {
	findings := ExtenderRules(list)
	for i, e := range list {
		path := fmt.Sprintf("extenders[%d]", i)
		findings = append(findings, extenderConnection(path, e)...)

		if binderconfig.Is(e) {
			findings = append(findings, finding.Errorf(path,
				"is the operator's own binder; remove it, and set %s in SchedulerSettings", binderconfig.Field))
		}

		if e.Weight != 0 && e.PrioritizeVerb == "" {
			findings = append(findings, finding.Warnf(path+".weight", "is ignored without prioritizeVerb"))
		}
		if e.FilterVerb != "" && !e.NodeCacheCapable {
			findings = append(findings, finding.Warnf(path+".filterVerb",
				"without nodeCacheCapable, the nodes that this extender returns look empty to the plugins that score "+
					"resources (kubernetes#141781); set nodeCacheCapable: true if the extender takes node names"))
		}

		managesResources := len(e.ManagedResources) > 0
		if !e.HasVerb() && !managesResources {
			findings = append(findings, finding.Warnf(path, "has no verb, so the scheduler never calls it"))
		}

		bindsOrFilters := e.BindVerb != "" || e.FilterVerb != ""
		canBeSkipped := managesResources || e.Ignorable
		if bindsOrFilters && !canBeSkipped {
			findings = append(findings, finding.Warnf(path,
				"every pod depends on this extender, so if it runs as a pod and stops, it cannot be scheduled again; "+
					"set managedResources or ignorable: true, or run it as a static pod"))
		}
	}
	return findings
}

// ExtenderRules finds what every scheduler refuses, in a Policy as in a configuration.
func ExtenderRules(list []settingsv1.Extender) finding.List {
	var findings finding.List
	hasBinder := false
	managed := map[string]bool{}
	for i, e := range list {
		refuse := func(field, format string, args ...any) {
			findings = append(findings, finding.Errorf(fmt.Sprintf("extenders[%d].%s", i, field), format, args...))
		}

		if e.PrioritizeVerb != "" && e.Weight <= 0 {
			refuse("weight", "must be above 0, but is %d", e.Weight)
		}
		if e.BindVerb != "" && hasBinder {
			refuse("bindVerb", "only one extender can bind, and an earlier one does; remove one bindVerb")
		}
		hasBinder = hasBinder || e.BindVerb != ""

		for j, resource := range e.ManagedResources {
			field := fmt.Sprintf("managedResources[%d].name", j)
			if !isExtendedResource(resource.Name) {
				refuse(field, "must be an extended resource, such as example.com/licence, but is %q", resource.Name)
			} else if managed[resource.Name] {
				refuse(field, "%q is listed twice, and only one extender can manage it; remove one", resource.Name)
			}
			managed[resource.Name] = true
		}

		if hasCA(e) && e.TLSConfig.Insecure {
			refuse("tlsConfig.insecure", "cannot be set beside caData or caFile; remove one of the two")
		}
	}
	return findings
}

func isExtendedResource(name string) bool {
	isNative := !strings.Contains(name, "/") || strings.Contains(name, corev1.ResourceDefaultNamespacePrefix)
	isQuota := strings.HasPrefix(name, corev1.DefaultResourceRequestsPrefix)
	return !isNative && !isQuota && isLabelKey(name) && isLabelKey(corev1.DefaultResourceRequestsPrefix+name)
}

func hasCA(e settingsv1.Extender) bool {
	return e.TLSConfig != nil && (e.TLSConfig.CAFile != "" || len(e.TLSConfig.CAData) > 0)
}

// privateDomains are top-level domains that are common on private networks.
var privateDomains = []string{"corp", "example", "home", "internal", "lan", "local", "localdomain", "localhost", "test"}

// looksLikeService reports whether a host has the form of a Service's DNS name: name.namespace.svc or name.namespace.
func looksLikeService(host string) bool {
	labels := strings.Split(strings.TrimSuffix(strings.TrimSuffix(host, "."), ".cluster.local"), ".")
	last := labels[len(labels)-1]
	_, isPublic := publicsuffix.PublicSuffix(last)
	return last == "svc" || len(labels) == 2 && !isPublic && !slices.Contains(privateDomains, last)
}

func extenderConnection(path string, e settingsv1.Extender) finding.List {
	address, err := url.Parse(e.URLPrefix)
	isWebURL := err == nil && slices.Contains([]string{"http", "https"}, address.Scheme)
	if !isWebURL {
		return finding.List{finding.Errorf(path+".urlPrefix",
			"must start with http:// or https://, and be a valid URL")}
	}

	var findings finding.List
	if looksLikeService(strings.ToLower(address.Hostname())) {
		findings = append(findings, finding.Warnf(path+".urlPrefix",
			"the scheduler uses its node's DNS, which does not know Services; use the Service's IP address"))
	}

	tls := e.TLSConfig
	asksForTLS := e.EnableHTTPS || tls != nil
	if asksForTLS && address.Scheme == "http" {
		findings = append(findings, finding.Warnf(path,
			"enableHTTPS and tlsConfig are ignored, because urlPrefix starts with http://"))
	}
	isInsecureOnPurpose := tls != nil && tls.Insecure
	if e.EnableHTTPS && address.Scheme == "https" && !hasCA(e) && !isInsecureOnPurpose {
		findings = append(findings, finding.Errorf(path+".enableHTTPS", UnverifiedHTTPSRefusal))
	}
	return append(findings, extenderFiles(path+".tlsConfig", tls)...)
}
