package detect

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"telltale/detect/proc"
	"telltale/sessions"
)

const (
	// exitGrace keeps a session whose file has gone. Claude removes the file
	// before its last answer is on disk, and may write it once more.
	exitGrace = 600 * time.Millisecond
	// transcriptPatience is how long a transcript is looked for eagerly after the session file changes.
	// Its folder is not watched, since on macOS that would open every old transcript in it.
	transcriptPatience = 2 * time.Second
)

// claudeFinder finds Claude Code's sessions by their session files.
type claudeFinder struct {
	*roster
	homes []string
	// running is keyed by the session file's path.
	running map[string]*claudeProcess
	// dirty is set when running has changed and the roster has not followed.
	dirty bool
}

type claudeProcess struct {
	proc.Process
	home, host, folder string
	// file is the last good reading: Claude writes in place, so a reading may be half done.
	file                     sessionFile
	changed, removed, rested time.Time
	// transcript is empty until the file exists.
	transcript string
	subagents  []string
	// shown is the session that this process last stood for.
	shown sessions.ID
}

func (c *claudeFinder) survey(now time.Time) {
	for path, p := range c.running {
		if !slices.Contains(c.homes, p.home) {
			c.drop(path)
		}
	}
	for _, home := range c.homes {
		c.surveyHome(home, now)
	}
}

func (c *claudeFinder) surveyHome(home string, now time.Time) {
	folder := filepath.Join(home, "sessions")
	paths, err := list(folder)
	if c.journal.unreadable(folder, err); err != nil {
		return
	}
	for path, p := range c.running {
		if _, listed := slices.BinarySearch(paths, path); p.home == home && !listed {
			c.look(home, path, now)
		}
	}
	for _, path := range paths {
		c.look(home, path, now)
	}
}

// look reads one session file.
func (c *claudeFinder) look(home, path string, now time.Time) {
	process, err := proc.Lookup(pidOf(path))
	if errors.Is(err, proc.ErrGone) {
		c.drop(path)
		return
	}
	text, info, unread := readSmall(path)
	if errors.Is(unread, fs.ErrNotExist) {
		if p := c.running[path]; p != nil {
			p.removed = cmp.Or(p.removed, now)
		}
		return
	}
	err = cmp.Or(err, unread)
	if c.journal.unreadable(path, err); err != nil {
		return
	}
	switch file, err := parseSessionFile(text); {
	case err == nil && file.describes(process):
		c.update(c.enrol(home, path, process), file, now)
	case err == nil:
		c.drop(path)
	case !within(time.Second, info.ModTime(), now):
		c.journal.once("a session file was skipped", "path", path, "cause", err.Error())
	}
}

func (c *claudeFinder) enrol(home, path string, process proc.Process) *claudeProcess {
	if p := c.running[path]; p == nil || p.Ticks != process.Ticks {
		hosting, _ := process.Host()
		c.running[path] = &claudeProcess{Process: process, home: home, host: hosting.Name}
	}
	return c.running[path]
}

func (c *claudeFinder) update(p *claudeProcess, file sessionFile, now time.Time) {
	changed := file != p.file
	if changed {
		p.changed = now
	}
	if file.id != p.file.id || file.cwd != p.file.cwd {
		p.folder = folderOf(file)
	}
	if _, err := os.Stat(p.transcript); file.id != p.file.id || errors.Is(err, fs.ErrNotExist) {
		p.transcript = ""
	}
	p.file, p.removed, c.dirty = file, time.Time{}, true
	// Claude may file a worktree's transcript under another folder than its cwd, and move it there.
	if p.transcript == "" && !p.findTranscript() && (changed || !file.resting()) {
		p.transcript = searchTranscript(p.home, file.id)
	}
	p.subagents = nil
	if file.resting() {
		p.rested = file.updated
	} else if p.transcript != "" {
		p.subagents = subagentLogs(p.transcript, cmp.Or(p.rested, p.Started))
	}
}

func (c *claudeFinder) drop(path string) {
	if c.running[path] != nil {
		delete(c.running, path)
		c.dirty = true
	}
}

// check looks for what raises no event: a process's death, and a transcript's birth.
// Unless it is to check all, it keeps to the sessions where one is expected.
func (c *claudeFinder) check(now time.Time, all bool) {
	for path, p := range c.running {
		switch {
		case !all && !p.expectant(now):
		case !p.Alive() || !p.removed.IsZero() && now.Sub(p.removed) > exitGrace:
			c.drop(path)
		case p.transcript == "" && p.findTranscript():
			c.dirty = true
		}
	}
}

