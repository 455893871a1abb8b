package settings

import (
	"fmt"
	"strings"

	"telltale/ui/look"
)

// A screen says what a page or a dialog shows.
type screen struct {
	// icon, if set, stands beside the title.
	icon, title, lead string
	sections          []section
	// answers are a dialog's buttons. Return presses the primary one, and Escape calls cancel.
	answers []button
	cancel  func()
}

// A section is a group of rows on one card. Its note goes under the heading.
type section struct {
	heading, note string
	rows          []row
	// columns is how many rows stand side by side, if more than one.
	columns int
}

// A row is a title and its lines, with controls at the right.
type row struct {
	icon, title string
	// large is for the row that introduces the app.
	large bool
	// titleColor is empty for the usual one.
	titleColor look.Color
	lines      []line
	controls   []control
}

// A line is a paragraph of small text. An empty one is left out.
type line struct {
	text  string
	color look.Color
	code  bool
}

func soft(text string) line { return line{text: text, color: look.Soft} }

func amber(text string) line { return line{text: text, color: look.Amber} }

// placeholder is the one row of a list that has nothing to show.
func placeholder(text string) row { return row{title: text, titleColor: look.Soft} }

// outline is the same for two screens that differ only in the values and actions of their controls.
func (s screen) outline() string {
	var text strings.Builder
	fmt.Fprintln(&text, s.icon, s.title, s.lead)
	for _, section := range s.sections {
		fmt.Fprintln(&text, section.heading, section.note)
		for _, row := range section.rows {
			fmt.Fprintln(&text, row.icon, row.title, row.titleColor, row.lines)
			for _, control := range row.controls {
				fmt.Fprintln(&text, control.name())
			}
		}
	}
	for _, answer := range s.answers {
		fmt.Fprintln(&text, answer.name())
	}
	return text.String()
}
