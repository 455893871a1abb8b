package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxUnrolled is how many of a for loop's items are tried.
const maxUnrolled = 32

// walker follows a syntax tree as a shell would, and records commands instead of running them.
type walker struct {
	root     string
	commands []Command
	err      error
	steps    int
	expanded int
	// mayHaveLeft is set after an exit that can succeed: zero no longer proves that later commands ran.
	mayHaveLeft bool
}

// scope is the state of one shell process.
type scope struct {
	dir      string
	pushed   []string
	vars     map[string][]string
	params   []string
	funcs    map[string]*syntax.Stmt
	errexit  bool
	pipefail bool
}

// frame is what surrounds a statement. It is passed by value, so changes reach only inwards.
type frame struct {
	*scope
	depth     int
	status    Status
	input     string
	redirects []Redirect
	env       []string
	via       []string
	calling   []string
	// tested is set where a failure is expected, which suspends set -e.
	tested                    bool
	piped, background, remote bool
}

func (f frame) atMost(status Status) frame {
	f.status = min(f.status, status)
	return f
}

func (f frame) through(wrapper string) frame {
	f.via = append(slices.Clip(f.via), wrapper)
	return f
}

func (w *walker) subshell(f frame) frame {
	w.spend(len(f.vars)/16, 0)
	child := *f.scope
	child.vars, child.funcs, child.pushed = maps.Clone(f.vars), maps.Clone(f.funcs), slices.Clip(f.pushed)
	f.scope = &child
	return f
}

// spend charges work to the line's budget, and reports whether to go on.
func (w *walker) spend(steps, bytes int) bool {
	w.steps += steps
	w.expanded += bytes
	affordable := w.steps <= MaxSteps && w.expanded <= maxExpanded
	if !affordable && w.err == nil {
		w.err = tooIntricate()
	}
	return affordable
}

// descend goes one level deeper, and reports whether that is allowed.
func (w *walker) descend(f *frame) bool {
	if f.depth++; f.depth > maxDepth {
		w.err = cmp.Or(w.err, tooDeep())
		return false
	}
	return w.spend(1, 0)
}

// script walks source text. Like the other walking methods, it returns what would be printed.
func (w *walker) script(source string, f frame) string {
	if !w.spend(1, min(len(source), MaxSize)) {
		return Unknown
	}
	stmts, err := statements(source)
	// A script with unknown parts may well parse once they are filled in.
	if f.depth == 0 || Known(source) {
		w.err = cmp.Or(w.err, err)
	}
	if err != nil {
		f.status = Hidden
	}
	return w.list(stmts, f)
}

func (w *walker) list(stmts []*syntax.Stmt, f frame) string {
	if !w.descend(&f) {
		return Unknown
	}
	var output strings.Builder
	guarded := false
	for i, stmt := range stmts {
		last := i == len(stmts)-1
		limit := Hidden
		switch {
		case last && !guarded:
			limit = Owned
		case last, leavesOnFailure(stmt), f.errexit && !f.tested && !isAndList(stmt):
			limit, guarded = Shared, true
		}
		output.WriteString(w.stmt(stmt, f.atMost(limit)))
	}
	w.spend(0, output.Len())
	return output.String()
}

// isAndList matters because set -e ignores a failure on the left of &&.
func isAndList(stmt *syntax.Stmt) bool {
	binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && binary.Op == syntax.AndStmt
}

// leavesOnFailure recognises "command || exit 1".
func leavesOnFailure(stmt *syntax.Stmt) bool {
	binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && binary.Op == syntax.OrStmt && isFailingExit(binary.Y)
}

func isFailingExit(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 2 && call.Args[0].Lit() == "exit" && isFailure(call.Args[1].Lit())
}

func isFailure(code string) bool { return code != "" && '1' <= code[0] && code[0] <= '9' }

