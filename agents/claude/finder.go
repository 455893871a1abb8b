package claude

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

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// exitGrace keeps a session whose file has gone. Claude Code removes the file
	// before its last answer is on disk, and may write it once more.
	exitGrace = 600 * time.Millisecond
	// transcriptWait is how long a transcript is looked for every eagerPoll after the session file changes,
	// and every slowPoll after that while a turn runs. Its folder is not watched, since on macOS that
	// would open every old transcript in it.
	transcriptWait = 2 * time.Second
	eagerPoll      = 20 * time.Millisecond
	slowPoll       = 900 * time.Millisecond
)

// finder finds Claude Code's sessions by their session files.
type finder struct {
	problems *detect.Problems
	// running is keyed by the session file's path.
	running map[string]*process
	// changedFiles maps the session files that were reported since the last scan to their homes.
	changedFiles map[string]string
	// changedHomes are those whose whole folder of session files must be read again.
	changedHomes map[string]bool
	editors      editorLocks
}

// process is one running Claude Code.
type process struct {
	proc.Process
	home, host, folder string
	// file is the last good reading: it is written in place, so a reading may be half done.
	file sessionFile
	// changed is when the file last did, removed is when it went, and rested is when it last said that nothing runs.
	changed, removed, rested time.Time
	// transcript is empty until the file exists.
	transcript string
	subagents  map[string]string
	// shown is the session that this process last stood for, and replaced the one before that.
	shown, replaced sessions.ID
}

func newFinder(env detect.Env) detect.Finder {
	return &finder{
		problems:     env.Problems,
		running:      map[string]*process{},
		changedFiles: map[string]string{},
		changedHomes: map[string]bool{},
		editors:      editorLocks{problems: env.Problems, byHome: map[string][]sessions.EditorWindow{}},
	}
}

func (f *finder) Scan(look detect.Look) detect.Findings {
	maps.DeleteFunc(f.running, func(_ string, p *process) bool { return !slices.Contains(look.Homes, p.home) })
	findings := detect.Findings{Watches: watch.Set{}}
	for _, home := range look.Homes {
		if look.Full || f.changedHomes[home] {
			f.readHome(home, look.Now)
		}
		f.watchHome(findings.Watches, home)
	}
	for path, home := range f.changedFiles {
		f.readFile(home, path, look.Now)
	}
	clear(f.changedFiles)
	clear(f.changedHomes)

	for path, p := range f.running {
		if p.hasEnded(look) {
			delete(f.running, path)
			continue
		}
		findings.Next = sessions.Earliest(findings.Next, p.await(look.Now))
	}
	running := slices.SortedFunc(maps.Values(f.running), byClaim)
	findings.Sessions = liveSessions(running)
	for _, p := range running {
		findings.Processes = append(findings.Processes, p.Process)
	}
	slices.SortFunc(findings.Processes, func(a, b proc.Process) int { return cmp.Compare(a.PID, b.PID) })
	f.editors.addTo(&findings, look)
	return findings
}

func (f *finder) watchHome(watches watch.Set, home string) {
	folder := filepath.Join(home, "sessions")
	watches.Add(folder, watch.Interest{Above: home, Changed: func(change watch.Change) {
		if change.Path == folder {
			f.changedHomes[home] = true
		} else {
			f.changedFiles[change.Path] = home
		}
	}})
}

func (f *finder) readHome(home string, now time.Time) {
	folder := filepath.Join(home, "sessions")
	paths, err := fsutil.List(folder)
	f.problems.Unreadable(folder, err)
	if err != nil {
		return
	}
	for path, p := range f.running {
		if _, listed := slices.BinarySearch(paths, path); p.home == home && !listed {
			f.readFile(home, path, now)
		}
	}
	for _, path := range paths {
		f.readFile(home, path, now)
	}
}

// readFile reads one session file.
func (f *finder) readFile(home, path string, now time.Time) {
	owner, lookupErr := proc.Lookup(pidOf(path))
	if errors.Is(lookupErr, proc.ErrGone) {
		delete(f.running, path)
		return
	}
	text, readErr := fsutil.ReadText(path, maxSmallFile)
	if errors.Is(readErr, fs.ErrNotExist) {
		if p := f.running[path]; p != nil {
			p.removed = cmp.Or(p.removed, now)
		}
		return
	}
	err := cmp.Or(lookupErr, readErr)
	f.problems.Unreadable(path, err)
	if err != nil {
		return
	}
	file, err := parseSessionFile(text)
	switch {
	case err != nil:
		f.noteDamage(path, err, now)
	case file.describes(owner):
		f.processAt(home, path, owner).update(file, now)
	default:
		delete(f.running, path)
	}
}

