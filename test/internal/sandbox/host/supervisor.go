package host

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

// Supervisor starts and stops the sandbox's processes, for callers on its socket.
type Supervisor struct {
	dir     Dir
	mutex   sync.Mutex
	running map[string]*child
}

type child struct {
	process *os.Process
	done    chan struct{}
}

func supervise(dir Dir, spec Spec) error {
	if spec.Isolated {
		syscall.CloseOnExec(3)
		listener, err := net.FileListener(os.NewFile(3, "host listener"))
		if err != nil {
			return err
		}
		m := &mounter{root: "/"}
		m.mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, "")
		m.mount("proc", "/proc", "proc", 0, "")
		if m.err != nil {
			return m.err
		}
		if err := createNetwork(); err != nil {
			return err
		}
		go forward(listener, to("127.0.0.1:"+APIPort))
	}

	// A relative name stays under the length limit of a socket's path.
	if err := os.Chdir(string(dir)); err != nil {
		return err
	}

	socket, err := net.Listen("unix", SocketFile)
	if err != nil {
		return err
	}

	supervisor := &Supervisor{dir: dir, running: map[string]*child{}}
	// The folder is its owner's alone, who need not be root.
	if err := errors.Join(os.Chmod(SocketFile, 0o666), rpc.Register(supervisor)); err != nil {
		return err
	}

	rpc.Accept(socket)
	return nil
}

func (s *Supervisor) start(name string, command *exec.Cmd) (*child, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running[name] != nil {
		return nil, fmt.Errorf("%s is already running", name)
	}

	log, err := os.OpenFile(s.dir.Path("log", name+".log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr.Pdeathsig = syscall.SIGKILL

	started := make(chan error)
	done := make(chan struct{})
	go func() {
		runtime.LockOSThread() // A parent-death signal follows this thread.
		err := command.Start()
		started <- err
		if err == nil {
			fmt.Println(name, "ended:", command.Wait())
		}
		close(done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}

	s.running[name] = &child{command.Process, done}
	return s.running[name], nil
}

// Start runs a control-plane program.
func (s *Supervisor) Start(program Program, _ *bool) error {
	command := exec.Command(program.Args[0], program.Args[1:]...)
	command.SysProcAttr = &syscall.SysProcAttr{}
	_, err := s.start(program.Name, command)
	return err
}

// StartNode powers a node on.
func (s *Supervisor) StartNode(node Node, _ *bool) error {
	if err := WriteJSON(s.dir.Path("nodes", node.Name+".json"), node); err != nil {
		return err
	}
	command := self("enter-cgroups", s.dir, node.Name)
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: namespaces}
	started, err := s.start(node.Name, command)
	if err != nil {
		return err
	}
	pid := started.process.Pid
	return errors.Join(plugIn(node, pid), WriteJSON(s.dir.Path("nodes", node.Name+".pid"), pid))
}

// Stop cuts the power of a program or a node.
func (s *Supervisor) Stop(name string, _ *bool) error {
	s.mutex.Lock()
	stopping := s.running[name]
	delete(s.running, name)
	s.mutex.Unlock()
	if stopping != nil {
		_ = os.Remove(s.dir.Path("nodes", name+".pid"))
		_ = stopping.process.Kill()
		<-stopping.done
	}
	return nil
}

// Exited reports whether a program or node has ended by itself.
func (s *Supervisor) Exited(name string, exited *bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.running[name]
	if c != nil {
		select {
		case <-c.done:
			*exited = true
		default:
		}
	}
	return nil
}

// Cable is a node's connection to the sandbox's network.
type Cable struct {
	Node    Node
	Plugged bool
}

// SetCable cuts a node off, or lets it back.
func (s *Supervisor) SetCable(cable Cable, _ *bool) error {
	return setPlugged(cable.Node, cable.Plugged)
}