func (w *walker) stmt(stmt *syntax.Stmt, f frame) string {
	if !w.spend(1, 0) {
		return Unknown
	}
	if stmt.Background || stmt.Disown {
		f = w.subshell(f).atMost(Hidden)
		f.background = true
	}
	if stmt.Negated {
		f.status = Hidden
	}
	inherited := len(f.redirects)
	for _, redirect := range stmt.Redirs {
		w.redirect(redirect, &f)
	}
	before := len(w.commands)
	output := w.command(stmt.Cmd, f)
	if own := f.redirects[inherited:]; len(own) > 0 {
		if len(w.commands) == before {
			w.record(nil, f)
		}
		if slices.ContainsFunc(own, func(r Redirect) bool { return r.Stdout }) {
			return ""
		}
	}
	return output
}

func (w *walker) command(command syntax.Command, f frame) string {
	switch node := command.(type) {
	case nil:
		return ""
	case *syntax.CallExpr:
		return w.call(node, f)
	case *syntax.BinaryCmd:
		return w.binary(node, f)
	case *syntax.Block:
		return w.list(node.Stmts, f)
	case *syntax.Subshell:
		return w.list(node.Stmts, w.subshell(f))
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return w.list([]*syntax.Stmt{node.Stmt}, f)
		}
	case *syntax.ForClause:
		return w.loop(node, f.atMost(Hidden))
	case *syntax.FuncDecl:
		f.define(node)
	case *syntax.DeclClause:
		for _, assign := range node.Args {
			w.assign(assign, f)
		}
	default:
		return w.within(node, f.atMost(Hidden))
	}
	return ""
}

func (s *scope) define(function *syntax.FuncDecl) {
	if s.funcs == nil {
		s.funcs = map[string]*syntax.Stmt{}
	}
	if function.Name != nil {
		s.funcs[function.Name.Value] = function.Body
	}
}

// within walks every statement and substitution under a node that needs no other treatment.
func (w *walker) within(node syntax.Node, f frame) string {
	if !w.descend(&f) {
		return Unknown
	}
	var output strings.Builder
	syntax.Walk(node, func(child syntax.Node) bool {
		switch child := child.(type) {
		case *syntax.Stmt:
			output.WriteString(w.stmt(child, f))
		case *syntax.CmdSubst:
			w.substitute(child.Stmts, f)
		case *syntax.ProcSubst:
			w.substitute(child.Stmts, f)
		default:
			return w.spend(1, 0)
		}
		return false
	})
	return output.String()
}

func (w *walker) binary(node *syntax.BinaryCmd, f frame) string {
	left := f
	switch node.Op {
	case syntax.AndStmt:
		left.tested = true
		return w.concat(w.stmt(node.X, left.atMost(Shared)), w.stmt(node.Y, f.atMost(Shared)))
	case syntax.OrStmt:
		left.tested = true
		if !isFailingExit(node.Y) {
			left.status = Hidden
		}
		output := w.stmt(node.X, left.atMost(Shared))
		// A fallback seldom runs, so its cd or assignment must not colour what follows.
		w.stmt(node.Y, w.subshell(f).atMost(Hidden))
		return output
	}
	if left.status = Hidden; f.pipefail {
		f = f.atMost(Shared)
		left = f
	}
	left.piped, left.redirects = true, nil
	f.input = w.stmt(node.X, w.subshell(left))
	return w.stmt(node.Y, w.subshell(f))
}

func (w *walker) concat(a, b string) string {
	if a == "" || b == "" || w.spend(0, len(a)+len(b)) {
		return a + b
	}
	return Unknown
}

func (w *walker) loop(node *syntax.ForClause, f frame) string {
	iter, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		return w.within(node, f)
	}
	items := w.fields(iter.Items, f)
	if len(items) == 0 {
		items = []string{Unknown}
	}
	var output strings.Builder
	for _, item := range items[:min(len(items), maxUnrolled)] {
		f.vars[iter.Name.Value] = []string{item}
		output.WriteString(w.list(node.Do, f))
	}
	return output.String()
}

func (w *walker) substitute(stmts []*syntax.Stmt, f frame) string {
	f = w.subshell(f).atMost(Hidden)
	f.piped, f.redirects, f.env = true, nil, nil
	return strings.TrimRight(w.list(stmts, f), "\n")
}
