package claude

import (
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"telltale/internal/fsutil"
)

// This file finds the logs of a running process.

func (p *process) findTranscript() {
	if p.transcript != "" {
		return
	}
	if path := p.expectedTranscript(); fsutil.Exists(path) {
		p.transcript = path
	}
}

// expectedTranscript spells the folder as Claude Code does, with a dash for each UTF-16 unit that is not a letter or digit.
func (p *process) expectedTranscript() string {
	var project []byte
	for _, unit := range utf16.Encode([]rune(p.file.cwd)) {
		r := rune(unit)
		alphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		if r > unicode.MaxASCII || !alphanumeric {
			r = '-'
		}
		project = append(project, byte(r))
	}
	// A longer name is cut and given a hash, and so is left to the search.
	const longest = 200
	return filepath.Join(p.home, "projects", string(project[:min(len(project), longest)]), p.file.id+".jsonl")
}

func searchTranscript(home, id string) string {
	projects, _ := fsutil.List(filepath.Join(home, "projects")) // What cannot be listed holds nothing to find.
	for _, project := range projects {
		if path := filepath.Join(project, id+".jsonl"); fsutil.Exists(path) {
			return path
		}
	}
	return ""
}

// subagentLogs maps ids to the logs of a transcript's subagents that have been written since a time.
func subagentLogs(transcript string, since time.Time) map[string]string {
	paths, _ := fsutil.List(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents"))
	logs := map[string]string{}
	for _, path := range paths {
		id, isLog := subagentID(path)
		if !isLog {
			continue
		}
		if info, err := os.Stat(path); err == nil && !info.ModTime().Before(since) {
			logs[id] = path
		}
	}
	return logs
}
