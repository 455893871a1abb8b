package claim

import "slices"

// There is no end to the ways of speaking of a pass without reporting one, and hedges.go lists only the common ones.
// So a claim also says whether it stands on its own, as a report does.

// isIndirect reports whether a match depends on other words: a clause around it, or a phrase that sets its scene.
func (s sentence) isIndirect(match span) bool {
	lead := s.words[:match.from]
	// Unless the match has its own start, the nouns before it are part of its subject.
	if !s.words[match.from].is(article | all | number | zero | pronoun) {
		lead = lead.without(noun | number).without(article | all | number)
	}
	return isInsideClause(lead) || setsScene(lead)
}

// isInsideClause finds "the reviewer noted that" and "a badge that shows", but not "I confirmed that".
func isInsideClause(lead words) bool {
	clause := lead.since(comma | conjunction | contrast | opening | closing)
	for i, w := range slices.Backward(clause) {
		if w.isOneOf(":", "-", "–", "—", "→", "|") {
			clause = clause[i+1:]
			break
		}
	}
	return slices.ContainsFunc(clause, func(w word) bool { return w.is(noun) && isLetters(w.text) && !isIdle(w) })
}

// setsScene finds "On main," and "From your screenshot,", but not "After the fix," or "With that change,".
func setsScene(lead words) bool {
	opener := lead.upTo(comma)
	if len(opener) == 0 || len(opener) != len(lead)-1 {
		return false
	}
	first := opener[0]
	return first.is(preposition) && !first.isOneOf("after", "with") || first.isOneOf("per", "based", "judging", "going")
}
