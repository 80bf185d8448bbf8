package migrate_test

import (
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/migrate"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestUnderKeepsWhatIsConfigured(t *testing.T) {
	converted := migrate.Convert([]byte(`{"apiVersion": "v1",
		"priorities": [{"name": "MostRequestedPriority", "weight": 2}],
		"extenders": [{"urlPrefix": "http://old", "filterVerb": "a"},
			{"urlPrefix": "http://both", "filterVerb": "a"}]}`))
	existing, _, _ := schedconfig.Parse([]byte(schedconfig.Empty + `
extenders: [{urlPrefix: "http://both", filterVerb: b}]
profiles:
- schedulerName: second
- schedulerName: default-scheduler
  plugins: {multiPoint: {enabled: [{name: ImageLocality, weight: 5}, {name: Mine}]}}
`))

	result := converted.MergeUnder(existing, "the cluster")
	merged := result.Config
	notes := result.Findings()
	plugins := merged.Profiles[0].Plugins
	scoresWithBoth := plugins.Runs("ImageLocality", settingsv1.Score) &&
		plugins.Runs("NodeResourcesFit", settingsv1.Score)
	if !scoresWithBoth || len(merged.Profiles) != 2 {
		t.Errorf("the profiles are %+v", merged.Profiles)
	}
	if len(merged.Extenders) != 2 || merged.Extenders[0].FilterVerb != "b" {
		t.Errorf("the extenders are %+v", merged.Extenders)
	}
	rollouttest.Mentions(t, strings.Join(notes.Lines(10), "\n"),
		"extenders[http://both].filterVerb: differs", "Mine does not score")
}
