package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirect applies one redirection to the frame of its statement.
func (w *walker) redirect(node *syntax.Redirect, f *frame) {
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		f.input = w.heredoc(node, *f)
		return
	case syntax.WordHdoc:
		f.input = w.text(node.Word, *f) + "\n"
		return
	case syntax.RdrIn, syntax.DplIn:
		f.input = w.fileInput(node.Word, *f)
		return
	}
	target := w.text(node.Word, *f)
	if node.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "" || !w.spend(len(f.redirects), 0) {
		return
	}
	f.redirects = append(slices.Clip(f.redirects), Redirect{
		Path:   resolve(f.dir, target),
		Append: strings.Contains(node.Op.String(), ">>") || node.Op == syntax.RdrInOut,
		Stdout: node.N == nil || node.N.Value == "1",
	})
}

func isProcessInput(word *syntax.Word) bool {
	process, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok && process.Op != syntax.CmdOut
}

// fileInput is what "< word" supplies, which is known only for a process substitution.
func (w *walker) fileInput(word *syntax.Word, f frame) string {
	if process, ok := word.Parts[0].(*syntax.ProcSubst); ok {
		return w.substitute(process.Stmts, f)
	}
	w.text(word, f)
	return Unknown
}
