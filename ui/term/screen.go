package term

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"telltale/sessions"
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
	for _, spans := range layOut(board, now, s.height) {
		lines = append(lines, s.paint(spans))
	}
	return lines
}

// paint writes one line, short of the last column.
func (s screen) paint(spans []span) string {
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
	return line.String()
}

// Print writes the board once.
func Print(out *os.File, board sessions.Snapshot) error {
	s := screenOf(out)
	s.height = 0 // It may scroll.
	_, err := fmt.Fprintln(out, strings.Join(s.draw(board, time.Now()), "\n"))
	return err
}
