package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"telltale/sessions"
	"telltale/ui"
)

const (
	enterFullScreen = "\x1b[?1049h\x1b[?25l"
	leaveFullScreen = "\x1b[?25h\x1b[?1049l"
	cursorHome      = "\x1b[H"
	clearLine       = "\x1b[K"
	clearBelow      = "\x1b[J"
)

// screen is what an output can show. A pipe has no size and no colour.
type screen struct {
	width, height int
	colour        bool
}

func screenOf(out *os.File) screen {
	width, height, err := term.GetSize(int(out.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return screen{}
	}
	return screen{width, height, os.Getenv("NO_COLOR") == ""}
}

func (s screen) draw(board sessions.Snapshot, now time.Time) []string {
	var lines []string
	for _, spans := range layOut(board, now) {
		var line strings.Builder
		room := s.width
		for _, span := range spans {
			if s.width > 0 {
				if room <= 1 {
					break
				}
				span.text = cut(span.text, room-1)
				room -= uniseg.StringWidth(span.text)
			}
			if s.colour && span.colour != plain {
				span.text = "\x1b[" + span.colour + "m" + span.text + "\x1b[m"
			}
			line.WriteString(span.text)
		}
		lines = append(lines, line.String())
	}
	return lines
}

// fit makes room for the cursor's line, and says how many lines that cost.
func (s screen) fit(lines []string) []string {
	room := max(s.height-1, 1)
	if s.height == 0 || len(lines) <= room {
		return lines
	}
	return append(lines[:room-1], fmt.Sprintf("… and %d more lines", len(lines)-room+1))
}

// Print writes the board once.
func Print(out *os.File, board sessions.Snapshot) error {
	_, err := fmt.Fprintln(out, strings.Join(screenOf(out).draw(board, time.Now()), "\n"))
	return err
}

// Watch shows views until they end: in place on a terminal, and else one after another.
func Watch(out *os.File, views <-chan ui.View) error {
	if screenOf(out).width == 0 {
		return list(out, views)
	}
	fmt.Fprint(out, enterFullScreen)
	defer fmt.Fprint(out, leaveFullScreen)
	ages := time.NewTicker(time.Second)
	defer ages.Stop()
	var shown string
	for view, open := <-views; open; {
		s := screenOf(out)
		frame := strings.Join(s.fit(s.draw(view.Board, time.Now())), clearLine+"\n")
		if frame != shown {
			if _, err := io.WriteString(out, cursorHome+frame+clearLine+"\n"+clearBelow); err != nil {
				return err
			}
			shown = frame
		}
		select {
		case view, open = <-views:
		case <-ages.C:
		}
	}
	return nil
}

func list(out io.Writer, views <-chan ui.View) error {
	var last string
	for view := range views {
		// Drawn at one fixed moment, two boards differ only if more than their ages do.
		if same := strings.Join(screen{}.draw(view.Board, time.Time{}), "\n"); same != last {
			last = same
			if _, err := fmt.Fprint(out, strings.Join(screen{}.draw(view.Board, time.Now()), "\n"), "\n\n"); err != nil {
				return err
			}
		}
	}
	return nil
}
