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
	// ConfigMap holds the API servers' own addresses under Key. A kubelet reads it without the Service.
	ConfigMap = "api-servers"
	// Key has them with spaces between.
	Key = "addresses"

	// The chart sets these variables too.
	addressesVariable = "API_SERVERS"
	hostVariable      = "HOST_IP"

	// defaultPort is kubeadm's. It is tried on the pod's own node, for a first start with no ConfigMap.
	defaultPort = "6443"
)

// Env gives a container what Config needs.
func Env() []corev1.EnvVar {
	addresses := &corev1.ConfigMapKeySelector{Key: Key, Optional: new(true)}
	addresses.Name = ConfigMap
	host := &corev1.ObjectFieldSelector{FieldPath: "status.hostIP"}
	return []corev1.EnvVar{
		{Name: addressesVariable, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: addresses}},
		{Name: hostVariable, ValueFrom: &corev1.EnvVarSource{FieldRef: host}},
	}
}

// Addresses is what goes under Key.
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

// Config is the pod's in-cluster configuration. Whichever address answers must have the Service's certificate.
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
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return leaveIfStuck{next, servers} })
	return config, nil
}
