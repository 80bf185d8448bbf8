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
	// stuckAfter is how long a failed request must have taken for its server to count as stuck.
	// It is shorter than the timeouts for writing an agent's report and for renewing the operator's lease.
	stuckAfter = 4 * time.Second
)

// servers holds the addresses at which the API can be reached, and the open connections to them.
type servers struct {
	service     string
	connections *connrotation.Dialer
	stuckAfter  time.Duration

	mutex sync.Mutex
	// addresses are in the order in which they are tried. The Service is first, until a connection gets stuck.
	addresses []string
	rotatedAt time.Time
}

func newServers(service string, direct []string) *servers {
	s := &servers{service: service, stuckAfter: stuckAfter, addresses: append([]string{service}, direct...)}
	s.connections = connrotation.NewDialer(s.dial)
	return s
}

// dial tries every known address in turn when it is asked for the Service.
// Any other address, such as a proxy's, is dialled as it is.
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

// rotate moves the first address to the end and closes every connection, so that the next request uses another address.
// It ignores a request that began before the last rotation, since that request used an earlier connection.
func (s *servers) rotate(requestBegan time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if requestBegan.Before(s.rotatedAt) {
		return
	}
	s.rotatedAt = time.Now()
	s.addresses = slices.Concat(s.addresses[1:], s.addresses[:1])
	s.connections.CloseAll()
}

// rotateIfStuck is a RoundTripper that moves to the next address after a slow failure. An API server that has lost its
// etcd, as when its node is upgraded, keeps its connections open but answers neither requests nor watches.
type rotateIfStuck struct {
	next    http.RoundTripper
	servers *servers
}

func (r rotateIfStuck) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := r.next.RoundTrip(request)
	hasFailed := err != nil || response.StatusCode >= http.StatusInternalServerError
	if hasFailed && time.Since(began) >= r.servers.stuckAfter {
		r.servers.rotate(began)
	}
	return response, err
}
