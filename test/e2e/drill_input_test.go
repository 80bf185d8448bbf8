package e2e

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func publishClientCert(b bed, pair sandbox.KeyPair) {
	b.Do(b.SetClientCert(b.Ctx(), pair))
	const path = openshift.ResourceDir + "/kube-scheduler-certs/secrets/" + openshift.ClientCertSecret + "/tls.crt"
	b.Eventually("the client certificate to reach every node", func() (err error) {
		for _, node := range b.Nodes() {
			onDisk, readErr := b.Exec(b.Ctx(), node, "cat", path)
			err = errors.Join(err, readErr, testbed.Unless(onDisk == string(pair.Cert), "%s has another", node))
		}
		return err
	})
}

func rotateClientCert(b bed) {
	publishClientCert(b, b.CA().Client(sandbox.SchedulerUser, sandbox.Year))
}

// rotateAll returns when the schedulers present the new serving certificate and work through the new CA alone.
func rotateAll(b bed) {
	b.Untouched(func() { rotateClientCert(b) })

	serving := b.CA().Server("scheduler." + operandNS + ".svc")
	ca := sandbox.NewCA("rotated")
	before := b.Latest()
	managed := b.Kube.CoreV1().ConfigMaps(openshift.ManagedNamespace)
	published := testbed.Must(managed.Get(b.Ctx(), openshift.ServerCA, metav1.GetOptions{}))(b.T)
	trusted := published.Data[distribution.CAKey]

	awaitOnNodes := func(path string, content []byte) {
		b.Eventually(path+" to be rolled out", func() error {
			err := b.Delivered()
			for _, node := range b.Nodes() {
				file := fmt.Sprint(openshift.ResourceDir, "/kube-scheduler-pod-", b.Latest(), "/", path)
				onDisk, _ := b.Exec(b.Ctx(), node, "cat", file)
				err = errors.Join(err, testbed.Unless(onDisk == string(content), "%s has another", node))
			}
			return err
		})
	}

	both := slices.Concat([]byte(trusted), ca.Cert)
	b.Do(b.SetKeyPair(b.Ctx(), operandNS, openshift.ServingCertSecret, serving))
	b.Do(b.SetServerCA(b.Ctx(), both))
	awaitOnNodes("configmaps/serviceaccount-ca/ca-bundle.crt", both)

	b.Do(b.ServeInternalWith(ca))
	b.Do(b.SetServerCA(b.Ctx(), ca.Cert))
	awaitOnNodes("configmaps/serviceaccount-ca/ca-bundle.crt", ca.Cert)

	for _, node := range b.Nodes() {
		response, err := getFrom(b, node, schedulerURL+"/healthz", schedulerTLS(b))
		b.Do(err)
		want, _ := pem.Decode(serving.Cert)
		if !bytes.Equal(response.certificate, want.Bytes) {
			b.T.Errorf("%s presents the old serving certificate", node)
		}
	}
	if b.Latest() > before+3 {
		b.T.Errorf("three rotations led from revision %d to %d", before, b.Latest())
	}
}

func certificatesRotate(b bed) {
	since := time.Now()
	rotateAll(b)
	for _, r := range testbed.Must(observe.Requests(b.Sandbox, since))(b.T) {
		if r.Verb == "create" && strings.HasPrefix(r.Name, "rehearsal-") {
			b.T.Fatalf("a rotation was rehearsed: %s", r.Name)
		}
	}
}

func certificatesRotateWhileRefused(b bed) {
	b.SetConfig(header + "parallelism: -1\n")
	b.AwaitDegraded("ConfigurationInvalid")
	rotateAll(b)
	b.AwaitDegraded("ConfigurationInvalid")
	b.SetConfig("")
}

