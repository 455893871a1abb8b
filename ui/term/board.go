// Package term draws the board in a terminal.
package term

import (
	"fmt"
	"slices"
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
	case sessions.Waiting, sessions.Doubtful:
		return amber
	case sessions.Bad:
		return red
	default:
		return faint
	}
}

// layOut gives a heading for each surface and an aligned line for each session. Where that would
// pass a height other than 0, it leaves out the least urgent sessions and says how many.
func layOut(board sessions.Snapshot, now time.Time, height int) [][]span {
	listed := board.Sessions
	if room := height - len(board.Rows); height > 0 && len(listed) > room {
		listed = mostUrgent(listed, max(room-1, 0))
	}
	var nameWidth, stateWidth int
	for _, session := range listed {
		nameWidth = min(max(nameWidth, uniseg.StringWidth(board.Title(session))), maxName)
		stateWidth = max(stateWidth, len(session.State))
	}
	titleWidth := 0
	for _, row := range board.Rows {
		titleWidth = max(titleWidth, uniseg.StringWidth(row.Title))
	}
	var lines [][]span
	for _, row := range board.Rows {
		on := board.On(row.Surface)
		title := " " + pad(row.Title, titleWidth+2)
		if len(on) == 0 {
			lines = append(lines, []span{lamp(""), {title + "no sessions", faint}})
			continue
		}
		lines = append(lines, []span{lamp(row.State), {title, bold}, {sessions.Tally(on), faint}})
		for _, session := range listed {
			if session.Surface == row.Surface {
				name := pad(cut(board.Title(session), nameWidth), nameWidth)
				lines = append(lines, sessionLine(session, name, stateWidth, now))
			}
		}
	}
	if more := len(board.Sessions) - len(listed); more > 0 {
		lines = append(lines, []span{{fmt.Sprintf("  … and %d more", more), faint}})
	}
	if height > 0 {
		return lines[:min(len(lines), height)]
	}
	return lines
}

// mostUrgent keeps a number of sessions, in their order.
func mostUrgent(all []sessions.Session, count int) []sessions.Session {
	kept := slices.Clone(all)
	for _, state := range slices.Backward(sessions.States()) {
		for i := len(kept) - 1; i >= 0 && len(kept) > count; i-- {
			if kept[i].State == state {
				kept = slices.Delete(kept, i, i+1)
			}
		}
	}
	return kept
}

func sessionLine(session sessions.Session, name string, stateWidth int, now time.Time) []span {
	light := lamp(session.State)
	line := []span{
		{"  ", plain}, light,
		{" " + name + "  ", plain},
		{pad(string(session.State), stateWidth), light.colour},
		{fmt.Sprintf(" %4s", sessions.Age(now.Sub(session.Since))), faint},
	}
	if said := session.Line(); said.Text != "" && !strings.EqualFold(said.Text, string(session.State)) {
		line = append(line, span{"  " + said.Text, colourOf(said.Tone)})
	}
	return line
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
