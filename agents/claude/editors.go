package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
)

// lockLife is how long a lock that names no process is believed.
const lockLife = 24 * time.Hour

// editorLocks follows the locks by which editor windows offer themselves to Claude Code.
type editorLocks struct {
	problems *detect.Problems
	byHome   map[string][]sessions.EditorWindow
	changed  bool
}

// addTo adds the live windows to the findings, with what to watch in order to hear of a change.
func (e *editorLocks) addTo(findings *detect.Findings, look detect.Look) {
	// An editor that is killed leaves its lock behind.
	reread := e.changed || look.Exits
	e.changed = false
	for _, home := range look.Homes {
		folder := filepath.Join(home, "ide")
		findings.Watches.Add(folder, watch.Interest{Changed: func(watch.Change) { e.changed = true }})
		if reread {
			windows, err := editorWindows(folder)
			e.problems.Unreadable(folder, err)
			if err == nil || len(windows) > 0 {
				e.byHome[home] = windows
			}
		}
		findings.Editors = append(findings.Editors, e.byHome[home]...)
	}
	for _, window := range findings.Editors {
		if window.PID != 0 {
			findings.Processes = append(findings.Processes, proc.Process{PID: window.PID, Ticks: window.Ticks})
		}
	}
}

// editorWindows reads the live locks in a folder. It returns what it could read, even with an error.
func editorWindows(folder string) (windows []sessions.EditorWindow, problem error) {
	paths, problem := fsutil.List(folder)
	for _, path := range paths {
		if filepath.Ext(path) != ".lock" {
			continue
		}
		text, err := fsutil.ReadText(path, maxSmallFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problem = errors.Join(problem, err)
		}
		if window, live := liveWindow(parseLock(text), path); live {
			windows = append(windows, window)
		}
	}
	return windows, problem
}

// parseLock picks its three fields by name, so the lock's token is never decoded.
func parseLock(text []byte) sessions.EditorWindow {
	if !gjson.ValidBytes(text) {
		return sessions.EditorWindow{}
	}
	window := sessions.EditorWindow{
		PID:  int(gjson.GetBytes(text, "pid").Int()),
		Host: textutil.OneLine(gjson.GetBytes(text, "ideName").Str),
	}
	if host, known := proc.HostNamed(window.Host); known {
		window.Host = host.Name
	}
	for _, folder := range gjson.GetBytes(text, "workspaceFolders").Array() {
		if filepath.IsAbs(folder.Str) {
			window.Folders = append(window.Folders, filepath.Clean(folder.Str))
		}
	}
	return window
}

func liveWindow(window sessions.EditorWindow, lock string) (sessions.EditorWindow, bool) {
	editor, err := proc.Lookup(window.PID)
	dead := errors.Is(err, proc.ErrGone)
	if window.PID == 0 {
		info, err := os.Stat(lock)
		dead = err != nil || time.Since(info.ModTime()) > lockLife
	}
	if dead || len(window.Folders) == 0 {
		return window, false
	}
	window.Ticks, window.Started = editor.Ticks, editor.Started
	for _, folder := range window.Folders {
		if resolved := home.Resolve(folder); !slices.Contains(window.Folders, resolved) {
			window.Folders = append(window.Folders, resolved)
		}
	}
	return window, true
}
