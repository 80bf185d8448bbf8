package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

const (
	// requestTimeout keeps a cluster that does not answer from hanging a command.
	requestTimeout = 20 * time.Second
	// guessTimeout is how long a command that needs no cluster waits to learn its platform.
	guessTimeout = 2 * time.Second
)

// Platform is a distribution that the commands work on.
type Platform struct {
	Layout  *distribution.Layout
	Connect func(*rest.Config) (inspect.Platform, error)
	// Detect is nil for the Platform of any cluster that no other claims.
	Detect func(context.Context, rest.Interface) (bool, error)
}

// platformFlag is the value of --platform.
type platformFlag struct{ *app }

func (platformFlag) Type() string   { return "name" }
func (platformFlag) String() string { return "" }

func (f platformFlag) Set(name string) error {
	i := slices.Index(f.platformNames(), name)
	if i < 0 {
		return errors.New("choose " + strings.Join(f.platformNames(), " or "))
	}
	f.settleOn(f.platforms[i])
	return nil
}

func (a *app) platformNames() (names []string) {
	for _, p := range a.platforms {
		names = append(names, p.Layout.Name)
	}
	return names
}

func (a *app) addPlatformFlag(root *cobra.Command) {
	root.PersistentFlags().Var(platformFlag{a}, "platform", fmt.Sprintf(
		"The kind of cluster, %s; by default that of the one configured", strings.Join(a.platformNames(), " or ")))
	names := cobra.FixedCompletions(a.platformNames(), cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("platform", names))
}

func (a *app) settleOn(p Platform) {
	a.layout = p.Layout
	a.objects = p.Connect
}

// detectPlatform asks the cluster, unless the platform is settled.
func (a *app) detectPlatform(ctx context.Context, config *rest.Config) error {
	if a.objects != nil {
		return nil
	}
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	for _, p := range a.platforms {
		isIt := p.Detect == nil
		if !isIt {
			if isIt, err = p.Detect(ctx, kube.Discovery().RESTClient()); err != nil {
				return err
			}
		}
		if isIt {
			a.settleOn(p)
			break
		}
	}
	return nil
}

// guessPlatform is for what works without a cluster. It leaves the first platform if none answers,
// and starts no login.
func (a *app) guessPlatform(ctx context.Context) {
	config, err := a.restConfig()
	if err != nil || config.ExecProvider != nil || config.AuthProvider != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, guessTimeout)
	defer cancel()
	_ = a.detectPlatform(ctx, config)
}

// adaptHelp has the help name the platform's client.
func (a *app) adaptHelp(root *cobra.Command) {
	show := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		a.guessPlatform(root.Context())
		root.Annotations[cobra.CommandDisplayNameAnnotation] = a.layout.Client + " scheduler"
		command.Example = strings.ReplaceAll(command.Example, " oc ", " "+a.layout.Client+" ")
		show(command, args)
	})
}

func (a *app) restConfig() (*rest.Config, error) {
	// ToRESTConfig would fall back on localhost:8080 without a word.
	raw, err := a.connection.ToRawKubeConfigLoader().RawConfig()
	hasNoCluster := err == nil && len(raw.Clusters) == 0
	isInPod := os.Getenv("KUBERNETES_SERVICE_HOST") != ""
	isToldWhere := *a.connection.APIServer != "" || isInPod
	if hasNoCluster && !isToldWhere {
		return nil, clientcmd.ErrEmptyConfig
	}

	config, err := a.connection.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	if config.Timeout == 0 {
		config.Timeout = requestTimeout
	}
	config.QPS = 50
	config.Burst = 100
	config.WarningHandler = rest.NoWarnings{} // The checks give the same ones, with their lines.
	return config, nil
}

func (a *app) connect(ctx context.Context) (*inspect.Client, error) {
	config, err := a.restConfig()
	if err != nil {
		return nil, err
	}
	if err := a.detectPlatform(ctx, config); err != nil {
		return nil, err
	}

	kube, kubeErr := kubernetes.NewForConfig(config)
	objects, objectsErr := a.objects(config)
	anyKind, anyKindErr := dynamic.NewForConfig(config)
	client := &inspect.Client{Config: config, Kube: kube, Dynamic: anyKind, Layout: a.layout, Platform: objects}
	return client, errors.Join(kubeErr, objectsErr, anyKindErr)
}
