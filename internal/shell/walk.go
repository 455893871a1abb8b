package shell

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker follows a syntax tree as a shell would, and records commands instead of running them.
type walker struct {
	budget
	root     string
	commands []Command
	// mayHaveLeft is set after an exit that can succeed: zero no longer proves that later commands ran.
	mayHaveLeft bool
	// guessed is set once a cd or an assignment is taken to have happened, though it may not have.
	guessed bool
	// guessedAfterList is the same for one that follows &&, and so holds until that list ends.
	guessedAfterList bool
	// postponed walk the handlers of traps, once the rest of the line has set their variables.
	postponed []func()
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
	// scriptName is $0, where sh -c was given one.
	scriptName string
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
	tested bool
	// inBranch is set where a command may be skipped, and afterAnd where only && can skip it.
	inBranch, afterAnd bool
	// These become the fields of a Command that have the same names.
	piped, background, remote, uncertain, customGit bool
}

// branch makes the frame for commands that may be skipped.
func (f frame) branch() frame {
	f.inBranch = true
	return f
}

// untimed makes the frame for commands that run any number of times, or later than their place says.
func (f frame) untimed() frame {
	f.inBranch, f.uncertain = true, true
	return f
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
	w.spend((len(f.vars)+len(f.funcs))/16, 0)
	child := *f.scope
	child.vars, child.funcs, child.pushed = maps.Clone(f.vars), maps.Clone(f.funcs), slices.Clip(f.pushed)
	f.scope = &child
	return f
}

// noteStateChange is called for each cd and assignment.
func (w *walker) noteStateChange(f frame) {
	w.guessed = w.guessed || f.inBranch
	w.guessedAfterList = w.guessedAfterList || f.afterAnd
}

// endAndList is called where a command runs whether or not the && list before it ran to its end.
func (w *walker) endAndList() { w.guessed = w.guessed || w.guessedAfterList }

// descend goes one level deeper, and reports whether that is allowed.
func (w *walker) descend(f *frame) bool {
	f.depth++
	if f.depth > maxDepth {
		w.fail(tooDeep())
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
	if f.depth == 0 || Known(source) || errors.Is(err, errLimit) {
		w.fail(err)
	}
	if err != nil {
		w.guessed = true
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
		if i > 0 {
			w.endAndList()
		}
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
		f = w.subshell(f).atMost(Hidden).untimed()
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
		return w.forLoop(node, f.atMost(Hidden).branch())
	case *syntax.WhileClause:
		return w.whileLoop(node, f.atMost(Hidden).untimed())
	case *syntax.FuncDecl:
		f.define(node)
	case *syntax.DeclClause:
		for _, assign := range node.Args {
			w.assign(assign, f)
		}
	default:
		return w.within(node, f.atMost(Hidden).branch())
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
		output := w.stmt(node.X, left.atMost(Shared))
		f.afterAnd = true
		return w.concat(output, w.stmt(node.Y, f.atMost(Shared)))
	case syntax.OrStmt:
		left.tested = true
		if !isFailingExit(node.Y) {
			left.status = Hidden
		}
		output := w.stmt(node.X, left.atMost(Shared))
		// A fallback seldom runs, so its cd or assignment must not colour what follows.
		w.endAndList()
		w.stmt(node.Y, w.subshell(f).atMost(Hidden).branch())
		return output
	}
	left.status = Hidden
	if f.pipefail {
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

func (w *walker) substitute(stmts []*syntax.Stmt, f frame) string {
	f = w.subshell(f).atMost(Hidden)
	f.piped, f.redirects, f.env = true, nil, nil
	return strings.TrimRight(w.list(stmts, f), "\n")
}
