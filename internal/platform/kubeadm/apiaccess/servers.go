package apiaccess

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/connrotation"
)

const (
	dialTimeout = 2 * time.Second
	// stuckAfter is shorter than the timeouts of an agent's report and of the operator's lease.
	stuckAfter = 4 * time.Second
)

// servers are the ways to reach the API.
type servers struct {
	service     string
	connections *connrotation.Dialer
	stuckAfter  time.Duration

	mutex sync.Mutex
	// addresses are in the order in which they are tried. The Service is first, until a connection gets stuck.
	addresses []string
	leftAt    time.Time
}

func newServers(service string, direct []string) *servers {
	s := &servers{service: service, stuckAfter: stuckAfter, addresses: append([]string{service}, direct...)}
	s.connections = connrotation.NewDialer(s.dial)
	return s
}

// dial takes any address for the Service. Another address, such as a proxy's, stands only for itself.
func (s *servers) dial(ctx context.Context, network, address string) (net.Conn, error) {
	addresses := []string{address}
	if address == s.service {
		s.mutex.Lock()
		addresses = s.addresses
		s.mutex.Unlock()
	}

	var errs []error
	for _, address := range addresses {
		connection, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
		if err == nil {
			return connection, nil
		}
		errs = append(errs, err)
	}
	return nil, errors.Join(errs...)
}

// leave closes every connection, so that the next request goes to the next address.
// A request that began before the last such move says nothing about the present connection.
func (s *servers) leave(requestBegan time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if requestBegan.Before(s.leftAt) {
		return
	}
	s.leftAt = time.Now()
	s.addresses = slices.Concat(s.addresses[1:], s.addresses[:1])
	s.connections.CloseAll()
}

// leaveIfStuck is for an API server that has lost its etcd, as in an upgrade of its node.
// Such a server keeps its connections open, and answers neither requests nor watches.
type leaveIfStuck struct {
	next    http.RoundTripper
	servers *servers
}

func (l leaveIfStuck) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := l.next.RoundTrip(request)
	hasFailed := err != nil || response.StatusCode >= http.StatusInternalServerError
	if hasFailed && time.Since(began) >= l.servers.stuckAfter {
		l.servers.leave(began)
	}
	return response, err
}
