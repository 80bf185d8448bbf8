package bundle

import (
	corev1 "k8s.io/api/core/v1"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

func schedulerKubeconfig(files distribution.Files, server string) string {
	return kubeconfig(
		clientcmdv1.Cluster{Server: server, CertificateAuthority: files.CA.Dir + "/" + distribution.CAKey},
		clientcmdv1.AuthInfo{
			ClientCertificate: files.ClientCert.Dir + "/" + corev1.TLSCertKey,
			ClientKey:         files.ClientCert.Dir + "/" + corev1.TLSPrivateKeyKey,
		})
}

func sidecarKubeconfig(recovery distribution.Recovery) string {
	return kubeconfig(
		clientcmdv1.Cluster{
			Server:               recovery.Server,
			TLSServerName:        recovery.ServerName,
			CertificateAuthority: recovery.TokenDir + "/" + corev1.ServiceAccountRootCAKey,
		},
		clientcmdv1.AuthInfo{TokenFile: recovery.TokenDir + "/" + corev1.ServiceAccountTokenKey})
}

func kubeconfig(cluster clientcmdv1.Cluster, user clientcmdv1.AuthInfo) string {
	const name = "kube-scheduler"
	return mustYAML(clientcmdv1.Config{
		APIVersion: "v1",
		Kind:       "Config",
		Clusters:   []clientcmdv1.NamedCluster{{Name: name, Cluster: cluster}},
		AuthInfos:  []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: user}},
		Contexts: []clientcmdv1.NamedContext{
			{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}},
		},
		CurrentContext: name,
	})
}