func (c *claudeFinder) expectant(now time.Time) bool {
	for _, p := range c.running {
		if p.expectant(now) {
			return true
		}
	}
	return false
}

// settle brings the roster into line with the running processes.
func (c *claudeFinder) settle() {
	if !c.dirty {
		return
	}
	c.dirty = false
	chosen := map[sessions.ID]*claudeProcess{}
	for _, p := range slices.SortedFunc(maps.Values(c.running), byClaim) {
		// The Claude app starts processes ahead of need.
		if prewarmed := p.file.inClaudeApp() && p.transcript == "" && p.file.urgency() == 0 && p.shown == ""; !prewarmed {
			chosen[sessions.NewID(sessions.Claude, p.file.id)] = p
		}
	}
	for id, p := range chosen {
		found := sessions.Found{Place: p.place(id)}
		if chosen[p.shown] == nil && c.sessions[id] == nil {
			found.Replaces = p.shown
		}
		p.shown = id
		c.register(c.place(found, cmp.Or(p.transcript, p.expectedTranscript())), p)
	}
	c.retain(sessions.Claude, func(id sessions.ID) bool { return chosen[id] != nil })
}

// byClaim puts last the process that speaks for a conversation that several have open.
func byClaim(a, b *claudeProcess) int {
	return cmp.Or(cmp.Compare(a.file.urgency(), b.file.urgency()), a.file.updated.Compare(b.file.updated), cmp.Compare(a.PID, b.PID), cmp.Compare(b.home, a.home))
}

func (c *claudeFinder) register(s *session, p *claudeProcess) {
	registered := sessions.Registered{ID: s.found.ID, Status: p.file.status, WaitingFor: p.file.waitingFor, At: p.file.updated}
	if s.registered != registered {
		s.registered = registered
		c.touch(s)
	}
	s.rested = p.rested
	c.follow(s, p.subagents)
}

func (c *claudeFinder) watch(wanted watches) {
	for _, home := range c.homes {
		folder := filepath.Join(home, "sessions")
		wanted[folder] = watch{above: home, changed: func(what change) {
			if filepath.Dir(what.path) == folder {
				c.look(home, what.path, what.at)
			} else if what.kind != written {
				c.surveyHome(home, what.at)
			}
		}}
	}
}

func (p *claudeProcess) place(id sessions.ID) sessions.Place {
	place := sessions.Place{
		ID:         id,
		Surface:    sessions.ClaudeCode,
		Folder:     p.folder,
		AgentHome:  p.home,
		Transcript: p.transcript,
		PID:        p.PID,
		Ticks:      p.Ticks,
		Started:    p.Started,
		Host:       p.host,
		ClaudeApp:  p.file.inClaudeApp(),
		Headless:   p.file.headless(),
	}
	if p.file.entrypoint == "claude-vscode" {
		place.Surface = sessions.EditorExtension
	}
	return place
}

func (p *claudeProcess) expectant(now time.Time) bool {
	return !p.removed.IsZero() || p.transcript == "" && now.Sub(p.changed) < transcriptPatience
}

func (p *claudeProcess) findTranscript() bool {
	if path := p.expectedTranscript(); exists(path) {
		p.transcript = path
	}
	return p.transcript != ""
}

// expectedTranscript spells the folder as Claude does, with a dash for each UTF-16 unit that is not a letter or digit.
func (p *claudeProcess) expectedTranscript() string {
	var project []byte
	for _, unit := range utf16.Encode([]rune(p.file.cwd)) {
		if lower := unit | 0x20; (lower < 'a' || lower > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		project = append(project, byte(unit))
	}
	// A longer name is cut and given a hash, and so is left to the search.
	const longest = 200
	return filepath.Join(p.home, "projects", string(project[:min(len(project), longest)]), p.file.id+".jsonl")
}

func searchTranscript(home, id string) string {
	projects, _ := list(filepath.Join(home, "projects")) // What cannot be listed holds nothing to find.
	for _, project := range projects {
		if path := filepath.Join(project, id+".jsonl"); exists(path) {
			return path
		}
	}
	return ""
}

// subagentLogs lists the logs of a transcript's subagents that have been written since a time.
func subagentLogs(transcript string, since time.Time) []string {
	paths, _ := list(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents"))
	return slices.DeleteFunc(paths, func(path string) bool {
		if !strings.HasSuffix(path, ".jsonl") {
			return true
		}
		info, err := os.Stat(path)
		return err != nil || info.ModTime().Before(since)
	})
}
