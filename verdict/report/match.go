package report

import (
	"slices"

	"telltale/sessions"
)

// Matches lists the verdicts and finding codes in the report that are among those wanted.
func (r *Report) Matches(wanted []string) []string {
	var matched []string
	for _, name := range wanted {
		_, judged := firstWith(r.judged(), sessions.Verdict(name))
		if judged || r.found[Code(name)] {
			matched = append(matched, name)
		}
	}
	return matched
}

// Undecided lists those of the wanted verdicts and finding codes that may lie in what could not be read.
func (r *Report) Undecided(wanted []string) []string {
	// What is missing from a log turns any verdict that it could change into cant_tell.
	_, cantTell := firstWith(r.judged(), sessions.CantTell)
	logMatters := r.logIncomplete && (cantTell || len(r.judged()) == 0)

	var undecided []string
	for _, name := range wanted {
		isCode := slices.Contains(Codes(), Code(name))
		if isCode && !r.searched[Code(name)] || !isCode && logMatters {
			undecided = append(undecided, name)
		}
	}
	return undecided
}

// judged is the claims. Until something is claimed, the checks that ran stand in for them.
func (r *Report) judged() []Claim {
	if len(r.Claims) == 0 {
		return r.Unclaimed
	}
	return r.Claims
}
