package sessionfile

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"telltale/detect"
	"telltale/detect/watch"
	"telltale/internal/home"
	"telltale/internal/secrets"
	"telltale/sessions"
)

// Selection says which files are one agent's, and where their sessions are shown.
type Selection struct {
	Agent   sessions.Agent
	Surface sessions.Surface
	// Takes reports whether a file that names this program is the agent's.
	Takes func(program string) bool
}

type finder struct {
	Selection
	folder folder
}

// NewFinder finds the sessions of the selected files, the latest to be written first.
func NewFinder(env detect.Env, selection Selection) detect.Finder {
	f := &finder{Selection: selection}
	f.folder = folder{problems: env.Problems, read: map[string]fs.FileInfo{}, live: map[string]*session{}}
	if dir, err := home.Find(); err == nil {
		f.folder.path = dir.SessionFiles()
	}
	return f
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	if f.folder.path == "" {
		return detect.Findings{}
	}
	interest := watch.Interest{Above: filepath.Dir(f.folder.path), Changed: func(watch.Change) { f.folder.stale = true }}
	findings := detect.Findings{Watches: watch.Set{f.folder.path: interest}, Next: f.folder.refresh(look)}
	latestFirst := func(a, b *session) int { return cmp.Or(b.written.Compare(a.written), cmp.Compare(a.pid, b.pid)) }
	listed := map[sessions.ID]bool{}
	for _, s := range slices.SortedFunc(maps.Values(f.folder.live), latestFirst) {
		if !f.Takes(s.agent) {
			continue
		}
		findings.Processes = append(findings.Processes, s.process)
		if live := f.describe(s); !listed[live.Place.ID] {
			listed[live.Place.ID] = true
			findings.Sessions = append(findings.Sessions, live)
		}
	}
	return findings
}

func (f *finder) describe(s *session) detect.Live {
	place := sessions.Place{
		ID: sessions.NewID(f.Agent, plain(s.session)), Surface: f.Surface, Folder: s.folder,
		PID: s.process.PID, Ticks: s.process.Ticks, Started: s.process.Started,
		Host: s.host, Daemon: s.daemon, Headless: s.headless,
	}
	sharesRow := s.agent != string(f.Agent)
	// In a row that programs share, each is told apart by its name.
	if sharesRow {
		place.Name = secrets.Mask(s.agent)
		place.ID = sessions.NewID(f.Agent, plain(place.Name)+"."+plain(s.session))
	}
	log := sessions.Log{Turn: s.turn, Approval: s.state == sessions.Asking, Context: s.context}
	// Only a status shows that an unknown program's failure came from an API.
	if sharesRow && s.state == sessions.Failed && s.httpStatus == 0 {
		log.Turn.Fault = sessions.ProgramFault
	}
	if log.Approval || s.turn.Open() && s.detail != (sessions.Detail{}) {
		log.Calls = []sessions.Call{{Kind: kindOf(s.detail), Detail: s.detail, Began: s.written}}
	}
	return detect.Live{Place: place, Log: log}
}

func kindOf(detail sessions.Detail) sessions.CallKind {
	switch {
	case detail.Command != "":
		return sessions.CommandCall
	case detail == sessions.Detail{}:
		return sessions.QuestionCall
	default:
		return sessions.OtherCall
	}
}
