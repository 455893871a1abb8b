package panel

import (
	"fmt"
	"time"

	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions"
)

// A fact is a line of a card's table. One with no value is left out.
type fact struct{ label, value string }

func (p *Panel) facts(session sessions.Session) []fact {
	if p.view.Board.Private {
		return []fact{{"Where", session.RowTitle}}
	}
	folder := session.Folder
	if session.ID.Machine() == "" {
		folder = home.Abbreviate(folder)
	}
	facts := []fact{
		{"Where", session.Where},
		{"Folder", textutil.OneLine(folder)},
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
	return append(facts, fact{"Known from", session.KnownFrom})
}

// stateAndAge dates an ending, and says how long any other state has lasted.
func stateAndAge(state sessions.State, age string) string {
	switch state {
	case sessions.Done:
		return "finished " + age + " ago"
	case sessions.Failed, sessions.Stopped:
		return string(state) + " " + age + " ago"
	case sessions.Background:
		return "in the background for " + age
	case sessions.Present:
		return "open for " + age
	default:
		return string(state) + " for " + age
	}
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
	label := sessions.Age(time.Duration(limit.WindowMinutes)*time.Minute) + " limit"
	use := fmt.Sprintf("%.0f%% used", limit.UsedPercent)
	switch {
	case limit.ResetsAt.IsZero():
		return fact{label, use}
	case limit.ResetsAt.After(now):
		return fact{label, use + ", resets in " + sessions.Age(limit.ResetsAt.Sub(now))}
	default:
		return fact{label, "reset since the last turn"}
	}
}
