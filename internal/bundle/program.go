package bundle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

// Program is a scheduler's image, and the way to start it.
type Program struct {
	// Image is "" if each node runs the image in its own manifest.
	Image string
	// Command is nil for the release's image, which is started with the Layout's command.
	Command []string
}

// CustomProgram returns a Program that an administrator chose. The default command is kube-scheduler, from PATH.
func CustomProgram(image string, command []string) Program {
	if len(command) == 0 {
		command = []string{"kube-scheduler"}
	}
	return Program{image, command}
}

// IsCustom reports whether an administrator chose the Program, and not a release.
func (p Program) IsCustom() bool { return p.Command != nil }

// Equal compares the image and the command.
func (p Program) Equal(other Program) bool {
	return p.Image == other.Image && slices.Equal(p.Command, other.Command)
}

// ContainerCommand returns the command of the container that runs the Program.
func (p Program) ContainerCommand(layout *distribution.Layout) []string {
	if !p.IsCustom() {
		return slices.Clone(layout.Command)
	}
	return eachOf(p.Command, EscapeArgument)
}

// Program returns the scheduler that the inputs ask for.
func (in Inputs) Program() Program {
	spec := in.Spec()
	if spec.Image == "" {
		return Program{Image: in.Release.Image}
	}
	return CustomProgram(spec.Image, spec.Command)
}

// WithProgram returns inputs that ask for another scheduler.
func (in Inputs) WithProgram(program Program) Inputs {
	if !program.IsCustom() {
		in.Release.Image = program.Image
		program.Image = ""
	}
	if object, exists := in.Object(); exists || program.IsCustom() {
		object.Spec.Image = program.Image
		object.Spec.Command = program.Command
		in = in.With(object)
	}
	return in
}

// IsInspected reports whether in.Image describes the Program that the inputs ask for, or no inspection is needed.
func (in Inputs) IsInspected() bool {
	isNodesOwn := in.Program().Image == "" // The nodes' own images are inspected when they are rehearsed.
	return isNodesOwn || in.SchedulerIsChosen || in.Program().Equal(Program{in.Image.Name, in.Image.Command})
}

// Program returns the Bundle's scheduler.
func (b Bundle) Program() Program {
	scheduler := b.Scheduler()
	if b[PodConfigMap][customKey] == "" {
		return Program{Image: scheduler.Image}
	}
	return Program{scheduler.Image, eachOf(scheduler.Command, asReceived)}
}

// Image is what a Program's --version and --help report.
type Image struct {
	Name    string   `json:"name"`
	Command []string `json:"command,omitempty"`
	// Version is the Kubernetes version that the program is built from, even if the program has its own numbering.
	Version string   `json:"version"`
	Gates   []string `json:"gates"`
}

var (
	versionLine   = regexp.MustCompile(`(?m)^Kubernetes v(\d{1,9})\.(\d{1,9})\.(\d{1,9})`)
	emulationLine = regexp.MustCompile(`\bkube=1\.\d+\.\.(1\.\d{1,9})`)
	gateLine      = regexp.MustCompile(`(?m)\s(?:kube:)?(\w+)=true\|false \(.*$`)
)

// ReadImage reads the output of a scheduler's --version and --help.
func ReadImage(program Program, versionOutput, helpOutput string) (Image, error) {
	image := Image{Name: program.Image, Command: program.Command, Version: versionIn(versionOutput, helpOutput)}
	if image.ParsedVersion() == nil {
		printed := finding.Clip(strings.TrimSpace(versionOutput), 200)
		return Image{}, fmt.Errorf("its --version prints %q, not a Kubernetes version", printed)
	}

	for _, gate := range gateLine.FindAllStringSubmatch(helpOutput, -1) {
		if !strings.Contains(gate[0], "locked") {
			image.Gates = append(image.Gates, gate[1])
		}
	}
	return image, nil
}

// versionIn returns the version of Kubernetes that a scheduler is built from, or "".
func versionIn(versionOutput, helpOutput string) string {
	match := versionLine.FindStringSubmatch(versionOutput)
	if match == nil {
		return ""
	}

	major := match[1]
	minor := match[2]
	patch, _ := strconv.Atoi(match[3])
	switch {
	case major != "0":
		return fmt.Sprintf("%s.%s.%d", major, minor, patch)
	case minor != "0" && patch >= 100:
		// scheduler-plugins once kept two digits for its own fixes: v0.18.800 is built from 1.18.8.
		return fmt.Sprintf("1.%s.%d", minor, patch/100)
	case minor != "0":
		// scheduler-plugins v0.30.6 is built from 1.30.6.
		return fmt.Sprintf("1.%s.%d", minor, patch)
	}

	// Untagged scheduler-plugins builds report v0.0.DATE. From 1.31 on, the help text still has the minor version.
	emulated := emulationLine.FindStringSubmatch(helpOutput)
	if emulated == nil {
		return ""
	}
	return emulated[1] + ".0"
}

// ParsedVersion returns Version in parsed form, or nil if the image has not been inspected.
func (i Image) ParsedVersion() *version.Version {
	v, _ := version.ParseGeneric(i.Version)
	return v
}
