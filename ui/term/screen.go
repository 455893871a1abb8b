package term

import (
	"fmt"
	"os"
	"strings"
	"time"

	"telltale/internal/textutil"
	"telltale/monitor/api"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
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

func (s screen) draw(p page) []string {
	var lines []string
	for _, spans := range p.layOut(s.height) {
		lines = append(lines, s.paint(spans))
	}
	return lines
}

// paint writes one line, short of the last column.
func (s screen) paint(spans []span) string {
	var line strings.Builder
	room := s.width
	for _, span := range spans {
		span.text = textutil.Printable(span.text)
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
func Print(out *os.File, view api.View) error {
	s := screenOf(out)
	s.height = 0 // It may scroll.
	// The caller can say what the troubles are.
	view.Troubled = false
	_, err := fmt.Fprintln(out, strings.Join(s.draw(page{View: view, now: time.Now()}), "\n"))
	return err
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-uniseg.StringWidth(text), 0))
}

// cut shortens text to a number of columns, without splitting a character.
func cut(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	var kept strings.Builder
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() < width; {
		kept.WriteString(characters.Str())
		width -= characters.Width()
	}
	return kept.String() + "…"
}
