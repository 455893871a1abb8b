package sessions

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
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
		Command:     OneLine(fields[0].Str),
		FilePath:    OneLine(fields[1].Str),
		Path:        OneLine(fields[2].Str),
		URL:         OneLine(fields[3].Str),
		Description: OneLine(fields[4].Str),
	}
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