func certificateExpired(b bed) {
	const life = 45 * time.Second
	expiry := time.Now().Add(life)
	publishClientCert(b, b.CA().Client(sandbox.SchedulerUser, life))

	b.ScaleOperator(0)
	for _, name := range append(b.Nodes(), sandbox.APIServer) {
		b.Do(b.Stop(name))
	}
	time.Sleep(time.Until(expiry) + time.Second) //nolint:forbidigo // This is the fault itself.

	b.Do(b.StartAPIServer(b.Ctx(), tools.KubernetesVersion))
	b.ScaleOperator(1)
	for _, node := range b.Nodes() {
		b.Do(b.PowerOn(node))
	}
	b.Eventually("a scheduler to be turned away", func() error {
		logs := b.Sh("oc logs -n $1 -l scheduler=true -c kube-scheduler --tail=50", operandNS).Stdout
		return testbed.Unless(strings.Contains(logs, "Unauthorized"), "the logs are:\n%s", logs)
	})

	// The API server's operator issues it; the operator here has no node yet, and cannot pass it on.
	rotateClientCert(b)
	b.Sh("oc wait -n $1 pods --all --for=condition=PodScheduled --timeout=12m", operatorNS).Expect(0)
	b.RunningOperator()
}

func dozensOfRevisions(b bed) {
	const limit = 3
	b.PatchOperator(fmt.Sprintf(`{"succeededRevisionLimit":%d,"failedRevisionLimit":%[1]d}`, limit))

	good := b.Latest()
	b.SetArguments(crashesOnNodeOnly)
	awaitRollback(b, good)
	b.SetArguments("")

	for range 24 {
		before := b.Latest()
		b.Redeploy()
		b.Eventually("a revision", func() error { return testbed.Unless(b.Latest() > before, "there is none") })
	}
	b.Converge()

	var kept []string
	for revision := b.Latest() - limit + 1; revision <= b.Latest(); revision++ {
		kept = append(kept, fmt.Sprint(revision))
	}

	revisioned := regexp.MustCompile(`(?m)(?:installer|pruner)-(\d+)-.*|[a-z]-(\d+)$`)
	onlyKept := func(what, names string) (err error) {
		for _, match := range revisioned.FindAllStringSubmatch(names, -1) {
			revision := match[1] + match[2]
			isKept := slices.Contains(kept, revision)
			err = errors.Join(err, testbed.Unless(isKept, "%s still has revision %s", what, revision))
		}
		hasLatest := strings.Contains(names, "kube-scheduler-pod-"+kept[limit-1])
		return errors.Join(err, testbed.Unless(hasLatest, "%s lacks the latest revision", what))
	}
	b.Eventually("old revisions to be pruned", func() error {
		const list = "oc get -n $1 -o name configmaps,secrets; " +
			"oc get -n $1 -o name pods -l 'app in (installer,pruner)'"
		err := onlyKept("the cluster", b.Sh(list, operandNS).Stdout)
		for _, node := range b.Nodes() {
			err = errors.Join(err, onlyKept(node, b.OnNode(node, "ls "+openshift.ResourceDir)))
		}
		return err
	})
	b.PatchOperator(`{"succeededRevisionLimit":null,"failedRevisionLimit":null}`)

	// The last good Bundle is still there to return to.
	good = b.Latest()
	b.SetArguments(crashesOnNodeOnly)
	awaitRollback(b, good)
	b.SetArguments("")
}

func inputsLost(b bed) {
	b.Untouched(func() {
		b.Sh("oc delete scheduler cluster").Expect(0)
		b.AwaitDegraded("InputUnusable",
			"schedulers.config.openshift.io/cluster does not exist",
			"is running on 3 of 3 nodes")
		b.Do(b.Apply(b.Ctx(), "{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, "+
			"spec: {mastersSchedulable: true}}"))
		b.Converge()

		managed := b.Kube.CoreV1().ConfigMaps(openshift.ManagedNamespace)
		ca := testbed.Must(managed.Get(b.Ctx(), openshift.ServerCA, metav1.GetOptions{}))(b.T)
		b.Do(b.SetServerCA(b.Ctx(), []byte("garbage")))
		b.Do(b.SetClientCert(b.Ctx(), sandbox.KeyPair{Cert: b.CA().Cert, Key: b.InternalCA().Key}))
		b.AwaitDegraded("InputUnusable", openshift.ServerCA, "no PEM certificate")
		b.Do(b.SetServerCA(b.Ctx(), []byte(ca.Data[distribution.CAKey])))
		b.AwaitDegraded("InputUnusable", openshift.ClientCertSecret, "matching PEM pair")
		b.Sh("oc delete secret -n $1 $2", openshift.ManagedNamespace, openshift.ClientCertSecret).Expect(0)
		b.AwaitDegraded("InputUnusable", openshift.ClientCertSecret+" does not exist")
		b.PodsRun()
		rotateClientCert(b)
		b.Converge()
	})
}
