// Package term draws the board in a terminal.
package term

import (
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"telltale/sessions"
)

// maxName keeps one long name from pushing every session's line off the screen.
const maxName = 32

// The colours, as parameters of the terminal's "select graphic rendition".
const (
	plain = ""
	bold  = "1"
	faint = "2"
	red   = "31"
	green = "32"
	amber = "33"
	blue  = "34"
)

// span is text in one colour.
type span struct{ text, colour string }

func lamp(state sessions.State) span {
	switch state {
	case sessions.Asking:
		return span{"?", amber}
	case sessions.Failed:
		return span{"✗", red}
	case sessions.Stopped:
		return span{"!", bold}
	case sessions.Done:
		return span{"✓", green}
	case sessions.Working:
		return span{"●", blue}
	case sessions.Background:
		return span{"◎", blue}
	case sessions.Idle:
		return span{"·", faint}
	case sessions.Present:
		return span{"○", faint}
	default:
		return span{" ", plain}
	}
}

func colourOf(tone sessions.Tone) string {
	switch tone {
	case sessions.Good:
		return green
	case sessions.Warning:
		return amber
	case sessions.Bad:
		return red
	default:
		return faint
	}
}

// layOut gives a heading for each surface and an aligned line for each session.
func layOut(board sessions.Snapshot, now time.Time) [][]span {
	var nameWidth, stateWidth int
	for _, session := range board.Sessions {
		nameWidth = min(max(nameWidth, uniseg.StringWidth(board.Title(session))), maxName)
		stateWidth = max(stateWidth, len(session.State))
	}
	var lines [][]span
	for _, row := range board.Rows {
		on := board.On(row.Surface)
		title := " " + pad(row.Surface.Title(), len(sessions.EditorExtension.Title())+2)
		if len(on) == 0 {
			lines = append(lines, []span{lamp(""), {title + "no sessions", faint}})
			continue
		}
		lines = append(lines, []span{lamp(row.State), {title, bold}, {sessions.Tally(on), faint}})
		for _, session := range on {
			light, age := lamp(session.State), sessions.Age(now.Sub(session.Since))
			line := []span{
				{"  ", plain}, light,
				{" " + pad(cut(board.Title(session), nameWidth), nameWidth+2), plain},
				{pad(string(session.State), stateWidth+1), light.colour},
				{strings.Repeat(" ", max(4-len(age), 0)) + age, faint},
			}
			if said := session.Line(); said.Text != "" {
				line = append(line, span{"  " + said.Text, colourOf(said.Tone)})
			}
			lines = append(lines, line)
		}
	}
	return lines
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
