package host

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

const (
	cgroupRoot  = "/sys/fs/cgroup"
	cgroupsFile = "cgroups.json"
)

// hierarchy is one mounted cgroup tree, and the sandbox's subtree in it.
type hierarchy struct {
	Mount string
	// Controllers is "" for cgroup v2.
	Controllers string
	Subtree     string
}

// unified reports a cgroup v2 host, as opposed to the v2 tree of a hybrid one.
func (h hierarchy) unified() bool { return h.Mount == cgroupRoot }

func findHierarchies(dir Dir) ([]hierarchy, error) {
	mounts, mountsErr := os.ReadFile("/proc/self/mounts")
	memberships, membershipsErr := os.ReadFile("/proc/self/cgroup")
	if err := errors.Join(mountsErr, membershipsErr); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(dir))
	found := parseHierarchies(string(mounts), string(memberships), fmt.Sprintf("kube-scheduler-sandbox-%x", sum[:4]))
	if len(found) == 0 {
		return nil, errors.New("no cgroups are mounted under " + cgroupRoot)
	}
	return found, nil
}

func parseHierarchies(mounts, memberships, name string) []hierarchy {
	var found []hierarchy
	for membership := range strings.Lines(memberships) {
		fields := strings.SplitN(strings.TrimSpace(membership), ":", 3)
		controllers := fields[1]
		own := fields[2]
		first, _, _ := strings.Cut(controllers, ",")
		for mount := range strings.Lines(mounts) {
			m := strings.Fields(mount)
			matchesV2 := m[2] == "cgroup2" && controllers == ""
			matchesV1 := m[2] == "cgroup" && slices.Contains(strings.Split(m[3], ","), first)
			matches := matchesV1 || matchesV2
			if !matches || !strings.HasPrefix(m[1], cgroupRoot) {
				continue
			}

			// On v1 the subtree lies under the caller's cgroup, whose limits then apply.
			// On v2 a cgroup with processes cannot delegate controllers, so it lies under the root.
			h := hierarchy{Mount: m[1], Controllers: controllers, Subtree: filepath.Join(m[1], own, name)}
			if h.unified() {
				h.Subtree = filepath.Join(m[1], name)
			}
			found = append(found, h)
			break
		}
	}
	return found
}

func createCgroups(dir Dir) error {
	hierarchies, err := findHierarchies(dir)
	if err != nil {
		return err
	}

	// Recorded first, so that whatever comes to exist can be removed.
	if err := WriteJSON(dir.Path(cgroupsFile), hierarchies); err != nil {
		return err
	}

	for _, h := range hierarchies {
		if err := h.create(h.Subtree); err != nil {
			return err
		}
		if h.unified() {
			return delegate(h.Subtree)
		}
	}
	return nil
}

func (h hierarchy) create(path string) error {
	err := os.Mkdir(path, 0o755)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil || !strings.Contains(h.Controllers, "cpuset") {
		return err
	}

	// A new v1 cpuset has no processors, and takes no process.
	for _, setting := range []string{"cpuset.cpus", "cpuset.mems"} {
		value, err := os.ReadFile(filepath.Join(filepath.Dir(path), setting))
		if err == nil {
			err = os.WriteFile(filepath.Join(path, setting), value, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// delegate offers a v2 cgroup's controllers to its children.
func delegate(path string) error {
	controllers, err := os.ReadFile(filepath.Join(path, "cgroup.controllers"))
	for controller := range strings.FieldsSeq(string(controllers)) {
		err = errors.Join(err, os.WriteFile(filepath.Join(path, "cgroup.subtree_control"), []byte("+"+controller), 0))
	}
	return err
}

func join(path string) error {
	return os.WriteFile(filepath.Join(path, "cgroup.procs"), []byte("0"), 0)
}

// enterCgroups makes the node's own cgroups the roots that it sees, then boots it.
func enterCgroups(dir Dir, node string) error {
	hierarchies, err := ReadJSON[[]hierarchy](dir.Path(cgroupsFile))
	if err != nil {
		return err
	}

	for _, h := range hierarchies {
		own := filepath.Join(h.Subtree, node)
		// What a power cut left would keep a v2 cgroup from taking a process.
		if err := retry(func() error { return removeTree(own) }); err != nil {
			return err
		}
		if err := errors.Join(h.create(own), join(own)); err != nil {
			return err
		}
	}

	// The namespace is the calling thread's alone, until an exec leaves only that thread.
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWCGROUP); err != nil {
		return err
	}

	next := self("boot", dir, node)
	return syscall.Exec(next.Path, next.Args, next.Env)
}

func mountCgroups(m *mounter, hierarchies []hierarchy) {
	if !hierarchies[0].unified() {
		m.mount("tmpfs", cgroupRoot, "tmpfs", 0, "")
	}

	for _, h := range hierarchies {
		switch {
		case h.Controllers == "":
			m.mount("cgroup2", h.Mount, "cgroup2", 0, "")
		case strings.HasPrefix(h.Controllers, "name="):
			m.mount("cgroup", h.Mount, "cgroup", 0, "none,"+h.Controllers)
		default:
			m.mount("cgroup", h.Mount, "cgroup", 0, h.Controllers)
		}

		names := strings.Split(h.Controllers, ",")
		if len(names) > 1 {
			for _, name := range names {
				m.symlink(h.Mount, filepath.Join(cgroupRoot, name))
			}
		}
		if h.unified() {
			// The node's root cgroup must be empty before it can delegate to the kubelet's.
			system := m.path(cgroupRoot + "/system")
			m.check(errors.Join(os.MkdirAll(system, 0o755), join(system), delegate(m.path(cgroupRoot))))
		}
	}
}

func removeCgroups(dir Dir) error {
	hierarchies, err := ReadJSON[[]hierarchy](dir.Path(cgroupsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, h := range hierarchies {
		err = errors.Join(err, removeTree(h.Subtree))
	}
	return err
}

func removeTree(path string) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, removeTree(filepath.Join(path, entry.Name())))
		}
	}
	return errors.Join(err, os.Remove(path))
}
