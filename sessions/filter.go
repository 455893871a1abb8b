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
		URL:         settle(fields[3].Str, maskURL),
		Description: maskedLine(fields[4].Str),
	}
}

// commandLine ends in an ellipsis whatever no longer parses once reduced. That mark is how a second
// filtering, on the far side of the route, tells such a line from one to cut down to its first word.
func commandLine(command string) string {
	if !strings.HasSuffix(command, shell.Ellipsis) || command != textutil.OneLine(command) {
		command = shell.Outline(command)
	}
	line := maskedLine(command)
	if strings.HasSuffix(line, shell.Ellipsis) || shell.Parses(line) && shell.Outline(line) == line {
		return line
	}
	return maskedLine(line + " " + shell.Ellipsis)
}

// maskURL treats a URL that has no scheme as if it had one.
func maskURL(url string) string {
	const scheme = "x://"
	if strings.Contains(url, "://") {
		return secrets.Mask(url)
	}
	return strings.TrimPrefix(secrets.Mask(scheme+url), scheme)
}

func maskedLine(text string) string { return settle(text, secrets.Mask) }

// settle repeats until nothing changes, since removing characters or cutting can bring a secret together.
func settle(text string, mask func(string) string) string {
	const maxRounds = 8
	for range maxRounds {
		line := textutil.OneLine(mask(text))
		if line == text {
			return line
		}
		text = line
	}
	return secrets.Hidden
}
