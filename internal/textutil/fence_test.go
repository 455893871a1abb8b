package textutil

import (
	"strings"
	"testing"
)

func TestFences(t *testing.T) {
	for text, want := range map[string]string{
		"a\n```go\nb\n```\nc":                 "a c",
		"a\r\n  ~~~\r\nb\r\n```\r\n~~~~\r\nc": "a c",
		"```x``` a\nb":                        "```x``` a b",
		"````\n```\na\n```\nb\n````\nc":       "c",
		"a\n```\nb\n``` c\nd":                 "a",
	} {
		var fences Fences
		var prose []string
		for line := range strings.Lines(text) {
			if !fences.Covers(line) {
				prose = append(prose, strings.TrimSpace(line))
			}
		}
		if got := strings.Join(prose, " "); got != want {
			t.Errorf("%q left %q, want %q", text, got, want)
		}
	}
}
