package host

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// NodeAPIPort is where a node's own API server listens.
const NodeAPIPort = "6443"

// balancer stands in front of the nodes' API servers, as a cluster's load balancer does.
type balancer struct {
	dir Dir
	// ready holds the addresses whose last health check passed.
	ready sync.Map
}

func balance(dir Dir) error {
	// It leaves the Service's address to kube-proxy.
	forNodes, nodesErr := net.Listen("tcp", GatewayIP+":"+APIPort)
	forHost, hostErr := net.Listen("tcp", "127.0.0.1:"+APIPort)
	if err := errors.Join(nodesErr, hostErr); err != nil {
		return err
	}
	b := &balancer{dir: dir}
	go wait.UntilWithContext(context.Background(), b.checkHealth, 500*time.Millisecond)
	go forward(forHost, b.dial)
	forward(forNodes, b.dial)
	return nil
}

func (b *balancer) backends() (addresses []string) {
	files, _ := filepath.Glob(b.dir.Path("nodes", "*.json")) // The pattern is well formed.
	for _, file := range files {
		if node, err := ReadJSON[Node](file); err == nil {
			addresses = append(addresses, net.JoinHostPort(node.IP(), NodeAPIPort))
		}
	}
	return addresses
}

var healthClient = &http.Client{
	Timeout:   3 * time.Second,
	Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
}

func (b *balancer) checkHealth(context.Context) {
	var checks sync.WaitGroup
	for _, address := range b.backends() {
		checks.Go(func() {
			response, err := healthClient.Get("https://" + address + "/readyz")
			b.ready.Store(address, err == nil && response.StatusCode == http.StatusOK)
			if err == nil {
				response.Body.Close()
			}
		})
	}
	checks.Wait()
}

// dial takes the first that is ready and answers.
func (b *balancer) dial() (net.Conn, error) {
	err := net.ErrClosed
	for _, address := range b.backends() {
		if isReady, _ := b.ready.Load(address); isReady != true {
			continue
		}
		var server net.Conn
		if server, err = net.DialTimeout("tcp", address, time.Second); err == nil {
			return server, nil
		}
	}
	return nil, err
}
