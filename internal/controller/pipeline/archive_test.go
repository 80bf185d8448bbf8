package pipeline

import (
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func (f *fixture) proposeFiles(content string) (copied string) {
	spec := settingsv1.Spec{FilesSecret: settingsv1.SecretReference{Name: "mine"}}
	f.proposal.SetObject(&settingsobject.Stored{Spec: spec})
	f.must(f.proposal.SetSecret(&corev1.Secret{Data: map[string][]byte{"key": []byte(content)}}))
	f.proposal.Bundle, f.proposal.Findings = bundle.Render(f.proposal.Inputs)
	return f.proposal.Bundle.FilesCopy()
}

func (f *fixture) settle() {
	f.sync()
	f.cluster = rollouttest.Settled(f.cluster.Latest, f.cluster.LatestHash)
	f.sync()
}

func TestTheHistoryKeepsTheSettingsOfItsRevisionsAndNoOthers(t *testing.T) {
	inFixture(t, func(f *fixture) {
		for parallelism := 2; parallelism <= 25; parallelism++ {
			f.propose(parallelism)
			f.settle()
		}

		entries := f.stored().History
		const proven = 1 // The first Bundle is still held in reserve.
		if len(entries) < 10 || len(f.secrets.List()) != len(entries)+proven {
			f.Fatalf("there are %d entries and %d secrets", len(entries), len(f.secrets.List()))
		}
		for _, entry := range entries {
			secret, err := f.controller.Archive.Secrets.Get(entry.Record)
			f.must(err)
			record, err := history.Decode(secret.Data)
			f.must(err)
			rollouttest.Mentions(f.T, record.Written.Config+entry.Changes.Summary(1),
				fmt.Sprintf("parallelism: %d}configuration.parallelism", entry.Revision))
		}
	})
}

func TestFilesAreKeptWhileARollbackCouldNeedThem(t *testing.T) {
	inFixture(t, func(f *fixture) {
		var copies []string
		for _, content := range []string{"a", "b", "c", "d"} {
			copies = append(copies, f.proposeFiles(content))
			f.settle()
		}

		// An administrator has copied one to get its content back.
		theirs := &corev1.Secret{}
		theirs.Name = "theirs"
		theirs.Labels = map[string]string{ArchiveLabel: copies[0]}
		_, err := f.controller.Archive.Client.Create(f.Context(), theirs, metav1.CreateOptions{})
		f.must(err)
		f.sync()

		archive := f.controller.Archive
		if archive.has(copies[0]) || !archive.has(copies[2]) || !archive.has(copies[3]) || !archive.has("theirs") {
			f.Errorf("of %v there are %v", copies, f.secrets.ListKeys())
		}
	})
}

func TestOnlyFilesThatCannotBeKeptHoldAChangeUp(t *testing.T) {
	inFixture(t, func(f *fixture) {
		f.client.PrependReactor("create", "secrets", func(clienttesting.Action) (bool, runtime.Object, error) {
			return true, nil, errors.New("over quota")
		})
		f.proposal.SkipRehearsal = true

		f.proposeFiles("a")
		err := f.controller.Sync(f.Context())
		if err == nil || f.gates.Blocked.Reason != rollout.InputUnusable || f.cluster.Latest != 1 {
			f.Errorf("at revision %d it says %+v", f.cluster.Latest, f.gates)
		}

		f.propose(2)
		f.proposal.SkipRehearsal = true
		if f.controller.Sync(f.Context()) == nil || f.cluster.Latest != 2 {
			f.Errorf("without a Record, the latest revision is %d", f.cluster.Latest)
		}
	})
}
