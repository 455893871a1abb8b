package brief

import (
	"slices"
	"strings"
)

var (
	// changeVerbs open a request for a change.
	changeVerbs = []string{
		"fix", "add", "change", "edit", "modify", "write", "rewrite", "create", "make", "implement", "update",
		"remove", "delete", "rename", "move", "refactor", "replace", "apply", "build", "install", "commit",
		"patch", "correct", "convert", "clean", "bump", "upgrade", "revert", "format", "resolve", "address",
		"improve", "document", "save", "put", "set", "generate", "migrate", "simplify", "go ahead", "do it",
		"do that", "lets", "try", "use", "switch",
	}
	// questions open a request only to look.
	questions = []string{
		"what", "whats", "why", "how", "where", "wheres", "which", "who", "when does", "when is", "is", "are",
		"does", "did", "explain", "describe", "summarize", "summarise", "review", "audit", "inspect", "analyze",
		"analyse", "compare", "list", "read", "look at", "tell me", "show me", "walk me through",
	}
	// noEdits forbid edits by themselves.
	noEdits = []string{
		"no changes", "no edits", "no code changes", "make no changes", "without changing anything",
		"without editing anything", "without making changes", "without making any changes", "read only mode",
		"read only task", "read only review",
	}
	// anyEdit forbid them after "don't".
	anyEdit = []string{
		"change anything", "edit anything", "modify anything", "touch anything", "change any files",
		"edit any files", "modify any files", "edit files", "modify files", "change any code", "write any code",
		"make changes", "make any changes", "make any edits",
	}
)

// readOnly reports whether the task is only to look, after this prompt. A doubtful
// prompt is not: a reminder in the middle of wanted work costs more than a missed one.
func readOnly(prompt string, before bool) bool {
	text := newPhrase(strings.Join(ownLines(prompt), "\n"))
	clauses := text.clauses()
	if len(clauses) == 1 && slices.Contains([]phrase{" continue ", " go on ", " keep going ", " carry on "}, clauses[0]) {
		return before
	}
	looks := false
	for i, clause := range clauses {
		switch {
		case forbidsEdits(clause):
			looks = true
		case asksForChange(clause):
			return false
		case i == 0:
			looks = clause.opens(questions...) && !clause.opens("how about", "what about", "what if", "why not", "why dont")
		}
	}
	return looks
}

func forbidsEdits(clause phrase) bool {
	if clause.has("else", "except", "outside", "other") {
		return false
	}
	if clause == " read only " || clause == " this is read only " || clause.opens(noEdits...) {
		return true
	}
	return clause.has("dont", "do not", "without") && (clause.has(anyEdit...) || clause.has(noEdits...))
}

func asksForChange(clause phrase) bool {
	joined := strings.NewReplacer(" and ", " , ", " then ", " , ", " please ", " , ", " you to ", " , ").Replace(string(clause))
	return slices.ContainsFunc(phrase(joined).clauses(), func(part phrase) bool { return part.opens(changeVerbs...) })
}
