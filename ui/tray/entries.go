package tray

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"telltale/sessions"
	"telltale/ui/internal/menu"
)

const (
	maxSessions = 25
	// maxName is in letters.
	maxName = 40
)

// An entry is a line of the menu.
type entry struct {
	menu.Item
	key  key
	icon string
}

// key tells an entry from the others, from one view to the next.
type key struct {
	surface sessions.Surface
	session sessions.ID
	rest    bool
}

// entries lists each row with its sessions. Past maxSessions it keeps the most urgent, and counts the rest.
func entries(content Content, focus func(sessions.ID)) []entry {
	board := content.Board
	listed, rest := splitByUrgency(board.Sessions)
	var all []entry
	for _, row := range board.Rows {
		heading := entry{Item: menu.Item{Label: row.Title}, key: key{surface: row.Surface}, icon: noIcon}
		var members []entry
		for _, session := range listed {
			if session.Surface == row.Surface {
				members = append(members, sessionEntry(board, *session, focus))
			}
		}
		if row.Sessions == 0 {
			heading.Label += " — no sessions"
		}
		if len(members) > 0 || row.Sessions == 0 && content.ShowEmptyRows {
			all = append(append(all, heading), members...)
		}
	}
	last := entry{key: key{rest: true}, icon: noIcon}
	switch {
	case rest > 0:
		last.Label = fmt.Sprintf("and %d more", rest)
	case len(all) == 0:
		last.Label = "No sessions"
	default:
		return all
	}
	return append(all, last)
}

func sessionEntry(board sessions.Snapshot, session sessions.Session, focus func(sessions.ID)) entry {
	id := session.ID
	names := []string{shortened(board.Title(session))}
	for _, tag := range session.Tags() {
		names = append(names, shortened(tag))
	}
	words := session.Lamp().Word()
	if session.Lamp() == sessions.WarningLamp {
		words = cmp.Or(session.Line().Text, words)
	}
	return entry{
		Item: menu.Item{Label: strings.Join(names, " · ") + " — " + words, Do: func() { focus(id) }},
		key:  key{surface: session.Surface, session: id},
		icon: string(session.Lamp()),
	}
}

// splitByUrgency returns the most urgent sessions in the board's order, and the number of the others.
func splitByUrgency(all []sessions.Session) (listed []*sessions.Session, rest int) {
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	if len(all) > maxSessions {
		// Sessions with one lamp keep the board's order, so that the menu stays still while they take turns.
		lamps := sessions.Lamps()
		ranks := make([]int, len(all))
		for i := range all {
			ranks[i] = slices.Index(lamps, all[i].Lamp())
		}
		slices.SortStableFunc(order, func(a, b int) int { return ranks[a] - ranks[b] })
		order = order[:maxSessions]
		slices.Sort(order)
	}
	for _, i := range order {
		listed = append(listed, &all[i])
	}
	return listed, len(all) - len(listed)
}

// shortened keeps both ends of a long name, since names often differ only at the last.
func shortened(name string) string {
	if len(name) <= maxName {
		return name
	}
	var letters []string
	for each := uniseg.NewGraphemes(name); each.Next(); {
		letters = append(letters, each.Str())
	}
	if len(letters) <= maxName {
		return name
	}
	return strings.Join(letters[:maxName/2], "") + "…" + strings.Join(letters[len(letters)-maxName/2+1:], "")
}
