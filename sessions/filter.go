package sessions

import (
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/internal/textutil"
)

// Detail is the only text from a conversation that Telltale shows. Make one with Filter.
type Detail struct {
	Command     string `json:"command,omitempty"`
	FilePath    string `json:"file_path,omitempty"`
	Path        string `json:"path,omitempty"`
	URL         string `json:"url,omitempty"`
	Description string `json:"description,omitempty"`
}

// Filter reduces a tool's JSON input to the five fields. Filtering its own result changes nothing.
func Filter(toolInput []byte) Detail {
	fields := gjson.GetManyBytes(toolInput, "command", "file_path", "path", "url", "description")
	return Detail{
		Command:     commandLine(fields[0].Str),
		FilePath:    maskedLine(fields[1].Str),
		Path:        maskedLine(fields[2].Str),
		URL:         maskedWith(maskURL, fields[3].Str),
		Description: maskedLine(fields[4].Str),
	}
}

// commandLine reduces a command until nothing changes. The result is well formed unless it was cut to length,
// so a second filtering, in the monitor, needs no mark to tell it from a line that is shown as its first word.
func commandLine(command string) string {
	return untilStable(command, func(line string) string {
		if !wasCut(line) || shell.Parses(line) {
			line = shell.Outline(line)
		}
		if strings.Contains(line, "<<"+shell.Ellipsis) && !strings.HasSuffix(line, shell.Ellipsis) {
			line += " " + shell.Ellipsis
		}
		return wellFormed(maskedLine(line))
	})
}

// wasCut reports whether a line is what textutil.OneLine leaves of a longer one.
func wasCut(line string) bool {
	return strings.HasSuffix(line, shell.Ellipsis) && textutil.OneLine(line+"..") == line
}

// wellFormed mends a line that masking or leaving out has broken. It closes what is open, or else drops words.
func wellFormed(line string) string {
	if wasCut(line) || shell.Parses(line) {
		return line
	}
	for _, closer := range []string{`'`, `"`, `)`, `)"`, `"'`, `'"`} {
		if shell.Parses(line + closer) {
			return line + closer
		}
	}
	for {
		space := strings.LastIndexByte(line, ' ')
		if space < 0 {
			return shell.Ellipsis
		}
		line = line[:space]
		if shorter := line + " " + shell.Ellipsis; shell.Parses(shorter) {
			return shorter
		}
	}
}

// maskURL treats a URL that has no scheme as if it had one.
func maskURL(url string) string {
	const scheme = "x://"
	if strings.Contains(url, "://") {
		return secrets.Mask(url)
	}
	return strings.TrimPrefix(secrets.Mask(scheme+url), scheme)
}

func maskedLine(text string) string { return maskedWith(secrets.Mask, text) }

// maskedWith masks repeatedly, since removing characters or cutting can bring a secret together.
func maskedWith(mask func(string) string, text string) string {
	return untilStable(beginning(text), func(text string) string { return textutil.OneLine(mask(text)) })
}

// beginning keeps far more of a text than can be shown, so that masking megabytes does not hold up a hook.
func beginning(text string) string {
	const maxMasked = 64 << 10
	if len(text) <= maxMasked {
		return text
	}
	// Half a word could be half a secret, which no pattern would know.
	end := strings.LastIndexAny(text[:maxMasked], " \t\n")
	if end < maxMasked/2 {
		end = maxMasked
	}
	return text[:end]
}

func untilStable(text string, reduce func(string) string) string {
	const maxRounds = 8
	for range maxRounds {
		reduced := reduce(text)
		if reduced == text {
			return text
		}
		text = reduced
	}
	return secrets.Hidden
}
