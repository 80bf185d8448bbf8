package rollout

import (
	"strings"
	"time"
)

const (
	// LeaseFresh is the time between a living leader's renewals, with room for a slow one.
	LeaseFresh = 45 * time.Second
	// leaseWatch is how long the operator watches a lease itself before it believes the lease's own timestamp.
	leaseWatch = 30 * time.Second
)

// Lease is the schedulers' lease. Holder is empty while it is free or does not exist.
type Lease struct {
	Holder   string
	Renewed  time.Time
	Duration time.Duration
}

// IsHeldOn reports whether the holder, "hostname_uuid", runs on the node. Either name may lack its domain.
func (l Lease) IsHeldOn(node string) bool {
	host, _, _ := strings.Cut(l.Holder, "_")
	if host == "" {
		return false
	}
	return host == node || strings.HasPrefix(node, host+".") || strings.HasPrefix(host, node+".")
}

// followLease frees a lease that has run out. A scheduler ignores a lease's timestamp,
// so each one that starts would wait out a dead leader's whole lease again.
func (p *pass) followLease() {
	lease, timers := p.observed.Lease, &p.state.Timers
	if lease.Holder == "" {
		return
	}

	unchangedSince := timers.Since(Fact{"lease", lease.Holder, lease.Renewed.UnixNano()})
	p.leaseUnchangedSince = unchangedSince
	p.leaseIsRenewed = !timers.Reached(unchangedSince.Add(LeaseFresh))

	seenToRunOut := timers.Reached(unchangedSince.Add(lease.Duration))
	saysItRanOut := timers.Reached(lease.Renewed.Add(lease.Duration)) && timers.Reached(unchangedSince.Add(leaseWatch))
	if seenToRunOut || saysItRanOut {
		p.act(ReleaseLease{Lease: lease})
	}
}
