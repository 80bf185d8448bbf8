package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/policy"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settings"
)

func (a *app) newMigrate() *cobra.Command {
	var files []string
	var fromCluster bool
	command := &cobra.Command{
		Use:   "migrate (-f FILE | --from-cluster)",
		Short: "Turn a removed Policy into a configuration",
		Long: `Turn a Policy, or the config map around it, into a KubeSchedulerConfiguration on
standard output. Whatever does not carry over exactly is named on standard error.`,
		Example: `  oc scheduler migrate -f policy.cfg > config.yaml
  oc scheduler migrate --from-cluster > config.yaml`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var items []settings.Item
			var findings finding.List
			var err error
			if fromCluster {
				items, err = a.policyOnCluster(command.Context())
			} else {
				items, findings, err = a.readItems(files, policy.Key)
			}
			if err != nil {
				return err
			}

			var config schedconfig.Config
			if !findings.Refuses() {
				items = slices.DeleteFunc(items, func(i settings.Item) bool { return i.Config == nil })
				if len(items) != 1 {
					return errors.New("migrate takes one Policy, or the one config map that holds it")
				}
				config, findings = migrate(items[0])
			}

			printFindings(a.err, findings)
			if findings.Refuses() {
				return errFindings
			}

			if a.format == "" {
				a.format = "yaml"
			}
			return report(a, config, true, nil)
		},
	}

	addFilesFlag(command, &files)
	a.addOutputFlag(command)
	command.Flags().BoolVar(&fromCluster, "from-cluster", false, "Read the config map that spec.policy names")
	command.MarkFlagsMutuallyExclusive("filename", "from-cluster")
	command.MarkFlagsOneRequired("filename", "from-cluster")
	return command
}

func migrate(item settings.Item) (config schedconfig.Config, findings finding.List) {
	key := policy.Key
	// Outside OpenShift the key has many names.
	if len(item.Config.Data) == 1 && len(item.Config.BinaryData) == 0 {
		key = slices.Collect(maps.Keys(item.Config.Data))[0]
	}
	raw, findings := bundle.FileIn(item.Config, key)

	if findings == nil {
		config, findings = policy.Migrate(raw)
	}
	for i := range findings {
		findings[i] = item.Place(findings[i])
	}
	return config, findings
}

func (a *app) policyOnCluster(ctx context.Context) ([]settings.Item, error) {
	client, err := a.connect()
	if err != nil {
		return nil, err
	}

	name, err := client.Platform.Policy(ctx)
	if apierrors.IsNotFound(err) {
		return nil, errors.New("this cluster has no " + a.layout.Sources.Preset + "; give the Policy with -f")
	} else if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, errors.New("spec.policy of " + a.layout.Sources.Preset +
			" is not set, so there is nothing to migrate; give a Policy with -f")
	}

	configMap, err := client.Kube.CoreV1().ConfigMaps(a.layout.UserConfig.Namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("spec.policy names the config map %s/%s, which does not exist, "+
			"so there is nothing to migrate. To clear the field:\n%s",
			a.layout.UserConfig.Namespace, name, a.layout.Sources.ClearPolicy)
	}
	return []settings.Item{{Config: configMap, File: a.layout.UserConfig.Namespace + "/" + name}}, err
}
