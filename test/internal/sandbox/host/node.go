package host

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// boot is a node's PID 1.
func boot(dir Dir, name string) error {
	node, nodeErr := ReadJSON[Node](dir.Path("nodes", name+".json"))
	hierarchies, cgroupsErr := ReadJSON[[]hierarchy](dir.Path(cgroupsFile))
	if err := errors.Join(nodeErr, cgroupsErr, syscall.Sethostname([]byte(name))); err != nil {
		return err
	}
	if err := configureNode(node); err != nil {
		return fmt.Errorf("network: %w", err)
	}
	if err := enterRoot(dir.NodeDir(name), node, hierarchies); err != nil {
		return fmt.Errorf("root file system: %w", err)
	}

	// Every control-plane node has an API server, and OpenShift's sidecars use it.
	if !node.HasAPIServer {
		local, err := net.Listen("tcp", "127.0.0.1:"+NodeAPIPort)
		if err != nil {
			return err
		}
		go forward(local, to(GatewayIP+":"+APIPort))
	}

	services := map[int]service{}
	if !node.HasNoContainerd {
		if err := startContainerd(services); err != nil {
			return err
		}
	}
	kubelet := service{"kubelet", node.Kubelet}
	if err := kubelet.start(services); err != nil {
		return err
	}

	// Reap every orphan, and restart the two services as systemd would.
	for {
		pid, err := syscall.Wait4(-1, nil, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return err
		}
		if ended, ok := services[pid]; ok {
			delete(services, pid)
			fmt.Printf("%s exited; see /var/log/%[1]s.log on the node\n", ended.name)
			time.Sleep(time.Second) //nolint:forbidigo // A service that keeps failing must not spin.
			if err := ended.start(services); err != nil {
				return err
			}
		}
	}
}

func startContainerd(services map[int]service) error {
	containerd := service{"containerd", []string{"/opt/runtime/containerd"}}
	if err := containerd.start(services); err != nil {
		return err
	}

	err := retry(func() error {
		_, err := os.Stat("/run/containerd/containerd.sock")
		return err
	})
	if err != nil {
		return fmt.Errorf("containerd does not start; see /var/log/containerd.log on the node: %w", err)
	}
	return nil
}

type service struct {
	name string
	args []string
}

func (s service) start(services map[int]service) error {
	log, err := os.OpenFile("/var/log/"+s.name+".log", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(s.args[0], s.args[1:]...)
	command.Stdout = log
	command.Stderr = log
	if err := command.Start(); err != nil {
		return err
	}
	services[command.Process.Pid] = s
	return command.Process.Release()
}
