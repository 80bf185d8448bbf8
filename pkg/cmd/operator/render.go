package operator

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/operator/render/options"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

type renderOptions struct {
	generic  *options.GenericOptions
	manifest *options.ManifestOptions
}

func newRender() *cobra.Command {
	o := renderOptions{options.NewGenericOptions(), options.NewManifestOptions(openshift.Operand, "")}
	command := &cobra.Command{
		Use:   "render",
		Short: "Write the bootstrap scheduler's manifests and configuration",
		RunE:  func(command *cobra.Command, _ []string) error { return o.run(command) },
	}

	o.generic.AddFlags(command.Flags(), schema.FromAPIVersionAndKind(schedconfig.APIVersion, schedconfig.Kind))
	o.manifest.AddFlags(command.Flags(), "scheduler")
	return command
}

func (o renderOptions) run(command *cobra.Command) error {
	// Validate only the flags: library-go would also validate the manifests, and fail on unrelated ones.
	flagsOnly := *o.generic
	flagsOnly.RenderedManifestInputFilenames = nil
	if err := errors.Join(o.manifest.Validate(), flagsOnly.Validate()); err != nil {
		return err
	}

	inputs, err := o.inputs()
	if err != nil {
		return err
	}

	bootstrap, findings := openshift.RenderBootstrap(inputs, openshift.BootstrapHost{
		ConfigDir:  o.manifest.ConfigHostPath,
		ConfigFile: o.manifest.ConfigFileName,
		SecretsDir: o.manifest.SecretsHostPath,
		PullPolicy: corev1.PullPolicy(o.manifest.ImagePullPolicy),
	})

	if findings.Refuses() {
		return errors.New(strings.Join(findings.Only(finding.Error).Lines(10), "\n"))
	}
	for _, warning := range findings {
		command.PrintErrln("Warning:", warning)
	}

	namespace, err := bindata.Files.ReadFile("static/00-namespace.yaml")
	if err != nil {
		return err
	}

	podFile := filepath.Join(o.generic.AssetOutputDir, "bootstrap-manifests", "kube-scheduler-pod.yaml")
	namespaceFile := filepath.Join(o.generic.AssetOutputDir, "manifests", "00_openshift-kube-scheduler-ns.yaml")
	return errors.Join(
		writeFile(podFile, []byte(bootstrap.Pod)),
		writeFile(namespaceFile, namespace),
		writeFile(o.generic.ConfigOutputFile, []byte(bootstrap.Config)))
}

func (o renderOptions) inputs() (bundle.Inputs, error) {
	inputs := bundle.Inputs{Layout: openshift.Layout(), Release: bundle.Release{Image: o.manifest.Image}}
	scheduler, err := findScheduler(o.generic.RenderedManifestInputFilenames)
	if err != nil {
		return inputs, fmt.Errorf("--rendered-manifest-files: %w", err)
	}
	if scheduler.Policy.Name != "" {
		return inputs, errors.New(gate.PolicyMessage(inputs.Layout, scheduler.Policy.Name,
			"Nothing was rendered, so no scheduler is running; "+
				"remove spec.policy from the Scheduler manifest. The rest applies to a running cluster."))
	}
	inputs = inputs.With(openshift.SchedulerPart(scheduler))

	files := o.generic.AdditionalConfigOverrideFiles
	switch len(files) {
	case 0:
	case 1:
		text, err := os.ReadFile(files[0])
		if err != nil {
			return inputs, fmt.Errorf("--config-override-files: %w", err)
		}
		inputs = inputs.With(bundle.FilePart(files[0], text))
	default:
		return inputs, errors.New("--config-override-files takes one KubeSchedulerConfiguration; " +
			"merge the files into one")
	}
	return inputs, nil
}

// findScheduler returns the spec of the Scheduler object in the files and folders, or an empty one.
func findScheduler(paths []string) (configv1.SchedulerSpec, error) {
	var spec configv1.SchedulerSpec
	foundIn := ""
	visit := func(path string) error {
		raw, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		roots, findings := yamldoc.Documents(raw)
		if findings != nil && strings.Contains(string(raw), "Scheduler") {
			return errors.New(findings.From(path)[0].String())
		}

		for _, object := range yamldoc.Objects(roots) {
			isScheduler := yamldoc.Scalar(object, "kind") == "Scheduler" &&
				yamldoc.Scalar(object, "apiVersion") == configv1.GroupVersion.String()
			isSingleton := yamldoc.Scalar(object, "metadata", "name") == openshift.Singleton
			if !isScheduler || !isSingleton {
				continue
			}

			var scheduler configv1.Scheduler
			_, faults := yamldoc.Decode(object, &scheduler, yamldoc.Options{})
			if faults != nil {
				return errors.New(faults.From(path)[0].String())
			}
			if foundIn != "" && scheduler.Spec != spec {
				return fmt.Errorf("%s and %s hold different Scheduler objects; remove one", foundIn, path)
			}
			spec = scheduler.Spec
			foundIn = path
		}
		return nil
	}

	for _, path := range paths {
		if err := eachManifest(path, visit); err != nil {
			return spec, err
		}
	}
	return spec, nil
}

// eachManifest visits a file, or the YAML and JSON files under a folder. It follows links.
func eachManifest(path string, visit func(path string) error) error {
	if !isFolder(path) {
		return visit(path)
	}

	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		inside := filepath.Join(path, entry.Name())
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(inside))
		isWanted := isManifest || isFolder(inside)
		if err == nil && isWanted {
			err = eachManifest(inside, visit)
		}
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
