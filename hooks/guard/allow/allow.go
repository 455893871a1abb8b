// Package allow stores what the user has allowed in spite of the guard.
//
// Only a click in the panel calls Grant. No command or route does, so an agent could reach
// the store only by writing in Telltale's home, and the guard stops that.
package allow

import (
	"slices"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

// OnceTimeout is how long a command that was allowed once may wait to be run.
const OnceTimeout = 10 * time.Minute

// Scope is how far an allowance reaches.
type Scope string

// The scopes, from narrowest to widest.
const (
	// Once is one run of one command, in one session and folder.
	Once Scope = "once"
	// InRepository is a rule, in all the work trees of one repository.
	InRepository Scope = "repository"
	// Everywhere is a rule in every session. It is stored as the setting guard_allow.
	Everywhere Scope = "everywhere"
)

// Allowance is one exception to a rule.
type Allowance struct {
	Scope Scope  `json:"scope"`
	Rule  string `json:"rule"`

	// Repository is the top of the main work tree. It is set for InRepository.
	Repository string `json:"repository,omitempty"`

	// The rest is set for Once. Command is masked, and only for display: Digest identifies what may run.
	Session sessions.ID `json:"session,omitempty"`
	Command string      `json:"command,omitempty"`
	Digest  string      `json:"digest,omitempty"`
	Expires time.Time   `json:"expires,omitzero"`
}

func (a Allowance) same(b Allowance) bool {
	return a.Scope == b.Scope && a.Rule == b.Rule && a.Repository == b.Repository &&
		a.Session == b.Session && a.Digest == b.Digest
}

func (a Allowance) expired(now time.Time) bool {
	// An end that is further off than any grant's means that the clock was set back.
	return a.Scope == Once && (!now.Before(a.Expires) || a.Expires.Sub(now) > OnceTimeout)
}

// FileName is the store's name in Telltale's home.
const FileName = "allowed.json"

func store(dir home.Dir) home.File[[]Allowance] {
	return home.File[[]Allowance]{Path: dir.Path(FileName), Version: 1}
}

// List returns the allowances in force. With an error it still returns those in the settings.
func List(dir home.Dir, settings home.Settings, now time.Time) ([]Allowance, error) {
	all, err := store(dir).Load()
	all = withoutExpired(all, now)
	for _, rule := range settings.GuardAllow {
		all = append(all, Allowance{Scope: Everywhere, Rule: rule})
	}
	return all, err
}

func withoutExpired(all []Allowance, now time.Time) []Allowance {
	return slices.DeleteFunc(all, func(a Allowance) bool { return a.expired(now) })
}

// Grant puts an allowance in force.
func Grant(dir home.Dir, a Allowance, now time.Time) error {
	if a.Scope == Everywhere {
		return dir.UpdateSettings(func(settings *home.Settings) error {
			if !slices.Contains(settings.GuardAllow, a.Rule) {
				settings.GuardAllow = append(settings.GuardAllow, a.Rule)
			}
			return nil
		})
	}
	if a.Scope == Once {
		a.Expires = now.Add(OnceTimeout)
	}
	return store(dir).Update(func(all *[]Allowance) error {
		*all = slices.DeleteFunc(withoutExpired(*all, now), a.same)
		*all = append(*all, a)
		return nil
	})
}

// Revoke takes an allowance back.
func Revoke(dir home.Dir, a Allowance) error {
	if a.Scope == Everywhere {
		return dir.UpdateSettings(func(settings *home.Settings) error {
			settings.GuardAllow = slices.DeleteFunc(settings.GuardAllow, func(rule string) bool { return rule == a.Rule })
			return nil
		})
	}
	return store(dir).Update(func(all *[]Allowance) error {
		*all = slices.DeleteFunc(*all, a.same)
		return nil
	})
}

// RulesIn lists the rules that are allowed in one repository.
func RulesIn(dir home.Dir, repository string) ([]string, error) {
	all, err := store(dir).Load()
	var rules []string
	for _, a := range all {
		if a.Scope == InRepository && a.Repository == repository {
			rules = append(rules, a.Rule)
		}
	}
	return rules, err
}

// UseOnce reports whether the user has allowed the refused command once, and uses that allowance up.
func UseOnce(dir home.Dir, refusal Refusal, now time.Time) (bool, error) {
	wanted := refusal.once()
	// Looking first spares nearly every call the lock and the write.
	all, err := store(dir).Load()
	if !slices.ContainsFunc(all, wanted.same) {
		return false, err
	}
	found := false
	err = store(dir).Update(func(all *[]Allowance) error {
		live := withoutExpired(*all, now)
		found = slices.ContainsFunc(live, wanted.same)
		*all = slices.DeleteFunc(live, wanted.same)
		return nil
	})
	return found && err == nil, err
}
