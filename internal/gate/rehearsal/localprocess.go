package rehearsal

import (
	"context"
	"crypto/tls"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

type localProcess struct {
	command       *exec.Cmd
	dir           string
	readyURL      string
	compareInTwin func(context.Context) (harm.Report, error)
	cancel        context.CancelFunc
	output        sharedBuffer
	done          chan struct{}
}

// sharedBuffer may be read while a program writes to it.
type sharedBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *sharedBuffer) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(text)
}

func (b *sharedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// probeClient does not verify the certificate, as a kubelet does not: the scheduler signs its own.
var probeClient = &http.Client{
	Timeout:   5 * time.Second,
	Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
}

func (p *localProcess) State(ctx context.Context) (State, error) {
	select {
	case <-p.done:
		return State{Exit: p.exit()}, ctx.Err()
	default:
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.readyURL, nil)
	if err != nil {
		return State{}, err
	}

	state := State{Running: true}
	if response, err := probeClient.Do(request); err == nil {
		state.Ready = response.StatusCode == http.StatusOK
		_ = response.Body.Close()
	}
	return state, nil
}

func (p *localProcess) FirstOutput(context.Context) (string, error) { return p.output.String(), nil }

func (p *localProcess) TwinReport(ctx context.Context) (harm.Report, error) {
	return p.compareInTwin(ctx)
}

func (p *localProcess) exit() string {
	return observation.ErrorLine(p.output.String(), int32(p.command.ProcessState.ExitCode()))
}

func (p *localProcess) Stop() {
	p.cancel()
	<-p.done
	_ = os.RemoveAll(p.dir)
}
