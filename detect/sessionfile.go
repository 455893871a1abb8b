package detect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions/transcript"
)

const (
	// maxSmallFile is far above any session file or editor lock.
	maxSmallFile = 1 << 20
	// stampSlack allows for start times that were rounded to a second.
	stampSlack = 2 * time.Second
)

// sessionFile is what Claude Code publishes of itself in sessions/<pid>.json. Its generated name is never decoded.
type sessionFile struct {
	id, cwd, entrypoint string
	status, waitingFor  string
	procStart           string
	written, updated    time.Time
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
		status:     get("status").Str,
		waitingFor: get("waitingFor").Str,
		procStart:  get("procStart").String(),
		written:    epoch(get("startedAt")),
		updated:    epoch(get("statusUpdatedAt")),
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
		return within(stampSlack, started, p.Started)
	}
	return f.written.IsZero() || p.Started.Before(f.written.Add(stampSlack))
}

func (f sessionFile) headless() bool {
	return f.entrypoint == "sdk" || f.entrypoint == "print" || strings.HasPrefix(f.entrypoint, "sdk-")
}

func (f sessionFile) inClaudeApp() bool {
	return strings.HasPrefix(f.entrypoint, "claude-desktop") || f.entrypoint == "local-agent"
}

func (f sessionFile) resting() bool { return f.status == "idle" || f.status == "shell" }

// urgency orders two processes that have the same conversation open.
func (f sessionFile) urgency() int {
	switch f.status {
	case "waiting":
		return 2
	case "busy":
		return 1
	default:
		return 0
	}
}

// readSmall reads a file that should be a few lines of text.
func readSmall(path string) ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSmallFile {
		return nil, nil, fmt.Errorf("%s is not a regular file of at most 1 MiB", path)
	}
	text, err := home.ReadText(path)
	return text, info, err
}

// list returns the paths in a folder. One that is missing is empty.
func list(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
