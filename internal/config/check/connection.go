package check

import (
	"cmp"
	"reflect"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const overridden = "the operator owns this field and overrides it"

// Connection checks leaderElection and the kubeconfig, which the operator overrides with the platform's values.
// A field that already has the platform's value gets no warning.
func Connection(config settingsv1.Configuration, layout *distribution.Layout) finding.List {
	var findings finding.List
	if layout.RunsFilesOnNodes {
		findings = leaseTimings(config.LeaderElection)
	}

	isSet := config.LeaderElection != settingsv1.LeaderElection{}
	isAsItWouldBe := reflect.DeepEqual(withDefaults(config.LeaderElection), withDefaults(layout.LeaderElection))
	if isSet && !isAsItWouldBe && !findings.Refuses() {
		findings = append(findings,
			finding.Warnf("leaderElection", overridden+"; %s", cmp.Or(layout.LeaseAdvice, "remove it")))
	}

	kubeconfig := config.ClientConnection.Kubeconfig
	if kubeconfig != "" && kubeconfig != layout.Files.Kubeconfig {
		findings = append(findings, finding.Warnf("clientConnection.kubeconfig", overridden+"; remove it"))
	}
	return findings
}

// withDefaults fills in kube-scheduler's defaults.
func withDefaults(e settingsv1.LeaderElection) settingsv1.LeaderElection {
	e.LeaderElect = cmp.Or(e.LeaderElect, new(true))
	e.LeaseDuration.Duration = cmp.Or(e.LeaseDuration.Duration, 15*time.Second)
	e.RenewDeadline.Duration = cmp.Or(e.RenewDeadline.Duration, 10*time.Second)
	e.RetryPeriod.Duration = cmp.Or(e.RetryPeriod.Duration, 2*time.Second)
	e.ResourceLock = cmp.Or(e.ResourceLock, "leases")
	e.ResourceName = cmp.Or(e.ResourceName, "kube-scheduler")
	e.ResourceNamespace = cmp.Or(e.ResourceNamespace, "kube-system")
	return e
}

// leaseTimings refuses leader election timings that make a scheduler exit. --write-config-to misses some of them.
func leaseTimings(election settingsv1.LeaderElection) finding.List {
	const jitter = 1.2
	e := withDefaults(election)
	lease := e.LeaseDuration.Duration
	renew := e.RenewDeadline.Duration
	retry := e.RetryPeriod.Duration

	switch {
	case !*e.LeaderElect:
		return nil
	case retry < 0:
		return finding.List{finding.Errorf("leaderElection.retryPeriod", "must be above 0, but is %s", retry)}
	case lease <= renew:
		return finding.List{finding.Errorf("leaderElection.leaseDuration",
			"must be longer than renewDeadline (%s), but is %s", renew, lease)}
	case renew <= time.Duration(jitter*float64(retry)):
		return finding.List{finding.Errorf("leaderElection.renewDeadline",
			"must be longer than 1.2 times retryPeriod (%s), but is %s", retry, renew)}
	}
	return nil
}
