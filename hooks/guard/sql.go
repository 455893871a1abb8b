package guard

import (
	"slices"
	"strings"
)

func (j *judge) judgeSQL(script string) {
	rules, seen := j.sqlRules[script]
	if !seen {
		rules = rulesBrokenBySQL(script)
		j.sqlRules[script] = rules
	}
	for _, rule := range rules {
		j.hit(rule, "")
	}
}

func rulesBrokenBySQL(script string) []*Rule {
	var rules []*Rule
	for statement := range strings.SplitSeq(bareSQL(script), ";") {
		outer, nested := splitSQL(statement)
		if drops(outer) {
			rules = append(rules, &databaseDrop)
		}
		if changesAllRows(outer) || slices.ContainsFunc(nested, changesAllRows) {
			rules = append(rules, &databaseRows)
		}
	}
	return slices.Compact(rules)
}

// splitSQL gives a statement's words with each part in parentheses as "_", and the words of those parts.
// So a subquery's WHERE is not taken for the statement's, and a DELETE inside WITH is seen.
func splitSQL(statement string) (words []string, nested [][]string) {
	var enclosing [][]string
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ReplaceAll(statement, "(", " ( "), ")", " ) ")) {
		switch last := len(enclosing) - 1; {
		case word == "(":
			enclosing, words = append(enclosing, words), nil
		case word == ")" && last >= 0:
			nested = append(nested, words)
			enclosing, words = enclosing[:last], enclosing[last]
			words = append(words, "_")
		default:
			words = append(words, word)
		}
	}
	return words, nested
}

func drops(words []string) bool {
	if len(words) < 2 {
		return false
	}
	switch words[0] {
	case "drop":
		if words[1] == "database" {
			return !isTestDatabase(words[len(words)-1])
		}
		return isOneOf(words[1], "table", "tables", "schema", "keyspace", "owned", "tablespace", "user", "role")
	case "alter":
		at := slices.Index(words[:len(words)-1], "drop")
		holdNoData := []string{"constraint", "default", "not", "index", "key", "foreign", "primary", "check"}
		return at > 0 && !slices.Contains(holdNoData, words[at+1])
	}
	return words[0] == "truncate"
}

func changesAllRows(words []string) bool {
	isVerb := func(word string) bool { return isOneOf(word, "select", "insert", "merge", "delete", "update") }
	at := slices.IndexFunc(words, isVerb)
	if at < 0 {
		return false
	}
	// After other words, such as a plain EXPLAIN, the statement is not run.
	if at > 0 && !isOneOf(words[0], "with", "do", "begin") && words[1] != "analyze" {
		return false
	}
	words = words[at:]
	deletes := words[0] == "delete" && slices.Contains(words, "from")
	updates := words[0] == "update" && slices.Contains(words, "set")
	return (deletes || updates) && !isConditional(words)
}

func isConditional(words []string) bool {
	if end := slices.Index(words, "returning"); end >= 0 {
		words = words[:end]
	}
	at := slices.Index(words, "where")
	if at < 0 {
		return slices.Contains(words, "limit")
	}
	return !isOneOf(strings.Join(words[at+1:], ""), "1", "1=1", "true")
}

// bareSQL lower-cases a script, and blanks its strings, quoted names, comments,
// functions' bodies and client commands such as \c and .mode.
func bareSQL(script string) string {
	var bare strings.Builder
	lineStart := true
	for len(script) > 0 {
		opener, closer, filler := script[:1], "", " "
		switch {
		case opener == "'" || opener == `"` || opener == "`":
			closer, filler = opener, " _ "
		case strings.HasPrefix(script, "$$") && endsInAs(bare.String()):
			closer = "$$"
		case strings.HasPrefix(script, "/*"):
			closer = "*/"
		case strings.HasPrefix(script, "--"), lineStart && strings.ContainsAny(opener, `\.#`):
			closer = "\n"
		}
		if closer == "" {
			bare.WriteString(opener)
			script = script[1:]
			isIndent := lineStart && strings.TrimSpace(opener) == ""
			lineStart = opener == "\n" || isIndent
			continue
		}
		_, script, _ = strings.Cut(script[1:], closer)
		bare.WriteString(filler)
		lineStart = closer == "\n"
	}
	return strings.ToLower(bare.String())
}

// endsInAs tells a function's body, which is only stored, from the block after DO, which runs.
func endsInAs(text string) bool {
	text = strings.TrimSpace(text)
	return strings.EqualFold(text[max(0, len(text)-len("as")):], "as")
}
