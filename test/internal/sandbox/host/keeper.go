package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"
)

const namespaces = syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID |
	syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC

func self(role string, dir Dir, args ...string) *exec.Cmd {
	command := exec.Command("/proc/self/exe", append([]string{"host", role, string(dir)}, args...)...)
	command.Args[0] = "sandbox"
	command.Dir = "/"
	command.Env = []string{NodePATH}
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	return command
}

// preflight says what this machine lacks for nodes.
func preflight() error {
	if os.Geteuid() != 0 {
		return errors.New("root")
	}
	if _, err := exec.LookPath("nsenter"); err != nil {
		return errors.New("nsenter, from util-linux")
	}

	trial := exec.Command("true")
	trial.SysProcAttr = &syscall.SysProcAttr{Cloneflags: namespaces | syscall.CLONE_NEWCGROUP}
	if err := trial.Run(); err != nil {
		return fmt.Errorf("permission to create namespaces (%w)", err)
	}

	hierarchies, err := findHierarchies("")
	for _, h := range hierarchies {
		err = errors.Join(err, syscall.Access(h.Mount, 2))
	}
	if err != nil {
		return fmt.Errorf("writable cgroups (%w)", err)
	}
	return nil
}

// launch starts the keeper in the background. The keeper holds a lock for as long as it lives, so its
// recorded process id can be trusted exactly while that lock is taken.
func launch(dir Dir) error {
	lock, err := os.OpenFile(dir.Path(lockFile), os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return fmt.Errorf("the sandbox is already running: %w", err)
	}

	log, err := os.Create(dir.Path("log", "keeper.log"))
	if err != nil {
		return err
	}

	keeper := self("keep", dir)
	keeper.Stdout = log
	keeper.Stderr = log
	keeper.ExtraFiles = []*os.File{lock}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := keeper.Start(); err != nil {
		return err
	}
	return WriteJSON(dir.Path("keeper.pid"), keeper.Process.Pid)
}

func keep(dir Dir, spec Spec) error {
	runtime.LockOSThread() // A parent-death signal follows the thread that started the child.
	syscall.CloseOnExec(3)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()

	supervisor := self("supervise", dir)
	supervisor.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if spec.Isolated {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: spec.Port})
		if err != nil {
			return err
		}
		file, err := listener.File()
		if err != nil {
			return err
		}
		supervisor.ExtraFiles = []*os.File{file}
		supervisor.SysProcAttr.Cloneflags = namespaces
		if err := createCgroups(dir); err != nil {
			return err
		}
	}

	// Without a PID namespace, the supervisor's children outlive it for a moment, and must be waited for here.
	if err := errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), supervisor.Start()); err != nil {
		return err
	}

	err := WriteJSON(dir.Path("supervisor.pid"), supervisor.Process.Pid)
	orphaned := false
	if err == nil {
		orphaned = awaitOwnerEnd(ctx, spec.Owner)
	}

	_ = supervisor.Process.Kill()
	for {
		_, err := syscall.Wait4(-1, nil, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			break
		}
	}

	if orphaned {
		return remove(dir)
	}
	return err
}

// awaitOwnerEnd returns true once the owner has ended, or false if the context ends first.
func awaitOwnerEnd(ctx context.Context, owner int) bool {
	err := wait.PollUntilContextCancel(ctx, time.Second, false, func(context.Context) (bool, error) {
		return owner != 0 && errors.Is(syscall.Kill(owner, 0), syscall.ESRCH), nil
	})
	return err == nil
}

// Running reports whether a keeper holds the folder.
func Running(dir Dir) bool {
	lock, err := os.Open(dir.Path(lockFile))
	if err != nil {
		return false
	}
	defer lock.Close()
	return syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

func clean(dir Dir) error {
	if Running(dir) {
		pid, err := ReadJSON[int](dir.Path("keeper.pid"))
		if err != nil {
			return err
		}
		err = syscall.Kill(pid, syscall.SIGTERM)
		if err != nil && !errors.Is(err, syscall.ESRCH) {
			return err
		}
	}

	err := retry(func() error {
		if Running(dir) {
			return errors.New("the sandbox's keeper does not end")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return remove(dir)
}

func remove(dir Dir) error {
	if err := retry(func() error { return removeCgroups(dir) }); err != nil {
		return err
	}
	// Every mount was private to the sandbox, so this crosses none.
	return retry(func() error { return os.RemoveAll(string(dir)) })
}

// retry returns the last error of a minute's attempts.
func retry(attempt func() error) (err error) {
	succeeds := func(context.Context) (bool, error) {
		err = attempt()
		return err == nil, nil
	}
	_ = wait.PollUntilContextTimeout(context.Background(), 50*time.Millisecond, time.Minute, true, succeeds)
	return err
}

// execOnNode replaces this process by a command inside a node.
func execOnNode(dir Dir, name string, command []string) error {
	supervisor, supervisorErr := ReadJSON[int](dir.Path("supervisor.pid"))
	node, nodeErr := ReadJSON[int](dir.Path("nodes", name+".pid"))
	recorded := supervisorErr == nil && nodeErr == nil
	if !recorded || !Running(dir) {
		return fmt.Errorf("no node named %q is running; `kubectl get nodes` lists them", name)
	}

	nsenter, err := exec.LookPath("nsenter")
	if err != nil {
		return err
	}

	// The node's process id is one of the supervisor's namespace, so it takes two steps.
	return syscall.Exec(nsenter, append([]string{
		nsenter, "--target", strconv.Itoa(supervisor), "--pid", "--mount",
		nsenter, "--target", strconv.Itoa(node), "--pid", "--mount", "--net", "--uts", "--ipc", "--cgroup", "--",
	}, command...), []string{NodePATH, "TERM=" + os.Getenv("TERM")})
}
