package term

import (
	"fmt"
	"strings"

	"telltale/sessions"
)

// The colours, as parameters of the terminal's "select graphic rendition".
const (
	plain  = ""
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	amber  = "33"
	blue   = "34"
	orange = "38;5;208"
)

// span is text in one colour.
type span struct{ text, colour string }

func lamp(which sessions.Lamp) span {
	switch which {
	case sessions.Lamp(sessions.Asking):
		return span{"?", amber}
	case sessions.Lamp(sessions.Failed):
		return span{"✗", red}
	case sessions.Lamp(sessions.Stopped):
		return span{"!", bold}
	case sessions.WarningLamp:
		return span{"▲", orange}
	case sessions.Lamp(sessions.Done):
		return span{"✓", green}
	case sessions.Lamp(sessions.Working):
		return span{"●", blue}
	case sessions.Lamp(sessions.Background):
		return span{"◎", blue}
	case sessions.OutOfReachLamp:
		return span{"◌", faint}
	case sessions.Lamp(sessions.Idle):
		return span{"·", faint}
	case sessions.Lamp(sessions.Present):
		return span{"○", faint}
	default:
		return span{" ", plain}
	}
}

func colourOf(tone sessions.Tone) string {
	switch tone {
	case sessions.Good:
		return green
	case sessions.Waiting:
		return amber
	case sessions.Doubtful:
		return orange
	case sessions.Bad:
		return red
	default:
		return faint
	}
}

// Short counts the sessions on one line with no colour, as "?1 !1 ✓2 ●3".
// Those that are stopped and those with a warning share "!".
func Short(board sessions.Snapshot) string {
	var signs []string
	totals := map[string]int{}
	for _, count := range sessions.Counts(board.Sessions) {
		sign := lamp(count.Lamp).text
		if count.Lamp == sessions.WarningLamp {
			sign = "!"
		}
		if totals[sign] == 0 {
			signs = append(signs, sign)
		}
		totals[sign] += count.Sessions
	}
	for i, sign := range signs {
		signs[i] = fmt.Sprint(sign, totals[sign])
	}
	return strings.Join(signs, " ")
}
