// Package host is the part of the sandbox that runs as root: processes, namespaces and cgroups.
//
// A keeper process outlives the command that started it. Its child, the supervisor, is PID 1 of private
// namespaces with no route out, so ending it ends everything. Each node is a further PID 1 inside those.
package host

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
)

// Addresses inside the sandbox's own network.
const (
	GatewayIP   = "10.77.0.1"
	ServiceIP   = "172.30.0.1"
	ServiceCIDR = "172.30.0.0/16"
	nodeCIDR    = "10.77.0.0/24"
	podCIDR     = "10.128.0.0/16"
	// APIPort is the kubernetes Service's own, so that only kubeadm's clusters need kube-proxy.
	APIPort = "443"
)

// Spec is what the keeper needs to know.
type Spec struct {
	// Isolated is false for a control plane alone, which runs in the caller's namespaces.
	Isolated bool
	// Port on the host's 127.0.0.1 leads to the API server.
	Port int
	// Owner, if set, is a process whose end takes the sandbox down.
	Owner int
}

// Program is a control-plane process.
type Program struct {
	Name string
	Args []string
}

// Node is a machine of the sandbox. Its root file system is NodeDir.
type Node struct {
	Name  string
	Index int
	// Mounts maps a path on the node to a folder of the host, read-only.
	Mounts  map[string]string
	Kubelet []string
	// HasAPIServer says that the node will run its own.
	HasAPIServer bool
	// HasNoContainerd says that the Kubelet is a stand-in, which starts processes itself.
	HasNoContainerd bool
}

// IP is the node's address.
func (n Node) IP() string { return fmt.Sprint("10.77.0.", 10+n.Index) }

// PodCIDR holds the addresses of the node's pods.
func (n Node) PodCIDR() string { return fmt.Sprintf("10.128.%d.0/24", n.Index) }

// PodRoutes are all that a pod can reach.
var PodRoutes = []string{nodeCIDR, podCIDR, ServiceIP + "/32"}

// NodeScripts holds a node's own commands.
const NodeScripts = "/etc/node/bin"

// NodePATH finds those and the container runtime first.
const NodePATH = "PATH=" + NodeScripts + ":/opt/runtime:/usr/bin:/usr/sbin:/bin:/sbin"

// Dir is a sandbox's folder.
type Dir string

// Path joins names to the folder.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// NodeDir is a node's root file system.
func (d Dir) NodeDir(name string) string { return d.Path("nodes", name) }

// Files in a sandbox's folder.
const (
	SpecFile   = "host.json"
	SocketFile = "control.sock"
	lockFile   = "keeper.lock"
)

// WriteJSON stores a value in the folder.
func WriteJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// ReadJSON reads what WriteJSON stored.
func ReadJSON[T any](path string) (value T, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}

// Main runs one of the root-side roles. The sandbox program calls it for "sandbox host ROLE DIR ...".
func Main(role string, dir Dir, args []string) error {
	if role == "preflight" {
		return preflight()
	}

	spec, err := ReadJSON[Spec](dir.Path(SpecFile))
	if err != nil {
		return fmt.Errorf("%s is not a sandbox: %w", dir, err)
	}

	switch role {
	case "launch":
		return launch(dir)
	case "keep":
		return keep(dir, spec)
	case "clean":
		return clean(dir)
	case "supervise":
		return supervise(dir, spec)
	case "balance":
		return balance(dir)
	case "enter-cgroups":
		return enterCgroups(dir, args[0])
	case "boot":
		return boot(dir, args[0])
	case "exec":
		return execOnNode(dir, args[0], args[1:])
	}
	return fmt.Errorf("unknown role %q", role)
}

func to(address string) func() (net.Conn, error) {
	return func() (net.Conn, error) { return net.Dial("tcp", address) }
}

// forward relays every connection.
func forward(listener net.Listener, dial func() (net.Conn, error)) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			server, err := dial()
			if err != nil {
				return
			}
			go func() {
				_, _ = io.Copy(server, client)
				server.Close()
			}()
			_, _ = io.Copy(client, server)
		}()
	}
}
