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

// SessionStatus is what the session file says of the session's state. Its words are compared and never shown.
type SessionStatus struct {
	Status     string
	WaitingFor string
	// At is when the status last changed.
	At time.Time
}

// sessionFile is what Claude Code publishes of itself in sessions/<pid>.json. Its generated name is never decoded.
type sessionFile struct {
	SessionStatus
	id, cwd, entrypoint string
	procStart           string
	written             time.Time
}

func parseSessionFile(text []byte) (sessionFile, error) {
	if !gjson.ValidBytes(text) {
		return sessionFile{}, errors.New("it is cut off or is not JSON")
	}
	get := func(key string) gjson.Result { return gjson.GetBytes(text, key) }
	file := sessionFile{
		id:         get("sessionId").Str,
		cwd:        get("cwd").Str,
		entrypoint: get("entrypoint").Str,
		procStart:  get("procStart").String(),
		written:    epoch(get("startedAt")),
		SessionStatus: SessionStatus{
			Status:     get("status").Str,
			WaitingFor: get("waitingFor").Str,
			At:         epoch(get("statusUpdatedAt")),
		},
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

func (f sessionFile) resting() bool { return isResting(f.Status) }

func isResting(status string) bool { return status == fileIdle || status == fileShell }

// urgency orders two processes that have the same conversation open.
func (f sessionFile) urgency() int {
	switch f.Status {
	case fileWaiting:
		return 2
	case fileBusy:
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
			// What cannot be read does not parse either.
			text, _ := fsutil.ReadText(filepath.Join(home, "sessions", strconv.Itoa(ancestor.PID)+".json"), maxSmallFile)
			if file, err := parseSessionFile(text); err == nil && file.describes(ancestor) {
				return file.id
			}
		}
	}
	return ""
}
