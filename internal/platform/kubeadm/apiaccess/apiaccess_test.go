package apiaccess

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
)

func TestOnlyTheServiceHasOtherAddresses(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()

	const (
		service    = "127.0.0.1:1"
		deadServer = "127.0.0.1:2"
		proxy      = "127.0.0.1:3"
	)
	d := newServers(service, []string{deadServer, listener.Addr().String()})

	connection, err := d.dial(t.Context(), "tcp", service)
	if err != nil {
		t.Fatalf("with the Service and one API server away: %v", err)
	}
	defer connection.Close()
	if got := connection.RemoteAddr().String(); got != listener.Addr().String() {
		t.Errorf("it has reached %s", got)
	}

	if _, err := d.dial(t.Context(), "tcp", proxy); err == nil {
		t.Error("an API server stands in for a proxy")
	}
}

func TestAServerThatFailsSlowlyIsLeft(t *testing.T) {
	answering := func(status int) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
		}))
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	service := answering(http.StatusGatewayTimeout)
	servers := newServers(service, []string{answering(http.StatusOK)})
	transport := &http.Transport{DialContext: servers.connections.DialContext}
	client := http.Client{Transport: rotateIfStuck{transport, servers}}
	expect := func(status int) {
		t.Helper()
		response, err := client.Get("http://" + service)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != status {
			t.Fatalf("the answer is %s", response.Status)
		}
	}

	servers.stuckAfter = time.Hour
	expect(http.StatusGatewayTimeout)

	servers.stuckAfter = 0
	expect(http.StatusGatewayTimeout)
	// The transport may yet have to learn that its idle connection is closed, and then dials again by itself.
	expect(http.StatusOK)
	expect(http.StatusOK)
}

func TestAddressesAreSortedAndDialable(t *testing.T) {
	slice := &discoveryv1.EndpointSlice{
		Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"fd00::2"}}, {Addresses: []string{"fd00::1"}}},
		Ports:     []discoveryv1.EndpointPort{{Port: new(int32(8443))}},
	}
	if got := Addresses(slice); got != "[fd00::1]:8443 [fd00::2]:8443" {
		t.Errorf("got %q", got)
	}
}
