package textutil

import "strings"

// Fences follows the fenced code blocks of Markdown, a line at a time. The zero value is outside any.
type Fences struct {
	// open is the run of backticks or tildes that opened the present block.
	open string
}

// Covers takes the next line, and reports whether it is in a code block or is one of its fences.
func (f *Fences) Covers(line string) bool {
	line = strings.TrimSpace(line)
	if f.open == "" {
		f.open = openingFence(line)
		return f.open != ""
	}
	// Only a bare fence that is at least as long closes the block.
	if strings.HasPrefix(line, f.open) && strings.Trim(line, f.open[:1]) == "" {
		f.open = ""
	}
	return true
}

// openingFence is empty for a line that only begins with inline code.
func openingFence(line string) string {
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, mark)
		length := len(line) - len(rest)
		if length >= 3 && !strings.Contains(rest, "`") {
			return line[:length]
		}
	}
	return ""
}
