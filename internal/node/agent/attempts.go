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

// attempts holds a scheduler's counts of scheduling attempts, by result.
type attempts struct {
	bound, failed float64
	// profiles are those that have ever had an error.
	profiles []string
}

// since returns the increase over earlier counters. If a counter has gone down, the scheduler has restarted from zero.
func (a attempts) since(earlier attempts) attempts {
	if a.bound < earlier.bound || a.failed < earlier.failed {
		return a
	}
	return attempts{bound: a.bound - earlier.bound, failed: a.failed - earlier.failed, profiles: a.profiles}
}

// Monitor reads the attempt counters of a node's scheduler while that scheduler is the leader.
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
	// address is the scheduler's host and port, and dir is its revision's folder.
	address, dir  string
	skipsElection bool
}

// NoteError records, for the node's Report, why the counters cannot be read. A nil error clears the record.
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

// Run scrapes the counters until the context ends, and lists pods only when errors outnumber bindings. asScheduler has
// the scheduler's own credentials.
func (m *Monitor) Run(ctx context.Context, asScheduler *rest.Config, pods corev1client.PodsGetter) error {
	m.apiServer.Store(&asScheduler.Host)
	hostname, err := os.Hostname() // On the host's network, this is the name that the scheduler puts in the lease.
	if err != nil {
		return err
	}

	// Skip verification: the connection stays on this node, and the scheduler's certificate may be self-signed.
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

// secretFiles reads the revision's files from spec.filesSecret. A file that cannot be read counts as empty.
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

// readAttempts parses only attemptsMetric, since parsing the thousands of other series would take megabytes of memory.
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
