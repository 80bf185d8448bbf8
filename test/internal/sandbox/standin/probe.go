package standin

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"
)

var probeClient = &http.Client{
	Timeout:   10 * time.Second,
	Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
}

// probe keeps a running container's readiness current, until the context ends.
func (c *container) probe(ctx context.Context) {
	setReady := func(isReady bool) { c.update(func(s *corev1.ContainerStatus) { s.Ready = isReady }) }
	probe := cmp.Or(c.ReadinessProbe, c.StartupProbe)
	if probe == nil {
		setReady(true)
		return
	}

	failures := 0
	passes := func(ctx context.Context) (bool, error) { return c.passes(ctx, probe), nil }
	keepsFailing := func(ctx context.Context) (bool, error) {
		failures++
		if c.passes(ctx, probe) {
			failures = 0
		}
		return failures >= 3, nil
	}
	for wait.PollUntilContextCancel(ctx, syncInterval, false, passes) == nil {
		setReady(true)
		if wait.PollUntilContextCancel(ctx, 2*time.Second, false, keepsFailing) == nil {
			setReady(false)
		}
	}
}

func (c *container) passes(ctx context.Context, probe *corev1.Probe) bool {
	if socket := probe.TCPSocket; socket != nil {
		address := c.address(socket.Host, socket.Port)
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return err == nil && connection.Close() == nil
	}

	get := probe.HTTPGet
	location := url.URL{
		Scheme: strings.ToLower(string(cmp.Or(get.Scheme, corev1.URISchemeHTTP))),
		Host:   c.address(get.Host, get.Port),
		Path:   get.Path,
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return false
	}
	response, err := probeClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode < http.StatusBadRequest
}

func (c *container) address(host string, port intstr.IntOrString) string {
	for _, named := range c.Ports {
		if named.Name == port.String() {
			port = intstr.FromInt32(named.ContainerPort)
		}
	}
	return net.JoinHostPort(cmp.Or(host, c.worker.ip), port.String())
}
