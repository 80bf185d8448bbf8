package check

import (
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// FilesSecretName is the Secret that messages suggest, and that `migrate` and `adopt` write.
const FilesSecretName = "extender-keys"

// KeyDataRefusal follows the name of that field, at admission too. The namespace is that of spec.filesSecret.
func KeyDataRefusal(namespace string) string {
	return "is a private key, which would be copied into config maps. " +
		"`oc scheduler migrate -f FILE` writes a Secret for it, and the settings that use it. " +
		"To do that by hand, decode it from base64 into tls.key, " + storeInSecret(namespace, "tls.key") +
		", and replace keyData with keyFile: " + FilesDir + "/tls.key"
}

// URLCredentialsRefusal is the same for urlPrefix.
func URLCredentialsRefusal(namespace string) string {
	return "has a user, a password or a query, which would be copied into config maps and logs; remove it. " +
		"To authenticate with a client certificate instead, " + storeInSecret(namespace, "tls.crt,tls.key") +
		", and set tlsConfig.certFile and keyFile to tls.crt and tls.key in " + FilesDir
}

// UnverifiedHTTPSRefusal is the same for enableHTTPS.
const UnverifiedHTTPSRefusal = "with no CA, this switches off the check of the extender's certificate; " +
	"set tlsConfig.caFile or caData, or tlsConfig.insecure: true if that is meant"

func storeInSecret(namespace, files string) string {
	return fmt.Sprintf("run `oc create secret generic %[1]s -n %[2]s --from-file=%[3]s`, "+
		"set spec.filesSecret.name of SchedulerSettings to %[1]s", FilesSecretName, namespace, files)
}

// Credentials refuses those that stand in a configuration itself.
func Credentials(config settingsv1.Configuration, namespace string) finding.List {
	var findings finding.List
	for i, extender := range config.Extenders {
		path := fmt.Sprintf("extenders[%d]", i)
		if inlinekey.URLWithCredentials.MatchString(extender.URLPrefix) {
			findings = append(findings, finding.Errorf(path+".urlPrefix", "%s", URLCredentialsRefusal(namespace)))
		}

		switch tls := extender.TLSConfig; {
		case tls == nil || len(tls.KeyData) == 0:
		case inlinekey.IsPlaceholder(tls.KeyData):
			findings = append(findings, finding.Errorf(path+".tlsConfig.keyData",
				"stands for a key that was hidden. With that key in tls.key, %s, and replace keyData with keyFile: %s",
				storeInSecret(namespace, "tls.key"), FilesDir+"/tls.key"))
		default:
			findings = append(findings, finding.Errorf(path+".tlsConfig.keyData", "%s", KeyDataRefusal(namespace)))
		}
	}
	return findings
}
