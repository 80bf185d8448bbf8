package check

import "regexp"

// FlagRule refuses the flags that match Names. Both the checks and the admission policy are built from FlagRules.
type FlagRule struct {
	Names *regexp.Regexp
	// Why is the rest of a sentence that begins with the flag.
	Why string
	// NeedsMigration says that the plugin's migrate command is the remedy.
	NeedsMigration bool
}

// FlagRules match a flag's name without its dashes, and with - for _.
var FlagRules = []FlagRule{
	owned("config", "the configuration file"),
	owned("kubeconfig|master|authentication-kubeconfig|authorization-kubeconfig", "the connection to the API server"),
	owned("port|secure-port|address|bind-address", "the scheduler's port"),
	owned("profiling|contention-profiling", "profiling"),
	owned("leader-elect.*|lock-object-.*", "leader election"),
	refused("h|help|version|write-config-to", "makes the scheduler exit; remove it"),
	{
		Names: regexp.MustCompile(
			"^(policy-config-file|policy-configmap(-namespace)?|use-legacy-policy-config)$"),
		Why:            "is gone, since Kubernetes 1.23 removed Policies; remove it, and replace the Policy",
		NeedsMigration: true,
	},
}

func refused(names, why string) FlagRule {
	return FlagRule{Names: regexp.MustCompile("^(" + names + ")$"), Why: why}
}

func owned(names, what string) FlagRule {
	return refused(names, "would change "+what+", which the operator owns; remove it")
}
