package binder

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, content []byte, path ...string) string {
	t.Helper()
	file := filepath.Join(path...)
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// revisionFor writes a revision's folder, whose binder takes any free port.
func revisionFor(t *testing.T, apiServer string, keys Keys) string {
	const kubeconfig = `{current-context: c, contexts: [{name: c, context: {cluster: c}}], ` +
		`clusters: [{name: c, cluster: {server: %q}}]}`
	dir := t.TempDir()
	config := settingsv1.Configuration{Extenders: []settingsv1.Extender{binderconfig.Extender(0, dir)}}
	config.ClientConnection.Kubeconfig = write(t, fmt.Appendf(nil, kubeconfig, apiServer), dir, "kubeconfig")
	write(t, must(yamldoc.Marshal(config)), dir, bundle.ConfigSubdir, bundle.ConfigKey)
	for name, content := range keys {
		write(t, content, dir, binderconfig.KeysSubdir, name)
	}
	return dir
}

func TestOnlyItsSchedulerCanCallIt(t *testing.T) {
	var bindings atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { bindings.Add(1) }))
	defer api.Close()

	keys := must(NewKeys())
	server := must(Listen(t.Context(), revisionFor(t, api.URL, keys), binderconfig.RetryFor))
	go func() { _ = server.Serve(t.Context()) }()

	call := func(scheme string, secured *tls.Config, body string) string {
		client := http.Client{Transport: &http.Transport{TLSClientConfig: secured, DisableKeepAlives: true}}
		url := fmt.Sprint(scheme, "://", server.listener.Addr(), "/", binderconfig.Verb)
		response, err := client.Post(url, "application/json", strings.NewReader(body))
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	const (
		binding = `{"PodNamespace":"n","PodName":"p","PodUID":"u","Node":"a"}`
		done    = `{"Error":""}` + "\n"
	)

	own := must(keys.TLS())
	anonymous := must(keys.TLS())
	otherRevision := must(must(NewKeys()).TLS())
	anonymous.Certificates = nil
	otherRevision.RootCAs = own.RootCAs
	for caller, answer := range map[string]string{
		"plain HTTP":            call("http", nil, binding),
		"no certificate":        call("https", anonymous, binding),
		"another certificate":   call("https", otherRevision, binding),
		"a binding with no UID": call("https", own, strings.Replace(binding, `"u"`, `""`, 1)),
	} {
		if answer == done || bindings.Load() > 0 {
			t.Errorf("%s gets %q", caller, answer)
		}
	}

	if answer := call("https", own, binding); answer != done || bindings.Load() != 1 {
		t.Errorf("its scheduler gets %q", answer)
	}
}

func TestARevisionWithoutTheBinderStartsNone(t *testing.T) {
	supervisor := Supervisor{Program: "absent", Dir: t.TempDir()}
	write(t, must(yamldoc.Marshal(settingsv1.Configuration{})), supervisor.Dir, bundle.ConfigSubdir, bundle.ConfigKey)
	supervisor.Run(t.Context())
	if supervisor.Status() != nil || supervisor.Process() != nil {
		t.Errorf("its status is %+v", supervisor.Status())
	}
}
