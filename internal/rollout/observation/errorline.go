package observation

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

var (
	refusedByAPIServer = regexp.MustCompile(`Unauthorized|the server is currently unable`)
	unreachable        = regexp.MustCompile(`dial tcp|i/o timeout|TLS handshake timeout`)
	anyAPIServer       = regexp.MustCompile(`https://[^/\s]+/apis?\b`)
	lostLease          = regexp.MustCompile(`(?i)leaderelection lost`)
)

// ownFirstRequest is part of the URL that a scheduler requests at startup, whichever API server its flags name.
const ownFirstRequest = "/configmaps/extension-apiserver-authentication"

// IsAPIServerError reports whether a scheduler's error line is about the API server or its credentials,
// and not about another address, such as a plugin's. apiServer is the URL in its kubeconfig, or "" if that is unknown.
func IsAPIServerError(line, apiServer string) bool {
	if !unreachable.MatchString(line) {
		return refusedByAPIServer.MatchString(line)
	}
	if apiServer == "" {
		return anyAPIServer.MatchString(line)
	}
	return strings.Contains(line, strings.TrimSuffix(apiServer, "/")+"/") || strings.Contains(line, ownFirstRequest)
}

// ErrorLine picks, from a program's last output, the line that says why it stopped.
func ErrorLine(output string, exitCode int32) string {
	stated := statedError(output)
	if stated != "" {
		return stated
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	last := strings.TrimSpace(strings.Join(lines[max(0, len(lines)-3):], " "))
	if last == "" {
		return fmt.Sprintf("exit status %d, with no output", exitCode)
	}
	return fmt.Sprintf("exit status %d: %s", exitCode, finding.Clip(last, 600))
}

// statedError returns the final error line in one of the formats that Kubernetes' programs use, or "".
func statedError(output string) string {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if _, cause, ok := strings.Cut(line, `"command failed" err=`); ok {
			if unquoted, err := strconv.Unquote(strings.TrimSpace(cause)); err == nil {
				return finding.Clip(unquoted, 600)
			}
		}
		if strings.HasPrefix(line, "Error: ") || strings.HasPrefix(line, "panic: ") {
			return finding.Clip(strings.TrimPrefix(line, "Error: "), 600)
		}
	}
	return ""
}
