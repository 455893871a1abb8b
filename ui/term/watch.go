package term

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"telltale/monitor/api"
)

const (
	enterFullScreen = "\x1b[?1049h\x1b[?25l"
	leaveFullScreen = "\x1b[?25h\x1b[?1049l"
	cursorHome      = "\x1b[H"
	clearLine       = "\x1b[K"
	clearBelow      = "\x1b[J"
)

// quitKeys are q, Ctrl-C and Ctrl-D.
const quitKeys = "q\x03\x04"

// Watch shows views until they end or the user quits: in place on a terminal, and else one after another.
func Watch(in, out *os.File, views <-chan api.View) error {
	if screenOf(out).width == 0 {
		return list(out, views)
	}
	quit := make(chan struct{})
	// Echoed keys would scribble on the board.
	if keyboard := int(in.Fd()); inForeground(keyboard) {
		cooked, err := term.MakeRaw(keyboard)
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(keyboard, cooked) }() // It fails only if the terminal has gone.
		go awaitQuitKey(in, quit)
	}
	fmt.Fprint(out, enterFullScreen)
	defer fmt.Fprint(out, leaveFullScreen)
	ages := time.NewTicker(time.Second)
	defer ages.Stop()
	var shown string
	var shownOn screen
	for view, open := <-views; open; {
		s := screenOf(out)
		frame := strings.Join(s.drawLive(view, time.Now()), clearLine+"\r\n")
		if frame != shown || s != shownOn {
			if _, err := io.WriteString(out, cursorHome+frame+clearBelow); err != nil {
				return err
			}
			shown, shownOn = frame, s
		}
		select {
		case view, open = <-views:
		case <-ages.C:
		case <-quit:
			return nil
		}
	}
	return nil
}

// drawLive keeps "could not look" from passing for "found nothing".
func (s screen) drawLive(view api.View, now time.Time) []string {
	if !view.Troubled || s.height == 1 {
		return s.draw(view.Board, now)
	}
	s.height = max(s.height-1, 0)
	return append(s.draw(view.Board, now), s.paint([]span{{"! Something is not working; run 'telltale doctor'", amber}}))
}

// inForeground reports whether a terminal's keys come to this process. A background job that asks for them is stopped.
func inForeground(terminal int) bool {
	group, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

func awaitQuitKey(in io.Reader, quit chan<- struct{}) {
	defer close(quit)
	for keys := make([]byte, 64); ; {
		if n, err := in.Read(keys); err != nil || bytes.ContainsAny(keys[:n], quitKeys) {
			return
		}
	}
}

func list(out io.Writer, views <-chan api.View) error {
	var last string
	for view := range views {
		// Drawn at one fixed moment, two boards differ only if more than their ages do.
		if same := strings.Join(screen{}.drawLive(view, time.Time{}), "\n"); same != last {
			last = same
			if _, err := fmt.Fprint(out, strings.Join(screen{}.drawLive(view, time.Now()), "\n"), "\n\n"); err != nil {
				return err
			}
		}
	}
	return nil
}
