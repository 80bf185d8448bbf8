package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// kubeletSysctls are what the kubelet insists on. It is shown files with these values, and the host's stay as they are.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory": "1", "vm/panic_on_oom": "0", "kernel/panic": "10", "kernel/panic_on_oops": "1",
	"kernel/keys/root_maxkeys": "1000000", "kernel/keys/root_maxbytes": "25000000",
}

var devices = map[string][2]uint32{
	"null": {1, 3}, "zero": {1, 5}, "full": {1, 7}, "random": {1, 8}, "urandom": {1, 9}, "tty": {5, 0},
}

// enterRoot builds the node's file system around the host's /usr, and pivots into it.
func enterRoot(root string, node Node, hierarchies []hierarchy) error {
	m := &mounter{root: root}
	m.mount(root, "/", "", syscall.MS_BIND, "")
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"} {
		target, err := os.Readlink(dir)
		if err == nil {
			m.symlink(target, dir)
		} else if !errors.Is(err, fs.ErrNotExist) {
			m.readOnly(dir, dir)
		}
	}

	for path, source := range node.Mounts {
		m.readOnly(source, path)
	}

	m.mount("tmpfs", "/run", "tmpfs", 0, "")
	for _, dir := range []string{"/run/lock", "/run/sysctl", "/var/log", "/var/lib/kubelet", "/tmp", "/old"} {
		m.check(os.MkdirAll(m.path(dir), 0o755))
	}

	m.symlink("/run", "/var/run")
	m.symlink("/run/lock", "/var/lock")

	m.mount("proc", "/proc", "proc", 0, "")
	m.readOnly(m.path("/proc/sys"), "/proc/sys")
	// Each network namespace has its own, and CNI writes there.
	m.mount("/proc/sys/net", "/proc/sys/net", "", syscall.MS_BIND, "")
	for name, value := range kubeletSysctls {
		mask := m.path("/run/sysctl/" + filepath.Base(name))
		m.check(os.WriteFile(mask, []byte(value+"\n"), 0o644))
		m.mount(mask, "/proc/sys/"+name, "", syscall.MS_BIND, "")
	}

	m.mount("sysfs", "/sys", "sysfs", syscall.MS_RDONLY, "")
	mountCgroups(m, hierarchies)

	m.mount("tmpfs", "/dev", "tmpfs", 0, "mode=755")
	for name, number := range devices {
		path := m.path("/dev/" + name)
		device := int(unix.Mkdev(number[0], number[1]))
		m.check(errors.Join(unix.Mknod(path, unix.S_IFCHR, device), os.Chmod(path, 0o666)))
	}

	m.mount("tmpfs", "/dev/shm", "tmpfs", 0, "")
	m.mount("devpts", "/dev/pts", "devpts", 0, "newinstance,ptmxmode=666")
	m.symlink("pts/ptmx", "/dev/ptmx")
	m.symlink("/proc/self/fd", "/dev/fd")
	m.symlink("null", "/dev/kmsg") // The kubelet's OOM watcher opens it.
	if m.err != nil {
		return m.err
	}
	if err := syscall.PivotRoot(root, m.path("/old")); err != nil {
		return err
	}

	return errors.Join(
		os.Chdir("/"),
		syscall.Unmount("/old", syscall.MNT_DETACH),
		syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_SHARED, ""))
}

// mounter works under a root, and stops at its first error.
type mounter struct {
	root string
	err  error
}

func (m *mounter) path(path string) string { return filepath.Join(m.root, path) }

func (m *mounter) check(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *mounter) mount(source, target, kind string, flags uintptr, options string) {
	if m.err != nil {
		return
	}
	if _, err := os.Stat(m.path(target)); err != nil {
		m.check(os.MkdirAll(m.path(target), 0o755))
	}
	if err := syscall.Mount(source, m.path(target), kind, flags, options); err != nil {
		m.check(fmt.Errorf("mount %s: %w", target, err))
	}
}

func (m *mounter) readOnly(source, target string) {
	m.mount(source, target, "", syscall.MS_BIND, "")
	m.mount("", target, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
}

func (m *mounter) symlink(target, path string) {
	err := os.Symlink(target, m.path(path))
	if !errors.Is(err, fs.ErrExist) {
		m.check(err)
	}
}
