package lab

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Terminal is a session of the lab's tmux server, which a plain `tmux` command reaches.
type Terminal struct {
	// Session and Pane are tmux's ids, as "$0" and "%0".
	Session, Pane string
	// PID is the process that the pane started.
	PID int

	lab *Lab
}

// Terminal runs a command in a new tmux session.
func (l *Lab) Terminal(argv ...string) *Terminal {
	l.t.Helper()
	args := []string{"new-session", "-d", "-x", "140", "-y", "50", "-P", "-F", "#{session_id} #{pane_id} #{pane_pid}"}
	for _, variable := range l.env {
		args = append(args, "-e", variable)
	}
	t := &Terminal{lab: l}
	_, err := fmt.Sscan(l.Must("tmux", append(args, argv...)...), &t.Session, &t.Pane, &t.PID)
	l.Check(err)
	l.exhibit("screen "+t.Pane, t.Screen)
	return t
}

// Screen returns the text on the screen.
func (t *Terminal) Screen() string {
	return t.lab.Exec("tmux", "capture-pane", "-p", "-J", "-t", t.Pane).Stdout
}

// Shows reports whether the screen matches a regular expression.
func (t *Terminal) Shows(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(t.Screen())
}

// WaitFor waits until the screen matches a regular expression.
func (t *Terminal) WaitFor(pattern string) {
	t.lab.t.Helper()
	t.lab.Eventually(strconv.Quote(pattern)+" on the screen", func() bool { return t.Shows(pattern) })
}

// Press sends keys by their tmux names, such as "Escape". For a dialog, use Choose or PressUntil.
func (t *Terminal) Press(keys ...string) {
	t.lab.t.Helper()
	t.lab.Must("tmux", append([]string{"send-keys", "-t", t.Pane}, keys...)...)
}

// Submit enters one short line, such as a prompt or a slash command.
func (t *Terminal) Submit(line string) {
	t.lab.t.Helper()
	before := strings.Count(t.Screen(), line)
	// Codex takes fast typing for a paste, and the Enter after it for part of that paste.
	t.lab.Must("tmux", "set-buffer", "--", line, ";", "paste-buffer", "-p", "-t", t.Pane)
	t.lab.Eventually("the echo of "+strconv.Quote(line), func() bool { return strings.Count(t.Screen(), line) > before })
	t.Press("Enter")
}

// Choose waits for a dialog that matches a regular expression, and answers it with a key.
func (t *Terminal) Choose(dialog, key string) {
	t.lab.t.Helper()
	t.WaitFor(dialog)
	t.PressWhile(key, dialog)
}

// PressWhile presses a key for as long as the screen matches a regular expression.
func (t *Terminal) PressWhile(key, pattern string) {
	t.lab.t.Helper()
	t.pressUntil(strconv.Quote(pattern)+" to leave the screen", key, func() bool { return !t.Shows(pattern) })
}

// PressUntil presses a key until the screen matches a regular expression.
func (t *Terminal) PressUntil(key, pattern string) {
	t.lab.t.Helper()
	t.pressUntil(strconv.Quote(pattern)+" on the screen", key, func() bool { return t.Shows(pattern) })
}

// pressUntil repeats a key until it has had its effect, since agents drop the keys that come as a dialog opens.
func (t *Terminal) pressUntil(what, key string, done func() bool) {
	t.lab.t.Helper()
	const repeat = 2 * time.Second
	var pressed time.Time
	t.lab.Eventually(what, func() bool {
		if done() {
			return true
		}
		if time.Since(pressed) > repeat {
			t.Press(key)
			pressed = time.Now()
		}
		return false
	})
}
