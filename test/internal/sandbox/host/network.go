package host

import (
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/vishvananda/netlink"
)

// Everything here acts on the caller's own network namespace, which is never the host's.

var bridge = &netlink.Bridge{
	LinkAttrs: netlink.LinkAttrs{Name: "br0", HardwareAddr: net.HardwareAddr{2, 0, 0, 0, 0, 1}},
}

func createNetwork() error {
	return errors.Join(
		netlink.LinkAdd(bridge),
		bringUp("br0", GatewayIP+"/24"),
		bringUp("lo", ServiceIP+"/32"),
		os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0))
}

func cableName(node Node) string { return fmt.Sprint("node", node.Index) }

func plugIn(node Node, pid int) error {
	// The kernel frees a stopped node's end some time after its processes.
	stale, err := netlink.LinkByName(cableName(node))
	if err == nil {
		_ = netlink.LinkDel(stale)
	}

	return errors.Join(
		netlink.LinkAdd(&netlink.Veth{
			LinkAttrs: netlink.LinkAttrs{Name: cableName(node)}, PeerName: "eth0", PeerNamespace: netlink.NsPid(pid),
			PeerHardwareAddr: net.HardwareAddr{2, 0, 0, 0, 1, byte(node.Index)},
		}),
		bringUp(cableName(node)),
		// Off the bridge, the link would otherwise still carry the node's packets to the API server.
		os.WriteFile("/proc/sys/net/ipv4/conf/"+cableName(node)+"/rp_filter", []byte("1"), 0),
		setPlugged(node, true),
		addRoute(node.PodCIDR(), node.IP()))
}

// setPlugged leaves the link up, so a node that is cut off sees only silence.
func setPlugged(node Node, plugged bool) error {
	link, err := netlink.LinkByName(cableName(node))
	if err != nil {
		return err
	}
	if plugged {
		return netlink.LinkSetMaster(link, bridge)
	}
	return netlink.LinkSetNoMaster(link)
}

// configureNode sets no default route.
func configureNode(node Node) error {
	err := retry(func() error {
		_, err := netlink.LinkByName("eth0")
		return err
	})
	if err != nil {
		return err
	}
	return errors.Join(
		bringUp("lo"),
		bringUp("eth0", node.IP()+"/24"),
		addRoute(ServiceIP+"/32", GatewayIP),
		addRoute(podCIDR, GatewayIP))
}

func bringUp(name string, addresses ...string) error {
	link, err := netlink.LinkByName(name)
	if err != nil {
		return err
	}

	for _, text := range addresses {
		address, err := netlink.ParseAddr(text)
		if err == nil {
			err = netlink.AddrAdd(link, address)
		}
		if err != nil {
			return err
		}
	}
	return netlink.LinkSetUp(link)
}

func addRoute(cidr, via string) error {
	_, destination, err := net.ParseCIDR(cidr)
	if err != nil {
		return err
	}
	return netlink.RouteReplace(&netlink.Route{Dst: destination, Gw: net.ParseIP(via)})
}
