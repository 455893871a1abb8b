package detect

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
)

// lockLife is how long a lock that names no process is believed.
const lockLife = 24 * time.Hour

// editorWindows reads the live editor locks in one of Claude's homes.
// It returns what it could read, even with an error.
func editorWindows(claudeHome string) ([]sessions.EditorWindow, error) {
	paths, err := list(filepath.Join(claudeHome, "ide"))
	var windows []sessions.EditorWindow
	for _, path := range paths {
		if filepath.Ext(path) != ".lock" {
			continue
		}
		text, info, unread := readSmall(path)
		if unread != nil {
			if !errors.Is(unread, fs.ErrNotExist) {
				err = errors.Join(err, unread)
			}
		} else if window, live := liveWindow(parseLock(text), info.ModTime()); live {
			windows = append(windows, window)
		}
	}
	return windows, err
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

func liveWindow(window sessions.EditorWindow, written time.Time) (sessions.EditorWindow, bool) {
	editor, err := proc.Lookup(window.PID)
	dead := errors.Is(err, proc.ErrGone)
	if window.PID == 0 {
		dead = time.Since(written) > lockLife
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

// editorFinder keeps the board's list of editor windows up to date.
type editorFinder struct {
	journal *journal
	homes   []string
	byHome  map[string][]sessions.EditorWindow
	told    []sessions.EditorWindow
	stale   bool
}

// check notices an editor that was killed, and so left its lock behind.
func (e *editorFinder) check() {
	for _, window := range e.told {
		_, err := proc.Lookup(window.PID)
		e.stale = e.stale || window.PID != 0 && errors.Is(err, proc.ErrGone)
	}
}

func (e *editorFinder) flush() []sessions.Fact {
	if !e.stale {
		return nil
	}
	e.stale = false
	var all []sessions.EditorWindow
	for _, home := range e.homes {
		windows, err := editorWindows(home)
		if e.journal.unreadable(filepath.Join(home, "ide"), err); err == nil || len(windows) > 0 {
			e.byHome[home] = windows
		}
		all = append(all, e.byHome[home]...)
	}
	if slices.EqualFunc(all, e.told, sameWindow) {
		return nil
	}
	e.told = all
	return []sessions.Fact{sessions.Editors{Windows: all}}
}

func sameWindow(a, b sessions.EditorWindow) bool {
	return a.PID == b.PID && a.Host == b.Host && a.Ticks == b.Ticks && slices.Equal(a.Folders, b.Folders)
}

func (e *editorFinder) watch(wanted watches) {
	for _, home := range e.homes {
		wanted[filepath.Join(home, "ide")] = watch{changed: func(change) { e.stale = true }}
	}
}
