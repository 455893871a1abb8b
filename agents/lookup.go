package agents

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"telltale/detect/tail"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// LogFile is a session's log, whether or not the session is alive.
type LogFile struct {
	ID       sessions.ID
	Path     string
	Modified time.Time
}

// LogOf finds a session's latest log. A subagent that is filed like a session is found by its own id.
func (l List) LogOf(settings home.Settings, id sessions.ID) (LogFile, bool) {
	agent, _ := l.Find(id.Agent())
	if !transcript.PlainID(id.Native()) {
		return LogFile{}, false
	}
	logs := agent.logs(settings, id.Native())
	if len(logs) == 0 {
		return LogFile{}, false
	}
	log := slices.MinFunc(logs, newestFirst)
	log.ID = id
	return log, true
}

// Caller finds the session that this process was started from. Where one agent has started another, it is the inner one.
func (l List) Caller(settings home.Settings) (sessions.ID, bool) {
	var callers []LogFile
	for _, agent := range l {
		if agent.Caller == nil {
			continue
		}
		if native := agent.Caller(agent.Homes.Dirs(settings)); native != "" {
			id := sessions.NewID(agent.ID, native)
			log, _ := l.LogOf(settings, id)
			callers = append(callers, LogFile{ID: id, Modified: log.Modified})
		}
	}
	if len(callers) == 0 {
		return "", false
	}
	// The inner one was the last to write to its log, since the outer is waiting for it.
	slices.Reverse(callers)
	return slices.MinFunc(callers, newestFirst).ID, true
}

// LatestIn yields the logs of the sessions that began in a folder or below it, newest first.
// Each costs the reading of first lines up to it, so stop early.
func (l List) LatestIn(settings home.Settings, folder string) iter.Seq[LogFile] {
	return func(yield func(LogFile) bool) {
		var logs []LogFile
		for _, agent := range l {
			logs = append(logs, agent.logs(settings, "*")...)
		}
		slices.SortFunc(logs, newestFirst)
		for _, log := range logs {
			header, known, _ := tail.ReadHeader(log.Path, l.Formats()...) // A log that cannot be read is nobody's.
			isSubagent := header.Meta != nil && header.Meta.Subagent
			if !known || isSubagent {
				continue
			}
			log.ID = header.ID
			if _, inside := fsutil.Below(home.Resolve(header.Cwd), folder); inside && !yield(log) {
				return
			}
		}
	}
}

// logs lists the agent's logs whose ids match a pattern.
func (a Agent) logs(settings home.Settings, id string) []LogFile {
	if a.Logs == nil {
		return nil
	}
	var logs []LogFile
	for _, dir := range a.Homes.Dirs(settings) {
		for _, name := range a.Logs.Find(os.DirFS(dir), id) {
			path := filepath.Join(dir, name)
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
