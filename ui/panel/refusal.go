package panel

import (
	"cmp"
	"time"

	"telltale/hooks/guard"
	"telltale/hooks/guard/allow"
	"telltale/sessions"
	"telltale/ui/look"
)

// cardChoices are the ways to allow the refused command that the open card shows.
type cardChoices struct {
	allow.Choices
	session sessions.ID
	refusal sessions.Refusal
	// since is that of the session's state when they were asked for. A later state may have used up "once".
	since time.Time
}

// choicesFor returns what has been loaded, and starts a load if that is out of date.
func (p *Panel) choicesFor(session sessions.Session) allow.Choices {
	choices := p.popup.choices
	if choices == nil || choices.session != session.ID || choices.refusal != session.Refusal {
		// The offers for one command must never show under another.
		choices = &cardChoices{session: session.ID, refusal: session.Refusal}
		p.popup.choices = choices
	} else if choices.since.Equal(session.Since) {
		return choices.Choices
	}
	choices.since = session.Since
	p.loadChoices(session, choices)
	return choices.Choices
}

func (p *Panel) loadChoices(session sessions.Session, into *cardChoices) {
	p.actions.LoadChoices(session, func(loaded allow.Choices) {
		into.Choices = loaded
		p.refresh()
	})
}

// addRefusal shows the command that the guard last stopped, and the offers to allow it.
func (p *Panel) addRefusal(c *card, session sessions.Session) {
	refusal := session.Refusal
	if refusal.Rule == "" {
		return
	}
	choices := p.choicesFor(session)
	if session.Finding != sessions.CommandRefused {
		c.say("The guard stopped a command "+p.age(refusal.At)+" ago", look.Orange)
	}
	call := refusal.Detail
	c.well([]string{call.Command, call.FilePath, call.Path, call.URL}, cmp.Or(choices.Summary, call.Description))

	const buttonWidth, pitch = 54, buttonHeight + 4
	shown := p.popup.choices
	for _, offer := range choices.Offers {
		color, label := look.Soft, "Allow"
		if offer.Granted {
			color, label = look.Good, "Undo"
		}
		c.text(cardX, c.y+buttonHeight/2, offerWords(offer), smallFont, color)
		place := area{cardWidth - cardX - buttonWidth, c.y, buttonWidth, buttonHeight}
		c.buttons = append(c.buttons, wideButton(place, label, plainButton, func() {
			p.actions.ToggleOffer(offer)
			p.loadChoices(session, shown)
		}))
		c.y += pitch
	}
	c.say("With the rule allowed, commands may "+guard.Meaning(refusal.Rule)+".", look.Faint)
	c.box(area{cardX, c.y, cardText, 1}, 0, look.Separator)
	c.y += blockGap
}

func offerWords(offer allow.Offer) string {
	switch {
	case offer.Scope == allow.Once && offer.Granted:
		return "Allowed once. Tell the agent to try again"
	case offer.Scope == allow.Once:
		return "This command, once, within 10 minutes"
	case offer.Scope == allow.InRepository && offer.Granted:
		return "Allowed in this repository"
	case offer.Scope == allow.InRepository:
		return "This rule, in this repository"
	case offer.Granted:
		return "Allowed everywhere"
	default:
		return "This rule, everywhere"
	}
}
