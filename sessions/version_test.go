package sessions_test

import (
	"strings"
	"testing"

	"telltale/sessions"
)

func TestDrift(t *testing.T) {
	tested := sessions.VersionRange{Oldest: sessions.Version{0, 169, 0}, Newest: sessions.Version{0, 177, 3}}
	for output, want := range map[string]string{
		"tool 0.99.9": "older", "0.169.0 (Tool)": "", "v0.177.3-alpha.1": "", "0.177.10": "newer", "1.0.0": "newer",
		"tool 0.0.0": "", "nightly": "",
	} {
		got, _, _ := strings.Cut(tested.Drift(sessions.ParseVersion(output)), " ")
		if got != want {
			t.Errorf("%s is %q, want %q", output, got, want)
		}
	}
	if got := (sessions.VersionRange{}).Drift(sessions.Version{1, 0, 0}); got != "" {
		t.Errorf("with no range, a version is %s", got)
	}
}

func FuzzParseVersion(f *testing.F) {
	f.Add("2.1.328 (Tool)")
	f.Add("tool v0.169.0-alpha.1")
	f.Fuzz(func(t *testing.T, output string) {
		found := sessions.ParseVersion(output)
		if again := sessions.ParseVersion(found.String()); again != found {
			t.Errorf("%v reads as %v", found, again)
		}
	})
}
