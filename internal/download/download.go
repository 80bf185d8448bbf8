// Package download fetches programs from their projects' own releases.
package download

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	neturl "net/url"
	"path"
	"strings"
	"time"
)

// maxSize is several times that of any program that is fetched.
const maxSize = 1 << 30

var client = http.Client{Timeout: 15 * time.Minute}

// Verified downloads a file. sumsURL holds its SHA-256: alone, or in sha256sum's format.
func Verified(ctx context.Context, url, sumsURL string) ([]byte, error) {
	sums, err := get(ctx, sumsURL)
	if err != nil {
		return nil, err
	}

	content, err := get(ctx, url)
	if err != nil {
		return nil, err
	}

	sum := fmt.Sprintf("%x", sha256.Sum256(content))
	for line := range strings.Lines(string(sums)) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		isForThisFile := len(fields) == 1 || fields[1] == path.Base(url)
		if isForThisFile && fields[0] == sum {
			return content, nil
		}
	}

	return nil, fmt.Errorf(
		"the checksum of %s is not the one in %s; try again, or check for a proxy that changes downloads",
		withoutPassword(url), withoutPassword(sumsURL))
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", withoutPassword(url), response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxSize))
}

// withoutPassword is for messages, since a mirror's URL may hold credentials.
func withoutPassword(url string) string {
	parsed, _ := neturl.Parse(url) // Redacted returns "" for nil.
	return parsed.Redacted()
}
