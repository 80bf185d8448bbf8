// Package apiaccess lets the operator's pods reach an API server while its Service does not work.
// That Service needs kube-proxy, whose pods need a scheduler.
package apiaccess

import (
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/client-go/rest"
)

const (
	// Service names the API's Service, and its EndpointSlice.
	Service = "kubernetes"
	// ConfigMap holds the API servers' own addresses. The kubelet passes them to a pod without using the Service.
	ConfigMap = "api-servers"
	// Key is the key in ConfigMap whose value is the addresses, separated by spaces.
	Key = "addresses"

	// The chart sets these variables too.
	addressesVariable = "API_SERVERS"
	hostVariable      = "HOST_IP"

	// defaultPort is the API server's default port on kubeadm.
	// It is tried on the pod's own node, since ConfigMap does not exist at the first start.
	defaultPort = "6443"
)

// Env returns the environment variables that a container needs in order to call Config.
func Env() []corev1.EnvVar {
	addresses := &corev1.ConfigMapKeySelector{Key: Key, Optional: new(true)}
	addresses.Name = ConfigMap
	host := &corev1.ObjectFieldSelector{FieldPath: "status.hostIP"}
	return []corev1.EnvVar{
		{Name: addressesVariable, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: addresses}},
		{Name: hostVariable, ValueFrom: &corev1.EnvVarSource{FieldRef: host}},
	}
}

// Addresses returns the value for Key: the sorted host:port pairs of an EndpointSlice.
func Addresses(slice *discoveryv1.EndpointSlice) string {
	var addresses []string
	for _, endpoint := range slice.Endpoints {
		for _, port := range slice.Ports {
			if port.Port != nil && len(endpoint.Addresses) > 0 {
				addresses = append(addresses, net.JoinHostPort(endpoint.Addresses[0], strconv.Itoa(int(*port.Port))))
			}
		}
	}
	slices.Sort(addresses)
	return strings.Join(addresses, " ")
}

// Config returns the in-cluster configuration, with a dialer that falls back to the API servers' own addresses.
// Whichever address answers, its certificate is verified against the Service's address.
func Config() (*rest.Config, error) {
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, err
	}

	direct := strings.Fields(os.Getenv(addressesVariable))
	if host := os.Getenv(hostVariable); host != "" {
		direct = append(direct, net.JoinHostPort(host, defaultPort))
	}
	servers := newServers(strings.TrimPrefix(config.Host, "https://"), direct)
	config.Dial = servers.connections.DialContext
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return rotateIfStuck{next, servers} })
	return config, nil
}
