package term

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"telltale/agents"
	"telltale/monitor/api"
)

const (
	enterFullScreen = "\x1b[?1049h\x1b[?25l"
	leaveFullScreen = "\x1b[?25h\x1b[?1049l"
	cursorHome      = "\x1b[H"
	clearLine       = "\x1b[K"
	clearBelow      = "\x1b[J"
)

// Watch shows the monitor's views until ctx ends or the user quits: in place on a terminal, and else one after another.
func Watch(ctx context.Context, in, out *os.File, all agents.List, monitor api.Monitor) error {
	views := monitor.Watch(ctx)
	if screenOf(out).width == 0 {
		return list(out, views)
	}
	w := watcher{out: out, controls: controls{agents: all, monitor: monitor}, results: make(chan string, 1)}
	if keyboard := int(in.Fd()); inForeground(keyboard) {
		cooked, err := term.MakeRaw(keyboard)
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(keyboard, cooked) }() // It fails only if the terminal has gone.
		w.keys = make(chan key)
		go readKeys(ctx, in, w.keys)
	}
	fmt.Fprint(out, enterFullScreen)
	defer fmt.Fprint(out, leaveFullScreen)
	return w.run(ctx, views)
}

// watcher is the live board on a terminal.
type watcher struct {
	out      *os.File
	controls controls
	// keys is nil when the keyboard is another program's.
	keys chan key
	// results brings what came of a key's work, and notice shows it until the next key.
	results chan string
	notice  string

	shown   string
	shownOn screen
}

func (w *watcher) run(ctx context.Context, views <-chan api.View) error {
	ages := time.NewTicker(time.Second)
	defer ages.Stop()
	view, open := <-views
	for open {
		if err := w.draw(view); err != nil {
			return err
		}
		select {
		case view, open = <-views:
		case <-ages.C:
		case w.notice = <-w.results:
		case k := <-w.keys:
			if k == keyQuit {
				return nil
			}
			w.notice = ""
			if work := w.controls.press(ctx, k, view.Board); work != nil {
				go w.report(ctx, work)
			}
		}
	}
	return nil
}

func (w *watcher) report(ctx context.Context, work func() string) {
	select {
	case w.results <- work():
	case <-ctx.Done():
	}
}

func (w *watcher) draw(view api.View) error {
	p := page{View: view, now: time.Now()}
	if w.keys != nil {
		selected, _ := w.controls.selection(view.Board)
		p.selected, p.footer = selected.ID, span{keyHelp, faint}
	}
	if w.notice != "" {
		p.footer = span{w.notice, amber}
	}
	s := screenOf(w.out)
	frame := strings.Join(s.draw(p), clearLine+"\r\n")
	if frame == w.shown && s == w.shownOn {
		return nil
	}
	w.shown, w.shownOn = frame, s
	_, err := io.WriteString(w.out, cursorHome+frame+clearBelow)
	return err
}

// inForeground reports whether a terminal's keys come to this process. A background job that asks for them is stopped.
func inForeground(terminal int) bool {
	group, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

func list(out io.Writer, views <-chan api.View) error {
	var last string
	for view := range views {
		// Drawn at one fixed moment, two boards differ only if more than their ages do.
		if same := strings.Join(screen{}.draw(page{View: view}), "\n"); same != last {
			last = same
			if _, err := fmt.Fprint(out, strings.Join(screen{}.draw(page{View: view, now: time.Now()}), "\n"), "\n\n"); err != nil {
				return err
			}
		}
	}
	return nil
}
