package verdict

import (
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
	stated, gaps := readAnswer(message)
	for _, s := range stated {
		part := string(s.kind)
		if s.all {
			part += "*"
		}
		if s.count > 0 {
			part += fmt.Sprint("#", s.count)
		}
		if s.names != nil {
			part += "(" + strings.Join(s.names, ",") + ")"
		}
		parts = append(parts, part)
	}
	for range gaps {
		parts = append(parts, "gap")
	}
	return strings.Join(parts, " ")
}

func TestSentences(t *testing.T) {
	eachSentence(t, func(want, sentence string) {
		if got := sketch(sentence); got != strings.Trim(want, "-") {
			t.Errorf("%s (%s): got %q, want %q", sentence, readSentence(sentence).classes, got, want)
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
		stated, _ := readAnswer(message)
		for _, s := range stated {
			if s.kind == "" || !strings.Contains(message, s.quote) {
				t.Errorf("%+v", s)
			}
		}
	})
}
