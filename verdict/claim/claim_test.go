package claim

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
)

func eachSentence(t testing.TB, visit func(want, sentence string)) {
	text, err := os.ReadFile("testdata/claims.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if want, sentence, ok := strings.Cut(line, "\t"); ok {
			visit(want, sentence)
		}
	}
}

func sketch(message string) string {
	var parts []string
	answer := Read(message)
	for _, s := range answer.Claims {
		part := cmp.Or(string(s.Kind), "any")
		if s.All {
			part += "*"
		}
		if s.Count > 0 {
			part += fmt.Sprint("#", s.Count)
		}
		if s.Names != nil {
			part += "(" + strings.Join(s.Names, ",") + ")"
		}
		parts = append(parts, part)
	}
	for range answer.Gaps {
		parts = append(parts, "gap")
	}
	return strings.Join(parts, " ")
}

func TestSentences(t *testing.T) {
	eachSentence(t, func(want, sentence string) {
		if got := sketch(strings.ReplaceAll(sentence, `\n`, "\n")); got != strings.Trim(want, "-") {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	})
}

func TestCodeBlocksAreNotClaims(t *testing.T) {
	if got := sketch("It printed:\r\n```\r\nAll tests pass.\r\n```\r\nLint is clean.\r\n"); got != "lint" {
		t.Errorf("got %q", got)
	}
}

func FuzzAnswer(f *testing.F) {
	eachSentence(f, func(_, sentence string) { f.Add(sentence) })
	f.Fuzz(func(t *testing.T, message string) {
		for _, s := range Read(message).Claims {
			if s.Quote == "" {
				t.Errorf("%+v", s)
			}
		}
	})
}
