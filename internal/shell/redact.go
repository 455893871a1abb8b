package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"telltale/internal/secrets"
)

// maxRedactedDepth is how many scripts inside scripts are read. A deeper one is left out whole.
const maxRedactedDepth = 4

// redaction is a range of a line, and what is shown in its place.
type redaction struct {
	start, end int
	standIn    string
}

// redactor finds the text that a line spells out and sends to a file, a patch or a reader of passwords.
type redactor struct {
	source string
	depth  int
	found  []redaction
	// passwords are the variables whose values go to a reader of passwords.
	passwords map[string]bool
}

func mayNeedRedaction(source string) bool {
	return slices.ContainsFunc([]string{"echo", "print", "yes", "<<<"}, func(word string) bool {
		return strings.Contains(source, word)
	})
}

// redact replaces such text in a source, whose statements are given.
func redact(source string, stmts []*syntax.Stmt, downstream string, depth int) string {
	r := redactor{source: source, depth: depth, passwords: map[string]bool{}}
	for _, stmt := range stmts {
		r.stmt(stmt, downstream)
	}
	if len(r.passwords) > 0 {
		for _, stmt := range stmts {
			syntax.Walk(stmt, r.passwordAssignment)
		}
	}
	slices.SortStableFunc(r.found, func(a, b redaction) int { return cmp.Compare(a.start, b.start) })
	var shown strings.Builder
	copied := 0
	for _, part := range r.found {
		if part.start >= copied && part.start <= part.end && part.end <= len(source) {
			shown.WriteString(source[copied:part.start] + part.standIn)
			copied = part.end
		}
	}
	return shown.String() + source[copied:]
}

func (r *redactor) replace(first, last syntax.Node, standIn string) {
	r.found = append(r.found, redaction{int(first.Pos().Offset()), int(last.End().Offset()), standIn})
}

// hide replaces some words, and notes the variables in them if they are a password.
func (r *redactor) hide(words []*syntax.Word, standIn string) {
	r.replace(words[0], words[len(words)-1], standIn)
	if standIn != secrets.Hidden {
		return
	}
	for _, word := range words {
		syntax.Walk(word, func(node syntax.Node) bool {
			if variable, ok := node.(*syntax.ParamExp); ok && variable.Param != nil {
				r.passwords[variable.Param.Value] = true
			}
			return true
		})
	}
}

// passwordAssignment redacts a node if it gives one of those variables its value. It serves syntax.Walk.
func (r *redactor) passwordAssignment(node syntax.Node) bool {
	assign, ok := node.(*syntax.Assign)
	if ok && assign.Name != nil && assign.Value != nil && r.passwords[assign.Name.Value] {
		r.replace(assign.Value, assign.Value, secrets.Hidden)
	}
	return true
}

// stmt redacts one statement. Downstream is the stand-in that its output calls for, if any.
func (r *redactor) stmt(stmt *syntax.Stmt, downstream string) {
	if pipe, ok := asPipe(stmt); ok {
		r.stmt(pipe.X, cmp.Or(standInForInput(pipe.Y), downstream))
		r.stmt(pipe.Y, downstream)
		return
	}
	if writesFile(stmt) {
		downstream = Ellipsis
	}
	input := cmp.Or(standInForInput(stmt), downstream)
	for _, redirect := range stmt.Redirs {
		if redirect.Op == syntax.WordHdoc && input != "" {
			r.hide([]*syntax.Word{redirect.Word}, input)
		} else if redirect.Word != nil {
			r.nested(redirect.Word, input)
		}
	}
	switch node := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		r.call(node, downstream)
		r.nested(node, input)
	default:
		r.nested(node, downstream)
	}
}

func asPipe(stmt *syntax.Stmt) (*syntax.BinaryCmd, bool) {
	binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return binary, ok && (binary.Op == syntax.Pipe || binary.Op == syntax.PipeAll)
}

// nested redacts the outermost statements under a node.
func (r *redactor) nested(node syntax.Node, downstream string) {
	syntax.Walk(node, func(child syntax.Node) bool {
		stmt, ok := child.(*syntax.Stmt)
		if ok {
			r.stmt(stmt, downstream)
		}
		return !ok
	})
}

func (r *redactor) call(node *syntax.CallExpr, downstream string) {
	words := spellings(node)
	printer := len(words) - len(withoutWrappers(words))
	if downstream != "" && printer < len(words) && isPrinter(words[printer]) {
		text := printer + 1
		for text < len(words) && isEchoOption(words[text]) {
			text++
		}
		if text < len(words) {
			r.hide(node.Args[text:], downstream)
		}
		return
	}
	if at := slices.IndexFunc(words, runsScripts); at >= 0 {
		for _, word := range node.Args[at+1:] {
			r.script(word, downstream)
		}
	}
}

