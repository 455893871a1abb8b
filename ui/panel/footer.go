package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"telltale/sessions"
	"telltale/ui/look"
)

const (
	// footerX is where the footer's text starts.
	footerX     = 14
	footerWidth = panelWidth - 2*footerX
	// footerPadding is the space above and below a paragraph in the footer.
	footerPadding = 8
	stripHeight   = 30
)

// A stack is elements one under another, before they are given their place in a window.
type stack struct {
	elements []element
	height   float32
	// separated is false while nothing is above the next section.
	separated bool
}

// section adds a part of the panel's width, with the controls that lie on it.
func (s *stack) section(e element, height float32, controls ...element) {
	e.area = area{0, 0, panelWidth, height}
	if s.separated {
		e.separator()
	}
	for _, each := range append([]element{e}, controls...) {
		each.y += s.height
		s.elements = append(s.elements, each)
	}
	s.height += height
	s.separated = true
}

func (s *stack) at(y float32) []element {
	placed := slices.Clone(s.elements)
	for i := range placed {
		placed[i].y += y
	}
	return placed
}

// footer is all that lies under the list.
func (p *Panel) footer(underRows bool) *stack {
	s := &stack{separated: underRows}
	board := p.view.Board
	if len(board.Sessions) == 0 && len(board.Hidden) == 0 {
		p.addHint(s)
	}
	for _, limit := range board.Limits {
		p.addLimit(s, limit)
	}
	if p.view.Troubled {
		p.addTrouble(s)
	}
	if p.notice != nil {
		p.addNotice(s, *p.notice)
	}
	p.addControls(s)
	return s
}

// addHint tells a user with no sessions what to do.
func (p *Panel) addHint(s *stack) {
	var programs []string
	for _, profile := range p.profiles {
		hasRow := slices.ContainsFunc(p.view.Board.Rows, func(row sessions.Row) bool {
			return len(profile.Surfaces) > 0 && row.Surface == profile.Surfaces[0].ID
		})
		if hasRow && profile.Program != "" {
			programs = append(programs, "`"+profile.Program+"`")
		}
	}
	hint := "Start " + cmp.Or(strings.Join(programs, " or "), "an agent") + " and send a prompt. Its row lights up here."
	e := element{key: "hint", onMenu: p.openPanelMenu}
	bottom := e.paragraphWithCode(footerX, footerPadding, footerWidth, hint)
	s.section(e, bottom+footerPadding)
}

func (p *Panel) addLimit(s *stack, limit sessions.AgentLimit) {
	const middle, barX, barEnd, gap, thickness = stripHeight / 2, 134, 200, 8, 4
	use := fmt.Sprintf("%.0f%%", limit.UsedPercent)
	if !limit.ResetsAt.IsZero() {
		left := limit.ResetsAt.Sub(p.now())
		if left <= 0 {
			return
		}
		p.refreshWithin(left)
		use += " · resets " + sessions.Clock(limit.ResetsAt, p.now())
	}
	e := element{onMenu: p.openPanelMenu}
	useStart := e.textBefore(panelWidth-footerX, middle, use, smallFont, look.Soft)
	// The bars of several limits line up, unless long words need the room.
	end := min(barEnd, useStart-gap)
	title := smallFont.cutMiddle(limit.Title, end-footerX-4*gap)
	titleEnd := e.text(footerX, middle, title, smallFont, look.Soft)
	start := max(min(barX, end-3*gap), titleEnd+gap)
	bar := area{float32(int(start)), middle - thickness/2, float32(int(end - start)), thickness}
	e.pill(bar, look.Button)
	bar.width = float32(int(float64(bar.width) * min(limit.UsedPercent, 100) / 100))
	e.pill(bar, look.Gauge)
	s.section(e, stripHeight)
}

func (p *Panel) addTrouble(s *stack) {
	e := element{key: "trouble", onTap: p.actions.OpenSettings, onMenu: p.openPanelMenu}
	e.hoverRect = area{inset, 3, panelWidth - 2*inset, stripHeight - 5}
	e.text(footerX, stripHeight/2, "Something is not working…", smallFont, look.Amber)
	s.section(e, stripHeight)
}

func (p *Panel) addControls(s *stack) {
	const height, padding, controlHeight = 34, footerX - inset, 24
	link := func(key, label string, extra float32, onTap func()) element {
		e := element{key: key, onTap: onTap, onMenu: p.openPanelMenu}
		width := e.text(padding, controlHeight/2, label, smallFont, look.Soft) + extra + padding
		e.area = area{inset, inset, float32(int(width)), controlHeight}
		e.hoverRect = area{0, 0, e.width, e.height}
		return e
	}
	private := link("private", "Private", 8+toggleWidth, p.actions.TogglePrivate)
	private.toggle(private.width-padding-toggleWidth, controlHeight/2, p.view.Board.Private)
	settings := link("settings", "Settings", 0, p.actions.OpenSettings)
	settings.x = panelWidth - inset - settings.width

	controls := []element{private, settings}
	if count := len(p.view.Board.Hidden); count > 0 {
		hidden := link("hidden", fmt.Sprint(count, " hidden"), 0, p.actions.ShowHidden)
		hidden.x = float32(int(private.x+private.width+settings.x-hidden.width) / 2)
		controls = append(controls, hidden)
	}
	s.section(element{key: "controls", onMenu: p.openPanelMenu}, height, controls...)
}
