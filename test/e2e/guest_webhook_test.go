package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

const (
	webhookPair = "webhook.pem"
	// webhookMount is what the webhook adds, as those do that bring a site's certificates or its time zone.
	webhookMount = "/etc/site"
)

// webhook adds a mount to the first container of every pod that has one already.
func webhook(address string) {
	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}

		review.Response = &admissionv1.AdmissionResponse{
			UID:       review.Request.UID,
			Allowed:   true,
			PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: []byte(`[
				{"op":"add","path":"/spec/volumes/-","value":{"name":"site","hostPath":{"path":"/etc/cni"}}},
				{"op":"add","path":"/spec/containers/0/volumeMounts/-",
					"value":{"name":"site","mountPath":"` + webhookMount + `","readOnly":true}}]`),
		}
		_ = json.NewEncoder(w).Encode(review)
	})

	const pair = "/opt/images/" + webhookPair
	server := &http.Server{Addr: address, ReadHeaderTimeout: time.Minute}
	go func() { log.Fatal(server.ListenAndServeTLS(pair, pair)) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// addMountToEveryPod lasts until remove is called.
func addMountToEveryPod(b bed) (remove func()) {
	const address = "127.0.0.1:8890"
	pair := b.CA().Server("127.0.0.1")
	b.Do(os.WriteFile(b.Dir.Path("images", webhookPair), append(pair.Cert, pair.Key...), 0o600))
	for _, node := range b.Nodes() {
		startGuest(b, node, "webhook", address) // Each API server asks its own node's.
	}

	b.Do(b.Apply(b.Ctx(), fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: site}
webhooks:
- name: site.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://%s", caBundle: %s}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  matchConditions: [{name: mounts, expression: "has(object.spec.containers[0].volumeMounts)"}]`,
		address, base64.StdEncoding.EncodeToString(b.CA().Cert))))
	b.Eventually("the webhook to be called", func() error {
		trial := b.Sh("kubectl run trial --image=a --dry-run=server -o yaml")
		return testbed.Unless(strings.Contains(trial.Stdout, webhookMount), "a trial gives %s", trial.Stderr)
	})
	return func() { b.Sh("kubectl delete mutatingwebhookconfiguration site").Expect(0) }
}
