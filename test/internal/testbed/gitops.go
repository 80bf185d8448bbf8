package testbed

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// GitOpsSees returns what Flux and Argo CD make of the SchedulerSettings object now, as in "Current Healthy".
// The first is kstatus' verdict, and the second that of the guide's health check, in the Lua that Argo CD embeds.
func (b Bed) GitOpsSees() string {
	b.T.Helper()
	object := Must(b.Dynamic.Resource(settingsv1.Resource).Get(b.Ctx(), settingsv1.Name, metav1.GetOptions{}))(b.T)

	var argoCD corev1.ConfigMap
	b.Do(yaml.UnmarshalStrict([]byte(Examples(b.T)["argocd-cm.yaml"]), &argoCD))

	machine := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer machine.Close()
	lua.OpenBase(machine)
	machine.SetGlobal("obj", toLua(machine, object.Object))
	b.Do(machine.DoString(argoCD.Data["resource.customizations.health."+settingsv1.Group+"_"+settingsv1.Kind]))

	flux := Must(kstatus.Compute(object))(b.T)
	return fmt.Sprint(flux.Status, " ", machine.GetField(machine.Get(-1), "status"))
}

func toLua(machine *lua.LState, value any) lua.LValue {
	table := machine.NewTable()
	switch typed := value.(type) {
	case map[string]any:
		for key, entry := range typed {
			table.RawSetString(key, toLua(machine, entry))
		}
	case []any:
		for _, entry := range typed {
			table.Append(toLua(machine, entry))
		}
	case int64:
		return lua.LNumber(typed)
	default:
		return lua.LString(fmt.Sprint(typed))
	}
	return table
}

// ExpectGitOpsSees fails the test on another verdict.
func (b Bed) ExpectGitOpsSees(verdict string) {
	b.T.Helper()
	seen := b.GitOpsSees()
	if seen != verdict {
		b.T.Errorf("Flux and Argo CD see %s, not %s", seen, verdict)
	}
}

// AwaitGitOpsSees waits for a verdict.
func (b Bed) AwaitGitOpsSees(verdict string) {
	b.T.Helper()
	b.Eventually("Flux and Argo CD to see "+verdict, func() error {
		seen := b.GitOpsSees()
		return Unless(seen == verdict, "they see %s", seen)
	})
}
