package guard

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

func (j *judge) judgeSQL(script string) {
	for statement := range strings.SplitSeq(bareSQL(script), ";") {
		outer, nested := splitSQL(statement)
		if drops(outer) {
			j.hit(&databaseDrop, "")
		}
		if changesAllRows(outer) || slices.ContainsFunc(nested, changesAllRows) {
			j.hit(&databaseRows, "")
		}
	}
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
		return shell.Listed("table tables schema keyspace owned tablespace user role", words[1])
	case "alter":
		at := slices.Index(words[:len(words)-1], "drop")
		return at > 0 && !shell.Listed("constraint default not index key foreign primary check", words[at+1])
	}
	return words[0] == "truncate"
}

func changesAllRows(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return shell.Listed("select insert merge delete update", word) })
	if at < 0 || at > 0 && !shell.Listed("with do begin", words[0]) && words[1] != "analyze" {
		return false
	}
	words = words[at:]
	changes := words[0] == "delete" && slices.Contains(words, "from") || words[0] == "update" && slices.Contains(words, "set")
	return changes && !isConditional(words)
}

func isConditional(words []string) bool {
	if end := slices.Index(words, "returning"); end >= 0 {
		words = words[:end]
	}
	at := slices.Index(words, "where")
	if at < 0 {
		return slices.Contains(words, "limit")
	}
	return !shell.Listed("1 1=1 true", strings.Join(words[at+1:], ""))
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
			script, lineStart = script[1:], opener == "\n" || lineStart && strings.TrimSpace(opener) == ""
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
