package snapshot

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// shortNames are kubectl's, for the kinds that have pods.
var shortNames = map[string]string{
	"po":     "pod",
	"deploy": "deployment",
	"rs":     "replicaset",
	"sts":    "statefulset",
	"ds":     "daemonset",
	"rc":     "replicationcontroller",
	"cj":     "cronjob",
}

// FindWorkload picks one of some results of Workload. It takes a kind as kubectl does, such as deploy or
// deployments.apps.
func FindWorkload(workloads []string, kind, namespace, name string) (string, error) {
	wanted, _, _ := strings.Cut(strings.ToLower(kind), ".")
	if long, isShort := shortNames[wanted]; isShort {
		wanted = long
	}

	var others []string
	for _, workload := range workloads {
		ownKind, key, _ := strings.Cut(workload, " ")
		ownName, isInNamespace := strings.CutPrefix(key, namespace+"/")
		if !isInNamespace {
			continue
		}
		if ownKind = strings.ToLower(ownKind); ownName == name && (wanted == ownKind || wanted == ownKind+"s") {
			return workload, nil
		}
		others = append(others, ownKind+"/"+ownName)
	}
	return "", fmt.Errorf("there is no %s %q with pods or a template in the namespace %s%s; "+
		"name another namespace with -n",
		kind, finding.Clip(name, 253), namespace, finding.Suggest(wanted+"/"+name, others))
}
