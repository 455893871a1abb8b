package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Ellipsis stands for text that was left out.
const Ellipsis = "…"

// droppedHeredoc is what is left of a heredoc in an outline.
const droppedHeredoc = "<<" + Ellipsis

// Outline reduces a command line to what may be shown. A patch becomes its paths, a heredoc loses its body,
// and so does text that is sent to a file or to a reader of passwords. Several lines become one,
// and a line that does not parse becomes its first word.
func Outline(line string) string {
	line = strings.TrimSpace(line)
	if isPatch(line) {
		return patchPaths(line)
	}
	stmts, err := outlineStatements(line)
	if err == nil && mayNeedRedaction(line) {
		if redacted := redact(line, stmts, "", 0); redacted != line {
			line = redacted
			stmts, err = outlineStatements(line)
		}
	}
	if err == nil && strings.Contains(line, "\n") {
		line, err = withoutHeredocs(stmts)
	}
	if err != nil {
		for word := range strings.FieldsSeq(line) {
			return word
		}
	}
	return withoutQuotedBodies(line)
}

// Parses reports whether a line, or the outline of one, is well formed.
func Parses(line string) bool {
	_, err := outlineStatements(line)
	return err == nil
}

// outlineStatements reads a dropped heredoc as a plain redirection of the same length, so that offsets hold.
func outlineStatements(line string) ([]*syntax.Stmt, error) {
	if !strings.Contains(line, "\n") {
		line = strings.ReplaceAll(line, droppedHeredoc, "< "+Ellipsis)
	}
	return statements(line)
}

func withoutHeredocs(stmts []*syntax.Stmt) (string, error) {
	// Far more than a display can hold is not worth printing.
	const maxNodes = 2000
	var line strings.Builder
	printer := syntax.NewPrinter(syntax.SingleLine(true))
	nodes := 0
	for i, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			redirect, ok := node.(*syntax.Redirect)
			if ok && (redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc) {
				dropBody(redirect)
			}
			nodes++
			return nodes < maxNodes
		})
		if nodes >= maxNodes {
			return line.String() + Ellipsis, nil
		}
		if err := printer.Print(&line, stmt); err != nil {
			return "", err
		}
		if i < len(stmts)-1 && !stmt.Background {
			line.WriteString(";")
		}
		line.WriteString(" ")
	}
	return strings.TrimSpace(line.String()), nil
}

// dropBody makes a heredoc print as "<<…": a plain "<" whose word starts with the other.
func dropBody(redirect *syntax.Redirect) {
	summary := "<" + Ellipsis
	if redirect.Hdoc != nil && isPatch(redirect.Hdoc.Lit()) {
		summary += " " + patchPaths(redirect.Hdoc.Lit())
	}
	redirect.Op, redirect.Hdoc = syntax.RdrIn, nil
	redirect.Word = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: summary}}}
}

// withoutQuotedBodies cuts at a patch or a heredoc inside quotes, as in bash -c '…'.
func withoutQuotedBodies(line string) string {
	line = strings.ReplaceAll(line, `\n`, "\n"+`\n`)
	if before, patch, ok := strings.Cut(line, patchStart); ok && strings.Contains(patch, "\n") {
		line = before + cmp.Or(patchPaths(strings.ReplaceAll(patch, `\n`, "")), Ellipsis)
	}
	for offset := 0; ; {
		at := strings.Index(line[offset:], "<<")
		if at < 0 {
			break
		}
		offset += at + len("<<")
		if strings.HasPrefix(line[offset:], Ellipsis) {
			continue
		}
		if end := strings.IndexByte(line[offset:], '\n'); end >= 0 {
			line = line[:offset+end] + " " + Ellipsis
		}
		break
	}
	return strings.ReplaceAll(line, "\n"+`\n`, `\n`)
}
