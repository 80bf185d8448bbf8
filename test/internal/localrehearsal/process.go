package localrehearsal

import (
	"context"
	"crypto/tls"
	"net/http"
	"os"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

type scheduler struct {
	runner        Runner
	launch        rehearsal.Launch
	process       *run.Process
	dir, readyURL string
	stopBinder    context.CancelFunc
}

// probeClient does not verify the certificate, as a kubelet does not: the scheduler signs its own.
var probeClient = &http.Client{
	Timeout:   5 * time.Second,
	Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
}

func (s *scheduler) State(ctx context.Context) (run.State, error) {
	select {
	case <-s.process.Ended():
		return run.State{}, s.process.Wait()
	default:
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.readyURL, nil)
	if err != nil {
		return run.State{}, err
	}

	state := run.State{Running: true}
	if response, err := probeClient.Do(request); err == nil {
		state.Ready = response.StatusCode == http.StatusOK
		_ = response.Body.Close()
	}
	return state, nil
}

func (s *scheduler) Output(context.Context) (string, error) { return s.process.Output(), nil }

func (s *scheduler) TwinReport(ctx context.Context) (harm.Report, error) {
	return s.runner.compareInTwin(ctx, s.launch)
}

func (s *scheduler) Stop() {
	s.process.Stop()
	s.stopBinder()
	_ = os.RemoveAll(s.dir)
}
