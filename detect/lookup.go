package detect

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// LogFile is a session's transcript or rollout, whether or not the session is alive.
type LogFile struct {
	ID       sessions.ID
	Path     string
	Modified time.Time
}

// LogOf finds a session's log, or that of one of Codex's subagents by its thread id.
func (h Homes) LogOf(format transcript.Format, id sessions.ID) (LogFile, bool) {
	if !transcript.PlainID(id.Native()) {
		return LogFile{}, false
	}
	logs := h.logs(format, id.Native())
	if len(logs) == 0 {
		return LogFile{}, false
	}
	log := slices.MinFunc(logs, newestFirst)
	log.ID = id
	return log, true
}

// Caller finds the Claude session that this process was started from.
func (h Homes) Caller() (sessions.ID, bool) {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		return "", false
	}
	for _, ancestor := range self.Ancestry() {
		for _, home := range h.Claude {
			// What cannot be read does not parse either.
			text, _, _ := readSmall(filepath.Join(home, "sessions", strconv.Itoa(ancestor.PID)+".json"))
			if file, err := parseSessionFile(text); err == nil && file.describes(ancestor) {
				return sessions.NewID(sessions.Claude, file.id), true
			}
		}
	}
	return "", false
}

// LatestIn yields the logs of the sessions that began in a folder or below it, newest first.
// Each costs the reading of first lines up to it, so stop early.
func (h Homes) LatestIn(formats []transcript.Format, folder string) iter.Seq[LogFile] {
	return func(yield func(LogFile) bool) {
		var logs []LogFile
		for _, format := range formats {
			logs = append(logs, h.logs(format, "*")...)
		}
		slices.SortFunc(logs, newestFirst)
		for _, log := range logs {
			header, known, _ := readHeader(log.Path, formats...) // A log that cannot be read is nobody's.
			if !known || header.Meta != nil && header.Meta.Subagent {
				continue
			}
			log.ID = header.ID
			if _, inside := below(folder, home.Resolve(header.Cwd)); inside && !yield(log) {
				return
			}
		}
	}
}

// logs lists an agent's logs whose ids match a pattern.
func (h Homes) logs(format transcript.Format, id string) []LogFile {
	var logs []LogFile
	for _, home := range map[sessions.Agent][]string{sessions.Claude: h.Claude, sessions.Codex: h.Codex}[format.Agent()] {
		for _, name := range format.Find(os.DirFS(home), id) {
			path := filepath.Join(home, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				logs = append(logs, LogFile{Path: path, Modified: info.ModTime()})
			}
		}
	}
	return logs
}

func newestFirst(a, b LogFile) int {
	return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path))
}

// below returns what is left of a path inside a folder. It compares by identity, so links and capitals do not matter.
func below(folder, path string) (rest string, inside bool) {
	want, err := os.Stat(folder)
	if err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	for path = filepath.Clean(path); ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return rest, true
		}
		if path == filepath.Dir(path) {
			return "", false
		}
		rest = filepath.Join(filepath.Base(path), rest)
	}
}
