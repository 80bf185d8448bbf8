package bundle

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
)

const (
	certFlag = "--" + check.CertFileFlag + "="
	keyFlag  = "--" + check.KeyFileFlag + "="
)

// WithServingCert returns the Bundle with flags for the certificate in a folder, under the same hash.
// service-ca issues the certificate only after a scheduler runs, so adding it must count as a certificate rotation, and
// not as new settings.
func (b Bundle) WithServingCert(dir string) Bundle {
	return b.WithoutServingCert().withArguments(func(args []string) []string {
		isOverridden := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, certFlag) })
		if isOverridden {
			return args
		}
		return append(args, certFlag+dir+"/"+corev1.TLSCertKey, keyFlag+dir+"/"+corev1.TLSPrivateKeyKey)
	})
}

// WithoutServingCert undoes WithServingCert, by removing the two flags from the end of the arguments.
// An administrator's own certificate flags are never last, since rendered flags are sorted and include --v.
func (b Bundle) WithoutServingCert() Bundle {
	return b.withArguments(func(args []string) []string {
		rest := len(args) - 2
		if rest >= 0 && strings.HasPrefix(args[rest], certFlag) && strings.HasPrefix(args[rest+1], keyFlag) {
			return args[:rest]
		}
		return args
	})
}

// withArguments adds arguments to the scheduler or takes some away. A stock Bundle stays as it is.
func (b Bundle) withArguments(change func([]string) []string) Bundle {
	pod := b.pod()
	if pod == nil || b.Stock() {
		return b
	}

	scheduler := &pod.Spec.Containers[0]
	args := change(scheduler.Args)
	if len(args) == len(scheduler.Args) {
		return b
	}
	scheduler.Args = args

	adapted := maps.Clone(b)
	adapted[PodConfigMap] = maps.Clone(b[PodConfigMap])
	adapted[PodConfigMap][PodKey] = PodText(pod)
	return adapted
}
