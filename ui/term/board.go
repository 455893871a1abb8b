// Package term draws the board in a terminal.
package term

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"telltale/monitor/api"
	"telltale/sessions"
)

// maxName keeps one long name from pushing every session's line off the screen.
const maxName = 32

// page is a view to be laid out.
type page struct {
	api.View
	now time.Time
	// selected is the session that the keys act on, if any.
	selected sessions.ID
	// footer is the last line, if any.
	footer span
}

// columns are the widths that align the headings' counts with the sessions' states.
type columns struct{ name, state int }

// sessionIndent is how far a session's name stands to the right of a heading's title.
const sessionIndent = 2

// layOut gives a heading for each row, an aligned line for each session, and the closing lines.
// Where that would pass a height other than 0, it leaves out the least urgent sessions and says how many.
func (p page) layOut(height int) [][]span {
	rows, closing := p.rows(), p.closingLines()
	if height > 0 {
		closing = closing[max(len(closing)-(height-1), 0):]
		height -= len(closing)
	}
	listed := p.Board.Sessions
	if room := height - len(rows); height > 0 && len(listed) > room {
		listed = p.mostUrgent(max(room-1, 0))
	}
	widths := p.measure(rows, listed)
	var lines [][]span
	for _, row := range rows {
		lines = append(lines, p.heading(row, widths))
		for _, session := range listed {
			if session.Surface == row.Surface {
				lines = append(lines, p.sessionLine(session, widths))
			}
		}
	}
	if more := len(p.Board.Sessions) - len(listed); more > 0 {
		lines = append(lines, []span{{fmt.Sprintf("  … and %d more", more), faint}})
	}
	if len(lines) == 0 {
		lines = append(lines, []span{{"No sessions", faint}})
	}
	if height > 0 {
		lines = lines[:min(len(lines), height)]
	}
	return append(lines, closing...)
}

func (p page) rows() []sessions.Row {
	return slices.DeleteFunc(slices.Clone(p.Board.Rows), func(row sessions.Row) bool {
		return row.Sessions == 0 && !p.Settings.ShowEmptyRows
	})
}

func (p page) closingLines() [][]span {
	var lines [][]span
	for _, limit := range p.Board.Limits {
		text := fmt.Sprintf("%s: %.0f%% used", limit.Title, limit.UsedPercent)
		if !limit.ResetsAt.IsZero() {
			text += ", resets " + sessions.Clock(limit.ResetsAt, p.now)
		}
		lines = append(lines, []span{{text, amber}})
	}
	if hidden := len(p.Board.Hidden); hidden > 0 {
		lines = append(lines, []span{{fmt.Sprintf("%d hidden; 'telltale session unhide --all' brings them back", hidden), faint}})
	}
	if p.footer.text != "" {
		lines = append(lines, []span{p.footer})
	}
	// This keeps "could not look" from passing for "found nothing".
	if p.Troubled {
		lines = append(lines, []span{{"! Something is not working; run 'telltale doctor'", amber}})
	}
	return lines
}

// mostUrgent keeps a number of sessions, in their order. The selected one is always among them.
func (p page) mostUrgent(count int) []sessions.Session {
	ranked := slices.SortedStableFunc(slices.Values(p.Board.Sessions), sessions.CompareUrgency)
	kept := map[sessions.ID]bool{}
	if p.selected != "" && count > 0 {
		kept[p.selected] = true
	}
	for _, session := range ranked {
		if len(kept) < count {
			kept[session.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Board.Sessions), func(s sessions.Session) bool { return !kept[s.ID] })
}

func (p page) measure(rows []sessions.Row, listed []sessions.Session) columns {
	var widths columns
	for _, row := range rows {
		widths.name = max(widths.name, uniseg.StringWidth(row.Title)-sessionIndent)
	}
	for _, session := range listed {
		widths.name = max(widths.name, min(uniseg.StringWidth(p.label(session)), maxName))
		widths.state = max(widths.state, len(session.Lamp().Word()))
	}
	return widths
}

func (p page) heading(row sessions.Row, widths columns) []span {
	title := " " + pad(row.Title, widths.name+sessionIndent) + "  "
	if row.Sessions == 0 {
		return []span{lamp(""), {title + "no sessions", faint}}
	}
	return []span{lamp(row.Lamp), {title, bold}, {sessions.Tally(p.Board.On(row.Surface)), faint}}
}

func (p page) label(session sessions.Session) string {
	words := []string{p.Board.Title(session)}
	for _, tag := range session.Tags() {
		words = append(words, "["+tag+"]")
	}
	return strings.Join(words, " ")
}

func (p page) sessionLine(session sessions.Session, widths columns) []span {
	light, word := lamp(session.Lamp()), session.Lamp().Word()
	cursor, name := span{"  ", plain}, span{" " + pad(cut(p.label(session), widths.name), widths.name) + "  ", plain}
	if p.selected != "" && session.ID == p.selected {
		cursor, name.colour = span{"> ", bold}, bold
	}
	line := []span{
		cursor, light, name,
		{pad(word, widths.state), light.colour},
		{fmt.Sprintf(" %4s", sessions.Age(p.now.Sub(session.Since))), faint},
	}
	if session.Muted {
		line = append(line, span{"  muted", faint})
	}
	if said := session.Line(); said.Text != "" && !strings.EqualFold(said.Text, word) {
		line = append(line, span{"  " + said.Text, colourOf(said.Tone)})
	}
	return line
}
