package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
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
	// helperLag is how long after a change the logs of subagents are listed once more, since they are written late.
	helperLag = 400 * time.Millisecond
)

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
	// turn is the transcript's latest, as far as it matters while the file is not at rest.
	turn sessions.Turn
	// subagents maps ids to logs. They are listed again at relist, unless that is zero.
	subagents map[string]string
	relist    time.Time
	team      team
	name      typedName
	// terminal is the process that sent this conversation to the background, and still shows it.
	terminal *process
	// handedOver is set once a job in the background stands for this terminal's conversation.
	handedOver bool
	// shown is the session that this process last stood for, and replaced the one before that.
	shown, replaced sessions.ID
}

// newProcess takes the id that the process was shown under before it had a session, if any.
func newProcess(owner proc.Process, home string, shown sessions.ID) *process {
	hosting, _ := owner.Host()
	return &process{Process: owner, home: home, host: hosting.Name, shown: shown}
}

func (p *process) id() sessions.ID { return sessions.NewID(ID, p.file.id) }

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
	if file.resting() {
		p.rested = file.At
	}
	p.listHelpers(now)
}

func (p *process) hasEnded(look detect.Look) bool {
	switch {
	case !slices.Contains(look.Homes, p.home):
		return true
	case look.Exits && !p.Alive():
		return true
	default:
		return !p.removed.IsZero() && look.Now.Sub(p.removed) >= exitGrace
	}
}

// followUp looks for what raises no event in the folder of session files, and says in findings when to look again.
func (p *process) followUp(now time.Time, env detect.Env, findings *detect.Findings) {
	lookAgain := func(at time.Time) { findings.Next = sessions.Earliest(findings.Next, at) }
	if !p.removed.IsZero() {
		lookAgain(p.removed.Add(exitGrace))
	}
	lookAgain(p.awaitTranscript(now))
	lookAgain(p.awaitJob(now))
	lookAgain(p.name.update(p, now))
	if p.file.resting() || p.file.inDialog() {
		return
	}
	log, _ := env.Log(p.id())
	switch {
	case log.Turn != p.turn:
		p.turn = log.Turn
		p.listHelpers(now)
	case p.team.changed || !p.relist.IsZero() && !now.Before(p.relist):
		p.listHelpers(now)
		p.relist = p.team.nextSearch(now)
	}
	lookAgain(p.relist)
	p.team.watch(findings.Watches)
}

// awaitTranscript looks for a transcript that is expected. It returns when to look again, or zero.
func (p *process) awaitTranscript(now time.Time) time.Time {
	pause := slowPoll
	switch {
	case p.transcript != "":
		return time.Time{}
	case now.Sub(p.changed) < transcriptWait:
		pause = eagerPoll
	case p.file.resting() || p.file.inDialog() || p.file.Status == "" || !p.hasConversation():
		return time.Time{}
	}
	p.findTranscript()
	return now.Add(pause)
}

// listHelpers finds the subagents and teammates that may be at work.
func (p *process) listHelpers(now time.Time) {
	p.subagents, p.relist = nil, time.Time{}
	if p.file.resting() || p.file.inDialog() {
		p.team = team{}
		return
	}
	p.relist = now.Add(helperLag)
	if p.transcript == "" {
		return
	}
	p.subagents = subagentLogs(p.transcript, cmp.Or(p.rested, p.Started))
	p.team.read(p)
	maps.Copy(p.subagents, p.team.activeLogs())
}

// hasConversation is false for a process that was started ahead of need, or has given its conversation away.
func (p *process) hasConversation() bool {
	prewarmedByApp := p.file.inApp() && p.transcript == "" && p.file.urgency() == 0 && p.shown == ""
	return !prewarmedByApp && !p.file.spare && !p.handedOver
}

// lacksStatus reports a status that is not known, or none where a terminal has shown a turn.
func (p *process) lacksStatus() bool {
	hadTurn := !p.file.prompted.IsZero() || p.turn.Began.After(p.Started)
	expected := p.file.Status != "" || hadTurn && p.file.entrypoint == "cli"
	return expected && !p.file.understood()
}

// atWork reports whether anything runs or waits, whatever the transcript says.
func (p *process) atWork() bool {
	team := p.team.status()
	onlyIdleTeammates := team.Open > 0 && team.Active == 0
	return p.file.asking() || p.file.Status == fileBusy && !onlyIdleTeammates
}

func (p *process) live() detect.Live {
	status := p.file.SessionStatus
	status.Team = p.team.status()
	status.Unprompted = status.Status == fileBusy && p.file.datesPrompts() && !p.file.prompted.After(p.rested)
	logPath := p.transcript
	if logPath == "" {
		logPath = p.expectedTranscript()
	}
	return detect.Live{
		Place:     p.place(),
		Own:       status,
		LogPath:   logPath,
		Subagents: p.subagents,
		Rested:    p.rested,
		Busy:      p.atWork(),
		Replaces:  p.replaced,
	}
}

func (p *process) place() sessions.Place {
	place := sessions.Place{
		ID:         p.id(),
		Surface:    Surface,
		Name:       p.name.proven,
		Version:    p.file.version,
		Folder:     p.folder,
		AgentHome:  p.home,
		Transcript: p.transcript,
		PID:        p.PID,
		Ticks:      p.Ticks,
		Started:    p.Started,
		Host:       p.host,
		Daemon:     p.file.job != "",
		InApp:      p.file.inApp(),
		Headless:   p.file.headless(),
	}
	if project, worktree, found := strings.Cut(p.folder, "/.claude/worktrees/"); found {
		place.Project, place.Worktree = project, worktree
	}
	if p.file.entrypoint == "claude-vscode" {
		place.Surface = sessions.EditorExtension
	}
	if p.terminal != nil {
		place.Terminal = sessions.ProcessID{PID: p.terminal.PID, Ticks: p.terminal.Ticks}
		place.Host = p.terminal.host
	}
	return place
}
