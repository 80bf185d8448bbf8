package integration

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestTheTwinPlacesPodsAsARealClusterDoes(t *testing.T) {
	t.Parallel()
	for version, files := range map[string][]string{
		"1.33.4":                {"fidelity.yaml"},
		tools.KubernetesVersion: {"fidelity.yaml", "fidelity-devices.yaml"},
	} {
		t.Run(version, func(t *testing.T) {
			var scenario []byte
			for _, file := range files {
				scenario = slices.Concat(scenario, []byte("---\n"), testbed.Must(os.ReadFile("testdata/"+file))(t))
			}
			b := testbed.Start(t, 0, version)
			wanted, forReal := placeForReal(b, scenario)
			warnings := b.Sh("oc scheduler snapshot --as=system:kube-scheduler").Expect(0).Stderr
			// The role kube-scheduler-twin adds these two, and must need no other. The gate reads no AdmissionKinds.
			testbed.Mentions(t, warnings, "permission to list cronjobs", "permission to list jobs")
			if strings.Count(warnings, "permission to list") != 2+len(snapshot.AdmissionKinds) {
				t.Errorf("a snapshot needs further rights: %s", warnings)
			}
			inTwin := previewJSON(t, version, 0, "--preset NoScoring --snapshot $2",
				testbed.File(t, "scenario.yaml", string(scenario))).Runs[0]

			if diff := cmp.Diff(wanted, forReal); diff != "" {
				t.Errorf("the scenario's labels (-) and the real cluster (+) differ:\n%s", diff)
			}
			if diff := cmp.Diff(forReal, inTwin.Placements); diff != "" {
				t.Errorf("the real cluster (-) and the twin (+) differ:\n%s\n%+v", diff, inTwin.UnplacedWorkloads)
			}
			if inTwin.Preempted != 1 {
				t.Errorf("the twin counts %d evictions", inTwin.Preempted)
			}
		})
	}
}

// placeForReal creates the objects in order, and each pod when the one before has its answer.
// It returns where the pods' labels say that they belong, and where they are.
func placeForReal(b bed, scenario []byte) (wanted, placed map[string]string) {
	var pods []*corev1.Pod
	b.Do(snapshot.EachItem(bytes.NewReader(scenario), func(item snapshot.Item) error {
		switch item.Kind {
		case "Pod":
			pods = append(pods, &corev1.Pod{})
			return item.Into(pods[len(pods)-1])
		case "Node":
			node := &corev1.Node{}
			b.Do(item.Into(node))
			_, err := b.Kube.CoreV1().Nodes().Create(b.Ctx(), node, metav1.CreateOptions{})
			return err
		}
		// On a real cluster the volume controller sets this.
		return b.Apply(b.Ctx(), strings.Replace(string(item.JSON), volume.AnnBindCompleted, "unbound", 1))
	}))
	b.Eventually("the controllers to be at work", func() error {
		phases := b.Sh("oc get serviceaccount default -o name && oc get pv,pvc --no-headers").Stdout
		isReady := strings.Count(phases, "Bound") == 2 && strings.Contains(phases, "Available")
		return testbed.Unless(isReady, "they have got to:\n%s", phases)
	})
	defaults := settingsv1.Configuration{APIVersion: schedconfig.APIVersion, Kind: schedconfig.Kind}
	b.Do(b.StartScheduler(b.Ctx(), defaults))

	wanted = map[string]string{}
	for _, pod := range pods {
		wanted["default/"+pod.Name] = pod.Labels["want"]
		pod.Namespace = metav1.NamespaceDefault
		pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
		// The nodes have no kubelets.
		for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
			toleration := corev1.Toleration{Key: taint, Operator: corev1.TolerationOpExists}
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, toleration)
		}
		b.Create(pod)
		b.AwaitPod(pod, "answered", func(p *corev1.Pod) bool {
			mayPreempt := p.Spec.PriorityClassName != ""
			isRefused := probe.AnswerTo(p) != probe.Answer{} && !mayPreempt
			return p.Spec.NodeName != "" || isRefused || len(p.Spec.SchedulingGates) > 0
		})
	}

	placed = map[string]string{}
	for key := range wanted {
		placed[key] = "" // A victim is gone.
	}
	left := testbed.Must(b.Kube.CoreV1().Pods(metav1.NamespaceDefault).List(b.Ctx(), metav1.ListOptions{}))(b.T)
	for _, pod := range left.Items {
		placed[snapshot.Key(&pod)] = pod.Spec.NodeName
	}
	return wanted, placed
}
