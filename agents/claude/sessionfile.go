package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// maxSmallFile is far above any session file or editor lock.
	maxSmallFile = 1 << 20
	// stampSlack allows for start times that were rounded to a second.
	stampSlack = 2 * time.Second
)

// The statuses of the session file.
const (
	fileBusy    = "busy"
	fileWaiting = "waiting"
	fileIdle    = "idle"
	fileShell   = "shell"
)

// What the session file says that a session waits for. Any other word is a request for permission.
const (
	forDialog  = "dialog open"
	forInput   = "input needed"
	forNetwork = "sandbox request"
	forGoal    = "goal proposal"
)

// SessionStatus is what Claude Code's own files say of a session's state. Its words are compared and never shown.
type SessionStatus struct {
	Status     string
	WaitingFor string
	// At is when the status last changed.
	At time.Time
	// Unprompted is set if the file proves that no prompt has come since the session last rested.
	Unprompted bool
	// Opened is when the process turned to this conversation from another, as by /resume.
	Opened time.Time
	// Team counts the teammates that run in panes of their own.
	Team TeamStatus
	// Starting is set while the process has yet to write a session file.
	Starting bool
}

// sessionFile is what Claude Code publishes of itself in sessions/<pid>.json.
type sessionFile struct {
	SessionStatus
	id, cwd, entrypoint string
	version             sessions.Version
	procStart           string
	written, prompted   time.Time
	// name is said to be the user's, but may have been made from a prompt: see typedName.
	name string
	// job names a conversation that runs in the background, and parkedJob the one that took over this terminal's.
	job, parkedJob string
	// spare is set for a background process that waits to be given a conversation.
	spare bool
}

func parseSessionFile(text []byte) (sessionFile, error) {
	if !gjson.ValidBytes(text) {
		return sessionFile{}, errors.New("it is cut off or is not JSON")
	}
	get := transcript.ObjectOf(gjson.ParseBytes(text)).Get
	file := sessionFile{
		id:         get("sessionId").Str,
		cwd:        get("cwd").Str,
		entrypoint: get("entrypoint").Str,
		version:    sessions.ParseVersion(get("version").Str),
		procStart:  get("procStart").String(),
		written:    epoch(get("startedAt")),
		prompted:   epoch(get("promptedAt")),
		job:        get("jobId").Str,
		parkedJob:  get("parkedJobId").Str,
		spare:      get("spare").Bool(),
		SessionStatus: SessionStatus{
			Status:     get("status").Str,
			WaitingFor: get("waitingFor").Str,
			At:         epoch(get("statusUpdatedAt")),
			Opened:     epoch(get("sessionSince")),
		},
	}
	if get("nameSource").Str == "user" {
		file.name = get("name").Str
	}
	if !transcript.PlainID(file.id) {
		return sessionFile{}, errors.New("it has no usable sessionId")
	}
	return file, nil
}

func epoch(millis gjson.Result) time.Time {
	if millis.Int() <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis.Int()).UTC()
}

// pidOf reads the name of a session file. Every other file there, keys included, gives 0.
func pidOf(path string) int {
	name, isJSON := strings.CutSuffix(filepath.Base(path), ".json")
	if pid, err := strconv.Atoi(name); isJSON && err == nil {
		return max(pid, 0)
	}
	return 0
}

func sessionFilePath(home string, pid int) string {
	return filepath.Join(home, "sessions", strconv.Itoa(pid)+".json")
}

// sessionFileOf reads the file that a process has in a home, if it has a sound one.
func sessionFileOf(p proc.Process, home string) (sessionFile, bool) {
	text, _ := fsutil.ReadText(sessionFilePath(home, p.PID), maxSmallFile) // What cannot be read does not parse either.
	file, err := parseSessionFile(text)
	return file, err == nil && file.describes(p)
}

// describes reports whether the file is about this life of its pid. The stamp is
// clock ticks on Linux, and on macOS a UTC time that does not say so.
func (f sessionFile) describes(p proc.Process) bool {
	if ticks, err := strconv.ParseUint(f.procStart, 10, 64); err == nil {
		return ticks == p.Ticks
	}
	if started, err := time.Parse(time.ANSIC, f.procStart); err == nil {
		return started.Sub(p.Started).Abs() < stampSlack
	}
	return f.written.IsZero() || p.Started.Before(f.written.Add(stampSlack))
}

func (f sessionFile) headless() bool {
	return f.entrypoint == "sdk" || f.entrypoint == "print" || strings.HasPrefix(f.entrypoint, "sdk-")
}

func (f sessionFile) inApp() bool {
	return strings.HasPrefix(f.entrypoint, "claude-desktop") || f.entrypoint == "local-agent"
}

// datesPrompts reports whether the file would say so if a prompt had been sent.
func (f sessionFile) datesPrompts() bool {
	return !f.prompted.IsZero() || f.version.Known() && !f.version.Before(sessions.Version{2, 1, 358})
}

func (s SessionStatus) resting() bool { return s.Status == fileIdle || s.Status == fileShell }

// inDialog reports a dialog that is no request for permission: one that the user opened, or one that pauses a turn.
func (s SessionStatus) inDialog() bool { return s.Status == fileWaiting && s.WaitingFor == forDialog }

func (s SessionStatus) asking() bool { return s.Status == fileWaiting && !s.inDialog() }

func (s SessionStatus) understood() bool {
	return s.resting() || s.Status == fileBusy || s.Status == fileWaiting
}

// urgency orders two processes that have the same conversation open.
func (s SessionStatus) urgency() int {
	switch {
	case s.asking():
		return 2
	case s.Status == fileBusy:
		return 1
	default:
		return 0
	}
}

// callingSession finds the session that this process was started from, or "".
func callingSession(homes []string) string {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		return ""
	}
	for _, ancestor := range self.Ancestry() {
		for _, home := range homes {
			if file, ok := sessionFileOf(ancestor, home); ok {
				return file.id
			}
		}
	}
	return ""
}
