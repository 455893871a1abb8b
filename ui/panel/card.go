package panel

import (
	"strings"
	"time"

	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

const (
	cardWidth = 320
	cardX     = 14
	cardText  = cardWidth - 2*cardX
	valueX    = 92
	// blockGap is the space between the parts of a card.
	blockGap = 9
)

// card is a session's card while it is being laid out, from the top down.
type card struct {
	drawing
	y       float32
	buttons []element
}

func (p *Panel) cardElements(session sessions.Session) []element {
	const titleLine = 20
	c := card{y: 36}
	c.lamp(headingLampX, titleLine, session.Lamp(), false)
	when := ""
	if !session.OutOfReach { // Its state may have ended long ago.
		when = stateAndAge(session.State, p.age(session.Since))
	}
	whenStart := c.textBefore(cardWidth-cardX, titleLine, when, smallFont, look.Soft)
	c.name(headingX, whenStart-margin, titleLine, p.view.Board.Title(session), session.Tags(), headingFont)

	// A line that quotes the call is left to the well, which holds all of it.
	if line := session.Line(); !line.Code && line.Text != session.Detail.Description {
		c.say(line.Text, look.OfTone(line.Tone))
	}
	c.call(session.Detail)
	if session.Finding != sessions.CommandRefused {
		c.basis(session.Basis, p.now())
	}
	p.addRefusal(&c, session)
	c.table(p.facts(session))
	p.addButtons(&c, session)
	for _, caveat := range session.Caveats {
		c.say(caveat, look.Faint)
	}

	background := border(cardWidth, c.y+3)
	background.add(c.drawing...)
	return append([]element{background}, c.buttons...)
}

func (p *Panel) addButtons(c *card, session sessions.Session) {
	c.y += 2
	goTo := button(cardX, c.y, "Go to session", primaryButton, func() { p.focus(session.ID) })
	c.buttons = append(c.buttons, goTo)
	hasReport := session.Verdict != "" || session.Tests != "" || session.State == sessions.Done
	if hasReport && !p.view.Board.Private {
		c.buttons = append(c.buttons, button(goTo.x+goTo.width+7, c.y, "Open report", plainButton, func() {
			p.closePopup()
			p.actions.OpenReport(session.ID)
		}))
	}
	c.y += buttonHeight + blockGap
}

// call shows a tool call's five fields.
func (c *card) call(detail sessions.Detail) {
	c.well([]string{detail.Command, detail.FilePath, detail.Path, detail.URL}, detail.Description)
}

// basis shows the run behind a verdict or a warning.
func (c *card) basis(basis sessions.Basis, now time.Time) {
	var result []string
	if basis.Counts != "" {
		result = append(result, basis.Counts)
	}
	if !basis.At.IsZero() {
		result = append(result, sessions.Clock(basis.At, now))
	}
	c.well([]string{basis.Command}, strings.Join(result, " · "), textutil.Capitalised(basis.Reason))
}

// well sets code and then remarks in a sunken box, unless all are empty.
func (c *card) well(code []string, remarks ...string) {
	const padding = 7
	const x, width = cardX + padding, cardText - 2*padding
	var words drawing
	bottom := c.y + padding
	for _, text := range code {
		bottom = words.paragraph(x, bottom, width, text, codeFont, look.Text)
	}
	for _, text := range remarks {
		bottom = words.paragraph(x, bottom, width, text, smallFont, look.Soft)
	}
	if len(words) == 0 {
		return
	}
	bottom += padding
	c.box(area{cardX - 2, c.y, cardText + 4, bottom - c.y}, 6, look.Well)
	c.add(words...)
	c.y = bottom + blockGap
}

func (c *card) say(text string, color look.Color) {
	if text != "" {
		c.y = c.paragraph(cardX, c.y, cardText, text, smallFont, color) + blockGap - 2
	}
}

func (c *card) table(facts []fact) {
	for _, f := range facts {
		if f.value != "" {
			c.text(cardX, c.y+lineHeight/2, f.label, smallFont, look.Faint)
			c.y = c.paragraph(valueX, c.y, cardWidth-cardX-valueX, f.value, smallFont, look.Soft) + 2
		}
	}
	c.y += blockGap - 2
}
