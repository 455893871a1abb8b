package gate

import (
	"regexp"
	"strings"
	"sync"

	"telltale/internal/textutil"
)

// gap stands in for text that is not scanned, so that the words on either side do not meet.
const gap = "…"

// pattern compiles on first use, since most hook calls need none.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	verdictBlock = pattern(`(?s)<<<VERDICT>>>.*?<<<END>>>`)
	codeSpan     = pattern("``[^`\n].*?``|`[^`\n]+`")
)

// ownWords drops what a message only quotes or mentions, except inline code.
func ownWords(message string) string {
	var kept strings.Builder
	var fences textutil.Fences
	machine := false
	for line := range strings.Lines(verdictBlock().ReplaceAllString(message, gap)) {
		text := strings.TrimSpace(line)
		fenced := fences.Covers(text)
		if !fenced && (strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "## ")) {
			machine = strings.EqualFold(strings.TrimRight(text, " :#"), "## Machine Result")
		}
		if fenced || machine || strings.HasPrefix(text, ">") {
			text = gap
		}
		kept.WriteString(withoutMentions(text) + "\n")
	}
	return kept.String()
}

// withoutMentions drops the short quotations from a line.
func withoutMentions(line string) string {
	const longestMention = 3
	var kept strings.Builder
	for {
		at := strings.IndexAny(line, `"“`)
		if at < 0 {
			return kept.String() + line
		}
		opener, closer := `"`, `"`
		if line[at] != '"' {
			opener, closer = "“", "”"
		}
		quoted, rest, closed := strings.Cut(line[at+len(opener):], closer)
		if !closed {
			return kept.String() + line
		}
		if len(strings.Fields(quoted)) > longestMention {
			kept.WriteString(line[:len(line)-len(rest)])
		} else {
			kept.WriteString(line[:at] + gap)
		}
		line = rest
	}
}
