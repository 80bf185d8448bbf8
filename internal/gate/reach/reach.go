// Package reach finds the extenders that a node cannot connect to. It sends them no request.
package reach

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Command is the subcommand of the operator's program that runs Check.
const Command = "reach"

const (
	dialLimit = 3 * time.Second
	// maxCauses bounds the text of a Report, which must fit a container's termination message.
	maxCauses = 2000
)

// Addresses returns the host and port of each extender that the scheduler calls, except the binder.
func Addresses(config settingsv1.Configuration) (addresses []string) {
	for _, extender := range binderconfig.Without(config).Extenders {
		if address, isCalled := addressOf(extender); isCalled && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func addressOf(extender settingsv1.Extender) (_ string, isCalled bool) {
	location, err := url.Parse(extender.URLPrefix)
	if err != nil || !extender.HasVerb() {
		return "", false
	}
	defaultPort := "80"
	if location.Scheme == "https" {
		defaultPort = "443"
	}
	return net.JoinHostPort(location.Hostname(), cmp.Or(location.Port(), defaultPort)), true
}

// Report is the result of Check on one node.
type Report struct {
	From string `json:"from"`
	// Failures has the connection errors, by the index of the address.
	Failures map[int]string `json:"failures,omitempty"`
	// Err is set if the check could not run on the node.
	Err error `json:"-"`
}

// Check tries to connect to each address. from names this machine.
func Check(ctx context.Context, from string, addresses []string) Report {
	errs := make([]error, len(addresses))
	var dials sync.WaitGroup
	for i, address := range addresses {
		dials.Go(func() { errs[i] = dial(ctx, address) })
	}
	dials.Wait()

	report := Report{From: from, Failures: map[int]string{}}
	for i, err := range errs {
		if err != nil {
			report.Failures[i] = finding.Clip(err.Error(), min(100, maxCauses/len(addresses)))
		}
	}
	return report
}

func dial(ctx context.Context, address string) error {
	connection, err := (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, "tcp", address)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // The outer error repeats the address.
	}
	return connection.Close()
}
