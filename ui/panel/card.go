package panel

import (
	"fmt"
	"slices"
	"time"

	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

const (
	cardWidth = 300
	cardX     = 15
	cardText  = cardWidth - 2*cardX
	valueX    = 90
	// blockGap is the space between the parts of a card.
	blockGap = 9
)

// card is a session's card while it is being laid out, from the top down.
type card struct {
	drawing
	y       float32
	buttons []piece
}

func (p *Panel) cardPieces(session sessions.Session) []piece {
	c := card{y: 42}
	c.lamp(cardX+7, 23, 14, session.State, false)
	stateStart := c.textBefore(cardWidth-cardX, 23, fmt.Sprintf("%s for %s", session.State, p.age(session.Since)), smallFont, look.Soft)
	c.text(headingX, 23, headingFont.cutMiddle(p.view.Board.Title(session), stateStart-headingX-margin), headingFont, look.Text)

	c.quote(session.Detail)
	line := session.Line()
	if repeats := line.Code || line.Text == session.Detail.Description || line.Text == textutil.Capitalised(string(session.State)); !repeats {
		c.say(line.Text, look.OfTone(line.Tone))
	}
	if p.view.Board.Private {
		c.table([]fact{{"Where", session.RowTitle}})
	} else {
		c.table(p.facts(session))
		p.offerReport(&c, session)
		p.offerRule(&c, session.Refusal)
	}
	for _, caveat := range session.Caveats {
		c.say(caveat, look.Faint)
	}

	paper := backdrop(cardWidth, c.y+4)
	paper.drawing = append(paper.drawing, c.drawing...)
	return append([]piece{paper}, c.buttons...)
}

func (p *Panel) offerReport(c *card, session sessions.Session) {
	if session.Verdict != "" || session.State == sessions.Done {
		c.button("Open report", func() { p.openReport(session.ID) })
	}
}

func (p *Panel) offerRule(c *card, refusal sessions.Refusal) {
	if refusal.Rule == "" {
		return
	}
	c.say(fmt.Sprintf("Guarded %s ago, by the rule %s", p.age(refusal.At), refusal.Rule), look.Amber)
	c.y -= 4
	c.quote(refusal.Detail)
	if slices.Contains(p.view.Settings.GuardAllow, refusal.Rule) {
		c.button("Allowed. Guard it again", func() { p.allowRule(refusal.Rule, false) })
	} else {
		c.button("Allow this rule in all sessions", func() { p.allowRule(refusal.Rule, true) })
	}
}

type fact struct{ label, value string }

func (p *Panel) facts(session sessions.Session) []fact {
	facts := []fact{
		{"Where", session.Where},
		{"Folder", textutil.OneLine(home.Abbreviate(session.Folder))},
		{"Branch", session.Branch},
		{"Model", session.Model},
		{"Context", contextUse(session.Context)},
	}
	for _, limit := range session.Limits {
		facts = append(facts, limitUse(limit, p.now()))
	}
	if session.Muted {
		facts = append(facts, fact{"Alerts", "muted"})
	}
	return append(facts, fact{"Known from", session.Proof})
}

func contextUse(context sessions.Context) string {
	switch {
	case context.Window > 0:
		return fmt.Sprintf("%d%% of %s tokens", percentUsed(context), roughly(context.Window))
	case context.Tokens > 0:
		return roughly(context.Tokens) + " tokens"
	default:
		return ""
	}
}

func roughly(count int) string {
	switch {
	case count < 1000:
		return fmt.Sprint(count)
	case count < 999_500:
		return fmt.Sprintf("%dk", (count+500)/1000)
	default:
		return fmt.Sprintf("%.2gM", float64(count)/1e6)
	}
}

func limitUse(limit sessions.Limit, now time.Time) fact {
	label, use := sessions.Age(time.Duration(limit.WindowMinutes)*time.Minute)+" limit", fmt.Sprintf("%.0f%% used", limit.UsedPercent)
	switch {
	case limit.ResetsAt.IsZero():
		return fact{label, use}
	case limit.ResetsAt.After(now):
		return fact{label, use + ", resets in " + sessions.Age(limit.ResetsAt.Sub(now))}
	default:
		return fact{label, "reset since the last turn"}
	}
}

// quote shows a tool call's five fields in a well.
func (c *card) quote(detail sessions.Detail) {
	if detail == (sessions.Detail{}) {
		return
	}
	const padding = 7
	var words drawing
	bottom := c.y + padding
	for _, code := range []string{detail.Command, detail.FilePath, detail.Path, detail.URL} {
		bottom = words.paragraph(cardX+padding, bottom, cardText-2*padding, code, codeFont, look.Text)
	}
	bottom = words.paragraph(cardX+padding, bottom, cardText-2*padding, detail.Description, smallFont, look.Soft) + padding
	c.box(area{cardX - 2, c.y, cardText + 4, bottom - c.y}, 6, look.Well)
	c.drawing = append(c.drawing, words...)
	c.y = bottom + blockGap
}

func (c *card) say(text string, in look.Color) {
	if text != "" {
		c.y = c.paragraph(cardX, c.y, cardText, text, smallFont, in) + blockGap
	}
}

func (c *card) table(facts []fact) {
	for _, f := range facts {
		if f.value != "" {
			c.text(cardX, c.y+lineHeight/2, f.label, smallFont, look.Faint)
			c.y = c.paragraph(valueX, c.y, cardWidth-cardX-valueX, f.value, smallFont, look.Soft) + 1
		}
	}
	c.y += blockGap
}

func (c *card) button(label string, onTap func()) {
	c.buttons = append(c.buttons, button(cardX-2, c.y, entry{label: label, do: onTap}))
	c.y += buttonHeight + blockGap
}
