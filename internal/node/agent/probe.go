package agent

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"syscall"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// probeClient skips certificate verification, like the kubelet's probes: the scheduler's may be self-signed.
var probeClient = &http.Client{
	Timeout:   5 * time.Second,
	Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
}

// schedulerProbe probes the scheduler while it has no mirror pod, without which the kubelet cannot report its status.
type schedulerProbe struct {
	url  string
	last report.AgentProbe
}

// look probes the scheduler. Its result stays the same until the scheduler's state changes or a heartbeat is due, so
// that the Report is not written each time.
func (s *schedulerProbe) look(ctx context.Context, now time.Time) *report.AgentProbe {
	now = now.UTC().Truncate(time.Second)
	ready, err := probeReadiness(ctx, s.url)

	next := s.last
	next.Ready = ready
	if s.last.Ready && errors.Is(err, syscall.ECONNREFUSED) {
		next.Exits++
		next.LastExit = now
	}
	if next != s.last || now.Sub(s.last.Time) >= report.Heartbeat {
		next.Time = now
	}
	s.last = next
	return &next
}

func probeReadiness(ctx context.Context, url string) (ready bool, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false, err
	}
	response, err := probeClient.Do(request)
	if err != nil {
		return false, err
	}
	return response.StatusCode == http.StatusOK, response.Body.Close()
}