// noteDamage keeps quiet about a file that is only being written.
func (f *finder) noteDamage(path string, cause error, now time.Time) {
	if info, err := os.Stat(path); err == nil && now.Sub(info.ModTime()).Abs() >= time.Second {
		f.problems.Once("a session file was skipped", "path", path, "cause", cause.Error())
	}
}

func (f *finder) processAt(home, path string, owner proc.Process) *process {
	if p := f.running[path]; p == nil || p.Ticks != owner.Ticks {
		hosting, _ := owner.Host()
		f.running[path] = &process{Process: owner, home: home, host: hosting.Name}
	}
	return f.running[path]
}

func (p *process) update(file sessionFile, now time.Time) {
	before := p.file
	p.file, p.removed = file, time.Time{}
	if file != before {
		p.changed = now
	}
	if file.id != before.id || file.cwd != before.cwd {
		p.folder = folderOf(file)
	}
	if _, err := os.Stat(p.transcript); file.id != before.id || errors.Is(err, fs.ErrNotExist) {
		p.transcript = ""
	}
	p.findTranscript()
	// A worktree's transcript may be filed under another folder than its cwd, and moved there.
	if p.transcript == "" && (file != before || !file.resting()) {
		p.transcript = searchTranscript(p.home, file.id)
	}
	p.subagents = nil
	if file.resting() {
		p.rested = file.At
	} else if p.transcript != "" {
		p.subagents = subagentLogs(p.transcript, cmp.Or(p.rested, p.Started))
	}
}

func (p *process) hasEnded(look detect.Look) bool {
	if look.Exits && !p.Alive() {
		return true
	}
	return !p.removed.IsZero() && look.Now.Sub(p.removed) >= exitGrace
}

// await looks for a transcript that is expected, since its birth raises no event. It returns when to look again, or zero.
func (p *process) await(now time.Time) (next time.Time) {
	if !p.removed.IsZero() {
		next = p.removed.Add(exitGrace)
	}
	pause := slowPoll
	switch {
	case p.transcript != "":
		return next
	case now.Sub(p.changed) < transcriptWait:
		pause = eagerPoll
	case p.file.resting():
		return next
	}
	p.findTranscript()
	return sessions.Earliest(next, now.Add(pause))
}

// byClaim puts last the process that speaks for a conversation that several have open.
func byClaim(a, b *process) int {
	return cmp.Or(
		cmp.Compare(a.file.urgency(), b.file.urgency()),
		a.file.At.Compare(b.file.At),
		cmp.Compare(a.PID, b.PID),
		cmp.Compare(b.home, a.home),
	)
}

// liveSessions gives one session for each conversation. It takes the processes sorted byClaim.
func liveSessions(running []*process) []detect.Live {
	chosen := make(map[sessions.ID]*process, len(running))
	for _, p := range running {
		if !p.prewarmed() {
			chosen[sessions.NewID(ID, p.file.id)] = p
		}
	}
	all := make([]detect.Live, 0, len(chosen))
	for id, p := range chosen {
		if p.shown != id && chosen[p.shown] == nil {
			p.replaced = p.shown
		}
		p.shown = id
		all = append(all, p.live())
	}
	return all
}

// prewarmed reports whether the Claude app has started the process ahead of need.
func (p *process) prewarmed() bool {
	return p.file.inApp() && p.transcript == "" && p.file.urgency() == 0 && p.shown == ""
}

func (p *process) live() detect.Live {
	place := sessions.Place{
		ID:         p.shown,
		Surface:    Surface,
		Folder:     p.folder,
		AgentHome:  p.home,
		Transcript: p.transcript,
		PID:        p.PID,
		Ticks:      p.Ticks,
		Started:    p.Started,
		Host:       p.host,
		InApp:      p.file.inApp(),
		Headless:   p.file.headless(),
	}
	if project, worktree, found := strings.Cut(p.folder, "/.claude/worktrees/"); found {
		place.Project, place.Worktree = project, worktree
	}
	if p.file.entrypoint == "claude-vscode" {
		place.Surface = sessions.EditorExtension
	}
	live := detect.Live{
		Place:     place,
		Own:       p.file.SessionStatus,
		LogPath:   p.transcript,
		Subagents: p.subagents,
		Rested:    p.rested,
		Busy:      p.file.urgency() > 0,
		Replaces:  p.replaced,
	}
	if p.transcript == "" {
		live.LogPath = p.expectedTranscript()
	}
	return live
}
