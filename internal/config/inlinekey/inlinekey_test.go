package inlinekey

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

func TestAKeyIsHiddenHoweverItIsWrittenAndComesBack(t *testing.T) {
	secret := []byte("a private key that is long enough ??? to be folded over lines")
	key := base64.StdEncoding.EncodeToString(secret)
	const extender = schedconfig.Empty + "extenders:\n- urlPrefix: https://a # ours\n  tlsConfig:\n"

	for name, text := range map[string]string{
		"plain":         extender + "    keyData: " + key + "\n",
		"quoted":        extender + "    keyData: '" + key + "'\n",
		"a block":       extender + "    keyData: |\n      " + key[:40] + "\n      " + key[40:] + "\n",
		"an alias":      extender + "    certData: &both " + key + "\n    keyData: *both\n",
		"commented out": extender + "    # keyData: AAAA" + key + "\n    keyData: " + key + "\n",
		"JSON": "{\t" + `"apiVersion": "kubescheduler.config.k8s.io\/v1", "kind": "KubeSchedulerConfiguration", ` +
			`"extenders": [{"urlPrefix": "https://a", "tlsConfig": {"keyData": "` +
			strings.ReplaceAll(key, "/", `\/`) + `"}}]}`,
	} {
		original, _, faults := schedconfig.Parse([]byte(text))
		hidden := Hide(text)
		if faults != nil || strings.Contains(hidden, key[:20]) || strings.Contains(hidden, key[60:]) {
			t.Errorf("%s: %v\n%s", name, faults, hidden)
			continue
		}
		if strings.Contains(text, "# ours") != strings.Contains(hidden, "# ours") {
			t.Errorf("%s loses its comment:\n%s", name, hidden)
		}

		read, _, _ := schedconfig.Parse([]byte(hidden))
		if !IsPlaceholder(read.Extenders[0].TLSConfig.KeyData) || IsPlaceholder(secret) {
			t.Errorf("%s: a placeholder is not told from a key", name)
		}

		ring := Keys{}
		ring.Add(original)
		restored, _, _ := schedconfig.Parse([]byte(ring.Restore(hidden)))
		if !bytes.Equal(restored.Extenders[0].TLSConfig.KeyData, secret) {
			t.Errorf("%s does not come back from:\n%s", name, hidden)
		}
	}
}

func TestAPasswordIsHiddenHoweverItIsWritten(t *testing.T) {
	for _, url := range []string{
		"https://me:secret@a/b", "'https://me:sec@secret@a/b'", "https://secret@a/b", `"https://me:\u0073ecret@a/b"`,
		"https://me:s/secret@a/b", "https://me:secret@a/b?token=secret",
	} {
		hidden := Hide(schedconfig.Empty + "extenders:\n- urlPrefix: " + url + " # ours\n")
		if strings.Contains(hidden, "ecret") || !strings.Contains(hidden, "https://HIDDEN@a/b") {
			t.Errorf("%s gives:\n%s", url, hidden)
		}
	}

	const innocent = schedconfig.Empty + "extenders:\n- urlPrefix: https://a:1/b@c\n"
	if hidden := Hide(innocent); hidden != innocent {
		t.Errorf("got:\n%s", hidden)
	}
}
