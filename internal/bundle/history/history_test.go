package history

import (
	"bytes"
	"compress/gzip"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestTheAuthorIsWhoeverLastWroteASetting(t *testing.T) {
	object := &metav1.ObjectMeta{}
	objects := []SettingsObject{{Source: "object", Object: object, Fields: []string{"logLevel"}}}
	write := func(manager, subresource, fields string) {
		object.ManagedFields = append(object.ManagedFields, metav1.ManagedFieldsEntry{
			Manager:     manager,
			Subresource: subresource,
			Time:        &metav1.Time{Time: time.Unix(int64(len(object.ManagedFields)), 0)},
			FieldsV1:    metav1.NewFieldsV1(fields),
		})
	}

	write("flux", "", `{"f:spec":{"f:logLevel":{}}}`)
	write("operator", "", `{"f:spec":{"f:observedConfig":{}}}`)
	write("operator", "status", `{"f:status":{"f:logLevel":{}}}`)
	if got := Author(Writes(objects), nil); got != "flux" {
		t.Errorf("the author is %q", got)
	}

	seen := []string{Writes(objects)[0].ID()}
	if got := Author(Writes(objects), seen); got != "" {
		t.Errorf("a removal, which leaves no trace, is put down to %q", got)
	}

	write(ManagerFor("alice"), "", `{"f:metadata":{"f:annotations":{"f:`+AppliedAnnotation+`":{}}}}`)
	if got := Author(Writes(objects), seen); got != "alice" {
		t.Errorf("after apply the author is %q", got)
	}
}

func TestManagedBy(t *testing.T) {
	for want, object := range map[string]metav1.ObjectMeta{
		"":        {ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubectl"}}},
		"Argo CD": {Annotations: map[string]string{"argocd.argoproj.io/tracking-id": "a"}},
		"Helm":    {Annotations: map[string]string{"meta.helm.sh/release-name": "a"}},
		"Flux": {
			Annotations:   map[string]string{"meta.helm.sh/release-name": "a"},
			ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "helm-controller"}},
		},
	} {
		if got := ManagedBy(&object); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// storedRecord is format 1, which every later release must read.
const storedRecord = `{"formatVersion":1,"written":{"config":"# Ours.","preset":"NoScoring"},` +
	`"facts":{"preset":"NoScoring","configuration":{"parallelism":2},"release":"1"},` +
	`"renderedConfig":"a","renderedPod":"b"}`

func packed(text string) map[string][]byte {
	var buffer bytes.Buffer
	packer := gzip.NewWriter(&buffer)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return map[string][]byte{"record.json.gz": buffer.Bytes()}
}

func TestAStoredRecordOpens(t *testing.T) {
	config := &settingsv1.Configuration{Parallelism: new(int32(2))}
	spec := settingsv1.Spec{Preset: settingsv1.NoScoring, Configuration: config}
	written := Written{Config: "# Ours.", Preset: settingsv1.NoScoring}
	want := Record{1, written, ComparedSettings{Spec: spec, Release: "1"}, "a", "b"}

	got, err := Decode(packed(storedRecord))
	if err != nil || got.Name() != want.Name() {
		t.Errorf("got %+v, %v", got, err)
	}

	for _, unreadable := range []map[string][]byte{nil, packed("{"), packed(`{"formatVersion":2}`)} {
		if _, err := Decode(unreadable); err == nil {
			t.Errorf("%q passes for a Record", unreadable)
		}
	}
}
