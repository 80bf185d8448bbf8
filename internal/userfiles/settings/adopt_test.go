package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func nodeWith(name, config string, flags ...string) NodeSettings {
	file := &File{Name: name + ":/own.yaml", Content: []byte(schedconfig.Empty + config)}
	return NodeSettings{Node: name, Config: file, Flags: flags}
}

func TestAdopt(t *testing.T) {
	plain := NodeSettings{Node: "p", Flags: []string{"--kube-api-qps=200"}}
	odd := nodeWith("a", "parallelism: 8\n", "--v=4")
	usual := nodeWith("b", "parallelism: 32 # Measured.\n")
	sameButForLayout := nodeWith("c", "parallelism:   32\n")

	for name, test := range map[string]struct {
		nodes                 []NodeSettings
		chosen                string
		settings, differences []string
	}{
		"nodes that agree": {
			nodes:    []NodeSettings{usual, sameButForLayout},
			settings: []string{"parallelism: 32 # Measured.", "replaceNodeConfiguration: true"},
		},
		"one that differs": {
			nodes:       []NodeSettings{odd, usual, sameButForLayout},
			settings:    []string{"parallelism: 32"},
			differences: []string{"differs from that of b in parallelism; --node a", "in --v;"},
		},
		"that one by choice": {
			nodes:       []NodeSettings{usual, nodeWith("a", "parallelism: 8\n")},
			chosen:      "a",
			settings:    []string{"parallelism: 8"},
			differences: []string{"--node b"},
		},
		"a node that an upgrade has cleared": {
			nodes:       []NodeSettings{{Node: "p"}, usual},
			settings:    []string{"parallelism: 32"},
			differences: []string{"has no --config"},
		},
		"a flag that a configuration would silence": {nodes: []NodeSettings{plain}, settings: []string{"qps: 200"}},
	} {
		t.Run(name, func(t *testing.T) {
			adoption := Adopt(kubeadm.Layout(), test.nodes, test.chosen)
			rollouttest.Mentions(t, adoption.Settings, test.settings...)
			rollouttest.Mentions(t, fmt.Sprint(adoption.Differences), test.differences...)
			if len(adoption.Differences) != len(test.differences) {
				t.Errorf("the differences are %v", adoption.Differences)
			}

			format := Format{Layout: kubeadm.Layout()}
			items, faults := format.Read(File{"adopted", []byte(adoption.Settings)}, bundle.ConfigKey)
			rendered, findings := bundle.Render(Set(items).ApplyTo(bundle.Inputs{Layout: kubeadm.Layout()}))
			if len(faults)+len(findings) > 0 || rendered == nil {
				t.Errorf("it cannot be applied: %v %v", faults, findings)
			}
		})
	}
}

func TestAdoptPointsIntoAFileThatItCannotRead(t *testing.T) {
	adoption := Adopt(kubeadm.Layout(), []NodeSettings{nodeWith("a", "paralelism: 8\n")}, "")
	first := adoption.Findings[0]
	isPlaced := first.Source == "a:/own.yaml" && first.Line == strings.Count(schedconfig.Empty, "\n")+1
	if adoption.Settings != "" || !isPlaced {
		t.Errorf("it gives %+v", adoption)
	}
}
