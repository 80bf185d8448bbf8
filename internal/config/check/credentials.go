package check

import (
	"cmp"
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// FilesSecretName is the Secret that messages suggest, and that `migrate` and `adopt` write.
const FilesSecretName = "extender-keys"

// KeyDataRefusal returns the message for a private key in keyData. The admission policy shares it.
func KeyDataRefusal(layout *distribution.Layout) string {
	return "is a private key, which would be copied into config maps. " +
		"`" + layout.Client + " scheduler migrate -f FILE` writes a Secret for it, and the settings that use it. " +
		"To do that by hand, decode it from base64 into tls.key, " + storeInSecret(layout, "tls.key") +
		", and replace keyData with keyFile: " + FilesDir + "/tls.key"
}

// URLCredentialsRefusal returns the message for credentials in urlPrefix. The admission policy shares it.
func URLCredentialsRefusal(layout *distribution.Layout) string {
	return "has a user, a password or a query, which would be copied into config maps and logs; remove it. " +
		"To authenticate with a client certificate instead, " + storeInSecret(layout, "tls.crt,tls.key") +
		", and set tlsConfig.certFile and keyFile to tls.crt and tls.key in " + FilesDir
}

// UnverifiedHTTPSRefusal is the message for enableHTTPS without a CA. The admission policy shares it.
const UnverifiedHTTPSRefusal = "with no CA, this switches off the check of the extender's certificate; " +
	"set tlsConfig.caFile or caData, or tlsConfig.insecure: true if that is meant"

func storeInSecret(layout *distribution.Layout, files string) string {
	return fmt.Sprintf("run `%[4]s create secret generic %[1]s -n %[2]s --from-file=%[3]s`, "+
		"set spec.filesSecret.name of SchedulerSettings to %[1]s",
		FilesSecretName, cmp.Or(layout.Namespace, "NAMESPACE"), files, layout.Client)
}

// Credentials refuses private keys and URL credentials that are written inline in a configuration.
func Credentials(config settingsv1.Configuration, layout *distribution.Layout) finding.List {
	var findings finding.List
	for i, extender := range config.Extenders {
		path := fmt.Sprintf("extenders[%d]", i)
		if inlinekey.URLWithCredentials.MatchString(extender.URLPrefix) {
			findings = append(findings, finding.Errorf(path+".urlPrefix", "%s", URLCredentialsRefusal(layout)))
		}

		switch tls := extender.TLSConfig; {
		case tls == nil || len(tls.KeyData) == 0:
		case inlinekey.IsPlaceholder(tls.KeyData):
			findings = append(findings, finding.Errorf(path+".tlsConfig.keyData",
				"stands for a key that was hidden. With that key in tls.key, %s, and replace keyData with keyFile: %s",
				storeInSecret(layout, "tls.key"), FilesDir+"/tls.key"))
		default:
			findings = append(findings, finding.Errorf(path+".tlsConfig.keyData", "%s", KeyDataRefusal(layout)))
		}
	}
	return findings
}
