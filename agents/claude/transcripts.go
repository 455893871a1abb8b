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

func (p *process) expectedTranscript() string {
	return filepath.Join(projectLogs(p.home, p.file.cwd), p.file.id+".jsonl")
}

// projectLogs is the folder of the transcripts of a working directory.
// Claude Code spells it with a dash for each UTF-16 unit that is not a letter or digit.
func projectLogs(home, cwd string) string {
	var project []byte
	for _, unit := range utf16.Encode([]rune(cwd)) {
		r := rune(unit)
		alphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		if r > unicode.MaxASCII || !alphanumeric {
			r = '-'
		}
		project = append(project, byte(r))
	}
	// A longer name is cut and given a hash, and so is left to the search.
	const longest = 200
	return filepath.Join(home, "projects", string(project[:min(len(project), longest)]))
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
// Each run of a workflow has a folder of its own.
func subagentLogs(transcript string, since time.Time) map[string]string {
	folder := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	paths, _ := fsutil.List(folder) // What cannot be listed holds nothing to find.
	runs, _ := fsutil.List(filepath.Join(folder, "workflows"))
	for _, run := range runs {
		inRun, _ := fsutil.List(run)
		paths = append(paths, inRun...)
	}
	logs := map[string]string{}
	for _, path := range paths {
		if id, isLog := subagentID(path); isLog && writtenSince(path, since) {
			logs[id] = path
		}
	}
	return logs
}

func writtenSince(path string, since time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && !info.ModTime().Before(since)
}
