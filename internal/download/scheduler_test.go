package download

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
)

func TestTheReleaseIsNamedAndAMirrorsPasswordIsNot(t *testing.T) {
	mirror := httptest.NewServer(http.NotFoundHandler())
	defer mirror.Close()
	t.Setenv(MirrorVariable, strings.Replace(mirror.URL, "//", "//user:hidden@", 1))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	for wanted, folder := range map[string]string{"1.35.0-rc.1": "/v1.35.0-rc.1/", "1.34.3-eks-1": "/v1.34.3/"} {
		var announced string
		_, err := Scheduler(t.Context(), version.MustParseSemantic(wanted), func(url string) { announced = url })
		if err == nil {
			t.Fatal("a program came from a mirror that has none")
		}
		for _, text := range []string{announced, err.Error()} {
			if !strings.Contains(text, folder) || strings.Contains(text, "hidden") {
				t.Errorf("for %s it says %q", wanted, text)
			}
		}
	}
}
