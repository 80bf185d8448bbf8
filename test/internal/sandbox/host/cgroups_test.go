package host

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseHierarchies(t *testing.T) {
	for name, test := range map[string]struct {
		mounts, memberships string
		want                []hierarchy
	}{
		"v2": {
			mounts:      "proc /proc proc rw 0 0\ncgroup2 /sys/fs/cgroup cgroup2 rw,nsdelegate 0 0\n",
			memberships: "0::/user.slice/a.scope\n",
			want:        []hierarchy{{"/sys/fs/cgroup", "", "/sys/fs/cgroup/box"}},
		},
		"hybrid": {
			mounts: "cgroup /sys/fs/cgroup/cpu,cpuacct cgroup rw,cpu,cpuacct 0 0\n" +
				"cgroup2 /sys/fs/cgroup/unified cgroup2 rw 0 0\n",
			memberships: "2:cpu,cpuacct:/job\n1:unmounted:/\n0::/\n",
			want: []hierarchy{
				{"/sys/fs/cgroup/cpu,cpuacct", "cpu,cpuacct", "/sys/fs/cgroup/cpu,cpuacct/job/box"},
				{"/sys/fs/cgroup/unified", "", "/sys/fs/cgroup/unified/box"},
			},
		},
	} {
		diff := cmp.Diff(test.want, parseHierarchies(test.mounts, test.memberships, "box"))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