// script redacts an argument that may be a script in quotes.
func (r *redactor) script(word *syntax.Word, downstream string) {
	start, end := int(word.Pos().Offset()), int(word.End().Offset())
	if start >= end || end > len(r.source) {
		return
	}
	quoted := r.source[start:end]
	open := strings.IndexAny(quoted, `'"`)
	if open < 0 || !mayNeedRedaction(quoted) {
		return
	}
	if downstream == "" && !strings.ContainsAny(quoted, "<>|") {
		return
	}
	quote := quoted[open : open+1]
	inner := strings.TrimSuffix(quoted[open+1:], quote)
	// Quotes that are closed and opened again, as in 'a'\''b', make offsets meaningless.
	stmts, err := statements(inner)
	shown := Ellipsis
	if err == nil && len(word.Parts) == 1 && r.depth < maxRedactedDepth {
		shown = redact(inner, stmts, downstream, r.depth+1)
	}
	if shown != inner {
		r.replace(word, word, quoted[:open+1]+shown+quote)
	}
}

// spellings gives a call's words, with the base name for a path, and nothing for a word that is not plain.
func spellings(node *syntax.CallExpr) Args {
	words := make(Args, len(node.Args))
	for i, word := range node.Args {
		if literal, ok := word.Parts[0].(*syntax.Lit); ok {
			words[i] = strings.TrimPrefix(literal.Value, `\`)
		}
		if strings.HasPrefix(words[i], "/") {
			words[i] = path.Base(words[i])
		}
	}
	return words
}

// withoutWrappers gives the words from the real command on.
func withoutWrappers(words Args) Args {
	for depth := 0; len(words) > 0 && depth < maxDepth; depth++ {
		wrapper, args, ok := findWrapper(words[0], words[1:])
		if !ok {
			break
		}
		_, words = wrapper.cut(args)
		for len(words) > 0 && isAssignment(words[0]) {
			words = words[1:]
		}
	}
	return words
}

func isPrinter(word string) bool {
	return slices.Contains([]string{"echo", "printf", "print", "yes"}, word)
}

func runsScripts(word string) bool {
	return isShell(word) || slices.Contains([]string{"eval", "ssh", "su", "parallel", "watch", "tmux", "adb"}, word)
}

func writesFile(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(redirect *syntax.Redirect) bool {
		isOutput := strings.Contains(redirect.Op.String(), ">") && redirect.Op != syntax.DplOut
		return isOutput && (redirect.N == nil || redirect.N.Value != "2") && !isSink(redirect.Word.Lit())
	})
}

// standInForInput says what to show for the text that a statement reads, or nothing if that may be shown.
func standInForInput(stmt *syntax.Stmt) string {
	var standIn string
	switch node := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		standIn = standInForProgram(node)
	case *syntax.Subshell:
		standIn = standInForAny(node.Stmts)
	case *syntax.Block:
		standIn = standInForAny(node.Stmts)
	case *syntax.BinaryCmd:
		standIn = standInForAny([]*syntax.Stmt{node.Y})
	}
	if standIn == "" && writesFile(stmt) {
		return Ellipsis
	}
	return standIn
}

func standInForAny(stmts []*syntax.Stmt) string {
	for _, stmt := range stmts {
		if standIn := standInForInput(stmt); standIn != "" {
			return standIn
		}
	}
	return ""
}

func standInForProgram(node *syntax.CallExpr) string {
	words := spellings(node)
	if slices.ContainsFunc(words, runsScripts) {
		words = append(words, quotedWords(node)...)
	}
	switch {
	case secrets.ReadsPassword(words):
		return secrets.Hidden
	case slices.ContainsFunc(words, storesInput):
		return Ellipsis
	}
	return ""
}

// quotedWords splits the quoted arguments of a call, as in ssh host 'sudo -S make'.
func quotedWords(node *syntax.CallExpr) []string {
	var words []string
	syntax.Walk(node, func(child syntax.Node) bool {
		switch child := child.(type) {
		case *syntax.SglQuoted:
			words = append(words, strings.Fields(child.Value)...)
		case *syntax.Lit:
			words = append(words, strings.Fields(child.Value)...)
		case *syntax.Stmt:
			return false
		}
		return true
	})
	return words
}

func storesInput(word string) bool {
	programs := []string{"tee", "sponge", "dd", "patch", "apply", "am", "apply_patch", "stdin", "crontab", "pbcopy"}
	isRedirection := strings.HasPrefix(word, ">") && !strings.HasPrefix(word, ">&") && !isSink(word[1:])
	return isRedirection || slices.Contains(programs, word)
}
