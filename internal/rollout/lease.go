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
	// ReservedSince is the time of the last ReserveLease, or zero if any scheduler may take the lease.
	ReservedSince time.Time
}

// Host is the name of the machine that the holder, "hostname_uuid", runs on.
func (l Lease) Host() string {
	end := strings.LastIndex(l.Holder, "_")
	if end < 0 {
		return l.Holder
	}
	return l.Holder[:end]
}

// IsHeldOn reports whether the holder runs on a machine. Either name may lack its domain, or have capitals.
func (l Lease) IsHeldOn(machine string) bool {
	host := strings.ToLower(l.Host())
	machine = strings.ToLower(machine)
	if host == "" || machine == "" {
		return false
	}
	return host == machine || strings.HasPrefix(machine, host+".") || strings.HasPrefix(host, machine+".")
}

// followLease frees a lease that has run out. A scheduler ignores a lease's timestamp,
// so each one that starts would wait out a dead leader's whole lease again.
func (p *pass) followLease() {
	lease := p.observed.Lease
	timers := &p.state.Timers
	if lease.Holder == "" {
		return
	}

	unchangedSince := timers.Since(TimerKey{"lease", lease.Holder, lease.Renewed.UnixNano()})
	p.leaseUnchangedSince = unchangedSince
	p.leaseIsRenewed = !timers.Reached(unchangedSince.Add(LeaseFresh))

	if lease.Duration < leaseWatch {
		return // A short lease runs out soon enough by itself.
	}

	seenToRunOut := timers.Reached(unchangedSince.Add(lease.Duration))
	saysItRanOut := timers.Reached(lease.Renewed.Add(lease.Duration)) && timers.Reached(unchangedSince.Add(leaseWatch))
	if seenToRunOut || saysItRanOut {
		p.request(ReleaseLease{Lease: lease})
	}
}
