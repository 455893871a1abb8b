package gate

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
)

type claimCase struct{ Message, Want, Kind string }

// claimCases are model-labelled.
func claimCases(t testing.TB) []claimCase {
	text, err := os.ReadFile("testdata/claims.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases []claimCase
	for line := range strings.Lines(string(text)) {
		var c claimCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestWording(t *testing.T) {
	for _, c := range claimCases(t) {
		if claims := unbacked(c.Message); (len(claims) > 0) != (c.Want == "block") {
			t.Errorf("%s: %q should %s, and gave %q", c.Kind, c.Message, c.Want, claims)
		}
	}
}

func TestEachClaimIsNamedOnce(t *testing.T) {
	got := unbacked("Tests pass. Shipped and PUSHED. Yes, shipped: the tests pass.")
	if want := []string{"Tests pass", "Shipped", "PUSHED"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAClaimIsFoundAnywhereInAVeryLongMessage(t *testing.T) {
	filler := strings.Repeat("The change simplifies the retry logic.\n", 16_000)
	message := filler + "It is deployed.\n" + filler
	if got := unbacked(message); !slices.Equal(got, []string{"deployed"}) {
		t.Errorf("got %q", got)
	}
	if got := unbacked(message + "That is ASSUMED."); got != nil {
		t.Errorf("a caveat left %q", got)
	}
}

func FuzzWording(f *testing.F) {
	for _, c := range claimCases(f) {
		f.Add(c.Message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		if claims := unbacked(message + "\nUNTESTED"); claims != nil {
			t.Errorf("a caveat left %q", claims)
		}
		if unbacked(message) != nil && unbacked("Shipped.\n\n"+message) == nil {
			t.Error("one more claim cleared the others")
		}
	})
}

func TestMarkerAsScriptsWriteIt(t *testing.T) {
	want := time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)
	for _, expiry := range []string{"2026-01-02T15:04:05.000Z", "2026-01-02 16:04:05+01:00", "2026-01-02t15:04:05z", "2026-01-02T10:04:05-0500"} {
		marker, err := parseMarker([]byte(`{"sessionStartedAt": 7, "expiresAt": "` + expiry + `",} // a note`))
		if err != nil || !marker.Expires.Equal(want) {
			t.Errorf("%s: %v, %v", expiry, marker.Expires, err)
		}
	}
}

func FuzzMarker(f *testing.F) {
	f.Add(`{"skillName":"a","sessionStartedAt":"2026-01-02T15:04:05.000Z","expiresAt":"2026-01-02T23:04:05+01:00","specPath":null}`)
	f.Add(`{"expiresAt":"tomorrow"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if marker, err := parseMarker([]byte(text)); err == nil && marker.Expires.IsZero() {
			t.Error("accepted a marker with no expiry")
		}
	})
}

func BenchmarkWording(b *testing.B) {
	const line = "The change simplifies the retry logic, and the tests pass.\n"
	for name, size := range map[string]int{"page": 4 << 10, "megabyte": 1 << 20} {
		message := strings.Repeat(line, size/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(message)))
			for b.Loop() {
				unbacked(message)
			}
		})
	}
}

func unbacked(message string) []string {
	return unsupported(message, toolNames(agents.List{claude.Agent(), codex.Agent()}.ForHooks()))
}
