package sessions

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"telltale/internal/secrets"
	"telltale/internal/shell"
)

const maxLine = 200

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
		URL:         urlLine(fields[3].Str),
		Description: maskedLine(fields[4].Str),
	}
}

// commandLine ends in an ellipsis whatever no longer parses once reduced. That mark is how a second
// filtering, on the far side of the route, tells such a line from one to cut down to its first word.
func commandLine(command string) string {
	if !strings.HasSuffix(command, shell.Ellipsis) || command != OneLine(command) {
		command = shell.Outline(command)
	}
	line := maskedLine(command)
	if strings.HasSuffix(line, shell.Ellipsis) || shell.Parses(line) && shell.Outline(line) == line {
		return line
	}
	return maskedLine(line + " " + shell.Ellipsis)
}

// urlLine masks a URL that has no scheme as if it had one.
func urlLine(url string) string {
	const scheme = "x://"
	if url == "" || strings.Contains(url, "://") {
		return maskedLine(url)
	}
	return maskedLine(strings.TrimPrefix(secrets.Mask(scheme+strings.TrimSpace(url)), scheme))
}

// maskedLine repeats until nothing changes, since removing characters or cutting can bring a secret together.
func maskedLine(text string) string {
	const maxRounds = 8
	for range maxRounds {
		line := OneLine(secrets.Mask(text))
		if line == text {
			return line
		}
		text = line
	}
	return secrets.Hidden
}

// OneLine makes text safe to display: one line of at most 200 characters, with no control or direction characters.
func OneLine(text string) string {
	line := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, strings.Join(strings.Fields(text), " ")))
	if len(line) > maxLine {
		return string(line[:maxLine-1]) + "…"
	}
	return string(line)
}
