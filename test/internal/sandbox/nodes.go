package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
)

const containerdConfig = `version = 2
disabled_plugins = ["io.containerd.snapshotter.v1.aufs", "io.containerd.snapshotter.v1.btrfs",
  "io.containerd.snapshotter.v1.devmapper", "io.containerd.snapshotter.v1.zfs", "io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "` + PauseImage + `"
  restrict_oom_score_adj = true # Root may lack CAP_SYS_RESOURCE.
  disable_apparmor = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/opt/runtime"
  [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
    runtime_type = "io.containerd.runc.v2"
    privileged_without_host_devices = true
`

const kubeletConfig = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
staticPodPath: /etc/kubernetes/manifests
cgroupDriver: cgroupfs
failSwapOn: false
protectKernelDefaults: true
makeIPTablesUtilChains: false
hairpinMode: none
oomScoreAdj: 0
resolvConf: ""
volumePluginDir: /var/lib/kubelet/volumeplugins
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
`

const (
	memberAuth     = "authentication: {x509: {clientCAFile: /etc/node/ca.crt}}\n"
	standaloneAuth = "enableServer: false\n" +
		"authentication: {webhook: {enabled: false}}\n" +
		"authorization: {mode: AlwaysAllow}\n"
)

// bootstrapMachine has a kubelet but is no member of the cluster, like OpenShift's bootstrap host.
const bootstrapMachine = "bootstrap"

// Nodes names the control-plane nodes that the sandbox started with.
func (s *Sandbox) Nodes() []string {
	var names []string
	for i := range s.record.Nodes {
		names = append(names, s.NodeName(i+1))
	}
	return names
}

// NodeName counts from 1.
func (s *Sandbox) NodeName(number int) string {
	if s.IsKubeadm() {
		return fmt.Sprint("cp-", number)
	}
	return fmt.Sprint("master-", number)
}

func (s *Sandbox) startNodes(ctx context.Context) error {
	if s.record.Nodes == 0 {
		return nil
	}
	if err := s.addPauseImage(ctx); err != nil {
		return err
	}
	if err := s.AddNodes(ctx, s.Nodes()...); err != nil {
		return err
	}
	s.say("Nodes are ready: %s", strings.Join(s.Nodes(), ", "))
	return nil
}

// AddNodes joins new machines with empty disks to the control plane, and returns when they are ready.
func (s *Sandbox) AddNodes(ctx context.Context, names ...string) error {
	for _, name := range names {
		if err := s.createMachine(ctx, name); err != nil {
			return err
		}
	}
	var imports errgroup.Group
	for _, name := range names {
		imports.Go(func() error { return s.importImages(ctx, name, s.record.Images...) })
	}
	if err := imports.Wait(); err != nil {
		return err
	}

	join := s.giveRoles
	if s.IsKubeadm() && s.HasStandIns() {
		join = s.addKubeadmScheduler
	} else if s.IsKubeadm() {
		join = s.joinWithKubeadm
	}
	for _, name := range names {
		if err := join(ctx, name); err != nil {
			return err
		}
	}
	for _, name := range names {
		isReady := func(ctx context.Context) error { return s.nodeReady(ctx, name) }
		if err := await(ctx, "the node "+name, 3*time.Minute, isReady); err != nil {
			return err
		}
	}
	return nil
}

// giveRoles does what a kubelet may not do for itself.
func (s *Sandbox) giveRoles(ctx context.Context, name string) error {
	roles := map[string]string{s.Layout().ControlPlaneLabel: "", kubeadm.ControlPlane: ""}
	_, err := s.Kube.CoreV1().Nodes().Apply(ctx, corev1apply.Node(name).WithLabels(roles), asSandbox)
	return err
}

func (s *Sandbox) nodeReady(ctx context.Context, name string) error {
	isReady := func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	}
	node, err := s.Kube.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
	if err == nil && !slices.ContainsFunc(node.Status.Conditions, isReady) {
		log, _ := os.ReadFile(filepath.Join(s.Dir.NodeDir(name), "var/log/kubelet.log"))
		err = fmt.Errorf("it is not ready; its kubelet's log ends:\n%s", log[max(0, len(log)-2000):])
	}
	return errors.Join(err, s.alive(name))
}

func (s *Sandbox) createMachine(ctx context.Context, name string) error {
	programs, programsErr := s.Tools.Kubernetes(ctx, s.record.Kubernetes)
	runtime, runtimeErr := s.Tools.Runtime(ctx)
	if err := errors.Join(programsErr, runtimeErr); err != nil {
		return err
	}

	node := host.Node{
		Name:  name,
		Index: len(s.record.Machines) + 1,
		Mounts: map[string]string{
			"/opt/runtime": runtime,
			"/opt/images":  s.Dir.Path("images"),
		},
	}
	// A machine that had this name before is scrapped.
	root := s.Dir.NodeDir(name)
	err := os.Rename(root, fmt.Sprint(root, "-scrapped-", node.Index))
	if err != nil && !os.IsNotExist(err) {
		return err
	}

	equip := s.equipForOpenShift
	if s.HasStandIns() {
		equip = s.equipWithStandIn
	} else if s.IsKubeadm() {
		equip = s.equipForKubeadm
	}
	files, err := equip(&node, programs)
	if err != nil {
		return err
	}
	routes := `{"dst":"` + strings.Join(host.PodRoutes, `"},{"dst":"`) + `"}`
	podNetwork := fmt.Sprintf(`{"cniVersion":"0.4.0","name":"pods","plugins":[`+
		`{"type":"ptp","ipam":{"type":"host-local","subnet":%q,"routes":[%s]}}]}`, node.PodCIDR(), routes)
	hosts := fmt.Sprintf("127.0.0.1 localhost\n%s %s\n%s %s\n", node.IP(), name, host.GatewayIP, InternalHost)
	machineID := make([]byte, 16)
	_, _ = rand.Read(machineID)

	maps.Copy(files, map[string]string{
		"kubernetes/manifests/.keep": "",
		"containerd/config.toml":     containerdConfig,
		"cni/net.d/10-pods.conflist": podNetwork,
		"hosts":                      hosts,
		"passwd":                     "root:x:0:0::/:/bin/sh\n",
		"group":                      "root:x:0:\n",
		"resolv.conf":                "",
		"os-release":                 "PRETTY_NAME=\"Sandbox\"\n",
		"machine-id":                 fmt.Sprintf("%x\n", machineID),
	})
	for path, content := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		path = filepath.Join(root, "etc", path)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), mode))
		if err != nil {
			return err
		}
	}

	s.record.Machines = append(s.record.Machines, node)
	if err := errors.Join(s.save(), s.PowerOn(name)); err != nil {
		return err
	}

	// As on OpenShift, root owns the folder: a container without capabilities could not write to it otherwise.
	return await(ctx, "the machine "+name, time.Minute, func(ctx context.Context) error {
		_, err := s.Exec(ctx, name, "sh", "-c",
			"test -f /var/log/kubelet.log && test -d /opt/runtime && chown -R 0:0 /etc/kubernetes")
		return errors.Join(err, s.alive(name))
	})
}

// equipForOpenShift returns the node's own files under /etc.
func (s *Sandbox) equipForOpenShift(node *host.Node, programs string) (map[string]string, error) {
	node.Mounts["/opt/kubernetes"] = programs
	node.Kubelet = []string{
		"/opt/kubernetes/kubelet", "--config=/etc/node/kubelet.yaml", "--node-ip=" + node.IP(), "-v=2",
	}
	auth := standaloneAuth
	if node.Name != bootstrapMachine {
		auth = memberAuth
		node.Kubelet = append(node.Kubelet, "--kubeconfig=/etc/node/kubeconfig")
	}
	return map[string]string{
		"node/kubelet.yaml": kubeletConfig + auth,
		"node/ca.crt":       string(s.CA().Cert),
		"node/kubeconfig":   s.kubeletKubeconfig(node.Name),
	}, nil
}

func (s *Sandbox) kubeletKubeconfig(node string) string {
	return string(s.insideKubeconfig(s.CA().Client("system:node:"+node, Year, "system:nodes")))
}

func (s *Sandbox) machine(name string) host.Node {
	for _, node := range slices.Backward(s.record.Machines) {
		if node.Name == name {
			return node
		}
	}
	return host.Node{Name: name}
}

// PowerOn boots a node that Stop has switched off.
func (s *Sandbox) PowerOn(name string) error {
	_, err := call(s, "StartNode", s.machine(name))
	return err
}

// SetCable cuts a node off from the network, or lets it back.
func (s *Sandbox) SetCable(name string, plugged bool) error {
	_, err := call(s, "SetCable", host.Cable{Node: s.machine(name), Plugged: plugged})
	return err
}

// Command prepares a command that runs on a node, as root.
func (s *Sandbox) Command(ctx context.Context, node string, args ...string) *exec.Cmd {
	return hostCommand(ctx, s.Options, true, "exec", append([]string{node}, args...)...)
}

// Exec runs a command on a node and returns what it prints.
func (s *Sandbox) Exec(ctx context.Context, node string, args ...string) (string, error) {
	return output(s.Command(ctx, node, args...))
}

// WriteFile puts a file on a node in one step.
func (s *Sandbox) WriteFile(ctx context.Context, node, path string, content []byte) error {
	const script = `mkdir -p "${0%/*}" && cat > "${0%/*}/.new" && mv "${0%/*}/.new" "$0"`
	command := s.Command(ctx, node, "sh", "-c", script, path)
	command.Stdin = strings.NewReader(string(content))
	_, err := output(command)
	return err
}
