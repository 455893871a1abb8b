package allow

import (
	"errors"
	"slices"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

// The bounds on what is remembered of refusals.
const (
	maxRefusals   = 100
	maxRefusalAge = 7 * 24 * time.Hour
)

// Refusal is what the hook remembers of a call that it stopped, so that the card can offer to allow it.
type Refusal struct {
	Session sessions.ID `json:"session"`
	Rule    string      `json:"rule"`
	// Summary is the reason, as written for a person.
	Summary string `json:"summary"`
	// Detail is what the card shows of the call, and Digest stands for all of it.
	Detail     sessions.Detail `json:"detail"`
	Digest     string          `json:"digest"`
	Repository string          `json:"repository,omitempty"`
	At         time.Time       `json:"at"`
}

func (r Refusal) once() Allowance {
	command := r.Detail.Command
	if command == "" {
		command = r.Detail.FilePath
	}
	return Allowance{Scope: Once, Rule: r.Rule, Session: r.Session, Command: command, Digest: r.Digest}
}

func refusals(dir home.Dir) home.File[[]Refusal] {
	return home.File[[]Refusal]{Path: dir.Path("refusals.json"), Version: 1}
}

// Remember stores a refusal in place of the session's last.
func Remember(dir home.Dir, refusal Refusal) error {
	return refusals(dir).Update(func(all *[]Refusal) error {
		kept := slices.DeleteFunc(*all, func(old Refusal) bool {
			return old.Session == refusal.Session || refusal.At.Sub(old.At) > maxRefusalAge
		})
		kept = append(kept, refusal)
		*all = kept[max(0, len(kept)-maxRefusals):]
		return nil
	})
}

// Choices is what a card shows under a refusal.
type Choices struct {
	// Summary says what the command would have done, if that is still known.
	Summary string
	// Offers are in order from narrowest to widest.
	Offers []Offer
}

// Offer is an allowance that would let a refused command through.
type Offer struct {
	Allowance
	Granted bool
}

// ChoicesFor says how the refusal that a session's card shows could be allowed.
// With an error it still offers to allow the rule everywhere.
func ChoicesFor(
	dir home.Dir, settings home.Settings, session sessions.ID, shown sessions.Refusal, now time.Time,
) (Choices, error) {
	var choices Choices
	if shown.Rule == "" {
		return choices, nil
	}
	granted, listErr := List(dir, settings, now)
	offer := func(a Allowance) {
		choices.Offers = append(choices.Offers, Offer{a, slices.ContainsFunc(granted, a.same)})
	}
	remembered, loadErr := refusals(dir).Load()
	for _, r := range remembered {
		// The user must never allow another command than the one on the card.
		if r.Session != session || r.Rule != shown.Rule || r.Detail != shown.Detail {
			continue
		}
		choices.Summary = r.Summary
		offer(r.once())
		if r.Repository != "" {
			offer(Allowance{Scope: InRepository, Rule: r.Rule, Repository: r.Repository})
		}
	}
	offer(Allowance{Scope: Everywhere, Rule: shown.Rule})
	return choices, errors.Join(listErr, loadErr)
}
