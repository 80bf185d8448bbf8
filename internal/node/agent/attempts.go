package agent

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

const (
	// scrapeInterval lets two scrapes and a canary fit into a minute.
	scrapeInterval = 15 * time.Second
	attemptsMetric = "scheduler_schedule_attempts_total"
)

// attempts are a scheduler's counters.
type attempts struct {
	bound, failed float64
	// profiles are those that have ever had an error.
	profiles []string
}

// since is what has been added to earlier counters. A scheduler that has restarted counts from zero.
func (a attempts) since(earlier attempts) attempts {
	if a.bound < earlier.bound || a.failed < earlier.failed {
		return a
	}
	return attempts{bound: a.bound - earlier.bound, failed: a.failed - earlier.failed, profiles: a.profiles}
}

// Monitor reads the counters of a node's scheduler while that leads.
type Monitor struct {
	Layout *distribution.Layout
	// Client watches the lease.
	Client kubernetes.Interface

	scheduler    atomic.Pointer[monitored]
	apiServer    atomic.Pointer[string]
	failedPod    atomic.Pointer[rollout.FailedPod]
	counterError atomic.Pointer[string]
}

// monitored is the scheduler that a node runs now.
type monitored struct {
	// address has a host and a port, and dir is its revision's folder.
	address, dir  string
	skipsElection bool
}

// NoteError has the node's Report say why the counters cannot be read. nil ends that.
func (m *Monitor) NoteError(err error) {
	if err == nil {
		m.counterError.Store(nil)
		return
	}
	klog.ErrorS(err, "Cannot tell how the scheduler's attempts end")
	m.counterError.Store(new(finding.Clip(err.Error(), 300)))
}

func (m *Monitor) addTo(current *report.Report) {
	current.FailedPod = m.failedPod.Load()
	current.CounterError = ptr.Deref(m.counterError.Load(), "")
	current.APIServer = ptr.Deref(m.apiServer.Load(), "")
}

// Run follows the counters, and looks at pods only when errors prevail. The configuration is the scheduler's own.
func (m *Monitor) Run(ctx context.Context, asScheduler *rest.Config, pods corev1client.PodsGetter) error {
	m.apiServer.Store(&asScheduler.Host)
	hostname, err := os.Hostname() // On the host's network it is the one that the scheduler writes into the lease.
	if err != nil {
		return err
	}

	// The connection stays on this node, and the scheduler may have signed its own certificate.
	local := rest.CopyConfig(asScheduler)
	local.Insecure = true
	local.CAFile = ""
	local.CAData = nil
	local.Timeout = scrapeInterval
	scraper, err := rest.HTTPClientFor(local)
	if err != nil {
		return err
	}

	name := m.Layout.Lease()
	watched := narrow.Informers(m.Client, name.Namespace, narrow.Named(name.Name))
	leases := watched.Coordination().V1().Leases().Lister().Leases(name.Namespace)
	watched.Start(ctx.Done())

	var last attempts
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		lease, _ := leases.Get(name.Name) // A lister's only error is NotFound, which leaves it nil.
		scheduler := m.scheduler.Load()
		leads := scheduler != nil && (scheduler.skipsElection || observation.Lease(lease).IsHeldOn(hostname))
		if !leads {
			m.failedPod.Store(nil)
			m.NoteError(nil)
			return
		}

		counted, err := scrape(ctx, scraper, "https://"+scheduler.address+"/metrics")
		if err == nil {
			err = m.judgeAttempts(ctx, counted.since(last), pods)
			last = counted
		}
		if ctx.Err() == nil {
			m.NoteError(err)
		}
	}, scrapeInterval)
	return nil
}

func (m *Monitor) judgeAttempts(ctx context.Context, recent attempts, pods corev1client.PodsGetter) error {
	wasFailing := m.failedPod.Load() != nil
	switch {
	case recent.bound > recent.failed:
		m.failedPod.Store(nil)
	case recent.failed > recent.bound || wasFailing:
		failed, err := newestFailedPod(ctx, pods, recent.profiles)
		if err != nil {
			return err
		}
		if failed != nil {
			failed.Error = finding.Conceal(failed.Error, m.secretFiles())
		}
		m.failedPod.Store(failed)
	}
	return nil
}

// secretFiles returns as many of the administrator's as can be read.
func (m *Monitor) secretFiles() map[string][]byte {
	files := map[string][]byte{}
	paths, _ := filepath.Glob(filepath.Join(ptr.Deref(m.scheduler.Load(), monitored{}).dir, check.FilesSubdir, "*"))
	for _, path := range paths {
		files[path], _ = os.ReadFile(path)
	}
	return files
}

func scrape(ctx context.Context, client *http.Client, url string) (attempts, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return attempts{}, err
	}
	response, err := client.Do(request)
	if err != nil {
		return attempts{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return attempts{}, fmt.Errorf("%s answers %s", url, response.Status)
	}
	return readAttempts(response.Body)
}

// readAttempts parses only the one metric, since the thousands of other series would cost megabytes.
func readAttempts(metrics io.Reader) (attempts, error) {
	var wanted bytes.Buffer
	lines := bufio.NewScanner(metrics)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(attemptsMetric+"{")) {
			fmt.Fprintln(&wanted, lines.Text())
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&wanted)
	if err := errors.Join(lines.Err(), err); err != nil {
		return attempts{}, err
	}

	var counted attempts
	for _, series := range families[attemptsMetric].GetMetric() {
		values := map[string]string{}
		for _, label := range series.GetLabel() {
			values[label.GetName()] = label.GetValue()
		}
		switch values["result"] {
		case "scheduled":
			counted.bound += series.GetUntyped().GetValue()
		case "error":
			counted.failed += series.GetUntyped().GetValue()
			counted.profiles = append(counted.profiles, values["profile"])
		}
	}
	return counted, nil
}
