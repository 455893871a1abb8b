package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// forLoop walks the body once for each item.
func (w *walker) forLoop(node *syntax.ForClause, f frame) string {
	iter, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		return w.within(node, f.untimed())
	}
	items := f.params
	if iter.InPos.IsValid() {
		items = w.fields(iter.Items, f)
	}
	if len(items) == 0 {
		items = []string{Unknown}
	}
	if slices.ContainsFunc(items, standsForMany) {
		f = f.untimed()
	}
	var output strings.Builder
	for _, item := range items {
		if !w.spend(0, 0) {
			break
		}
		f.vars[iter.Name.Value] = []string{item}
		output.WriteString(w.list(node.Do, f))
	}
	return output.String()
}

func standsForMany(word string) bool { return !Known(word) || strings.ContainsAny(word, "*?[") }

// whileLoop walks "while read" once for each line of its input, and any other loop once.
func (w *walker) whileLoop(node *syntax.WhileClause, f frame) string {
	if f.input == "" || !slices.ContainsFunc(node.Cond, callsRead) {
		return w.within(node, f)
	}
	var output strings.Builder
	for line := range strings.Lines(f.input) {
		if !w.spend(0, 0) {
			break
		}
		f.input = line
		output.WriteString(w.within(node, f))
	}
	return output.String()
}

func callsRead(stmt *syntax.Stmt) bool {
	// The usual guard against a missing last newline is "read line || [ -n "$line" ]".
	for {
		binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		stmt = binary.X
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read"
}
