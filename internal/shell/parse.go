package shell

import (
	"cmp"
	"errors"
	"path"
	"runtime"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"
)

// Env is where a line starts. Any field may be empty.
type Env struct {
	Dir  string
	Home string
	// Root is the top of the repository, by default Dir.
	Root string
	// Deadline is when to stop reading, and return the commands so far with an error.
	Deadline time.Time
}

// Parse lists the commands that a Bash or Zsh line would run, in order. Every branch is taken
// and every cd succeeds. With an error it still returns the commands that it could read,
// since a shell runs the lines that come before a syntax error.
func Parse(line string, env Env) (commands []Command, err error) {
	home := cmp.Or(env.Home, "~")
	w := walker{root: cmp.Or(env.Root, env.Dir, "."), budget: budget{deadline: env.Deadline}}
	defer func() {
		// The panic's value could quote the line, so it is left out.
		if recover() != nil {
			commands, err = w.commands, errors.New("the parser failed")
		}
	}()
	if len(line) > MaxSize {
		w.fail(tooLong())
		line = line[:strings.LastIndexByte(line[:MaxSize], '\n')+1]
	}
	w.script(line, frame{status: Owned, scope: &scope{
		dir:  env.Dir,
		vars: map[string][]string{"HOME": {home}, "USER": {path.Base(home)}, "TMPDIR": {"/tmp/"}},
	}})
	for i := 0; i < len(w.postponed); i++ {
		w.postponed[i]()
	}
	return w.commands, w.err
}

// Join quotes an argument vector as a line that Parse reads back.
func Join(argv []string) string {
	quoted := make([]string, len(argv))
	for i, arg := range argv {
		quoted[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\r\n'\"\\$`|&;<>(){}#~") {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Quote writes words so that a shell reads each as it is. Unlike Join, it also quotes patterns.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Only a NUL cannot be quoted, and no argument holds one.
		quoted[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash)
	}
	return strings.Join(quoted, " ")
}

// statements parses source as Bash, or failing that as Zsh, which is what agents run on a Mac.
func statements(source string) ([]*syntax.Stmt, error) {
	if len(source) > MaxSize {
		return nil, tooLong()
	}
	stmts, err := statementsIn(syntax.LangBash, source)
	if err != nil && !errors.Is(err, errLimit) {
		if zsh, zshErr := statementsIn(syntax.LangZsh, source); zshErr == nil {
			return zsh, nil
		}
	}
	return stmts, err
}

// A parser's buffers outweigh a usual line many times over, and a log has thousands of lines.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// statementsIn returns the statements that are complete before any error.
func statementsIn(language syntax.LangVariant, source string) (stmts []*syntax.Stmt, err error) {
	reader := &shallowReader{source: strings.NewReader(source)}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	syntax.Variant(language)(parser)
	for stmt, stmtErr := range parser.StmtsSeq(reader) {
		err = cmp.Or(err, stmtErr)
		if err == nil {
			stmts = append(stmts, stmt)
		}
		if len(stmts) > MaxSteps {
			return stmts, tooIntricate()
		}
	}
	if reader.stopped {
		return stmts, tooDeep()
	}
	return stmts, err
}

// shallowReader stops a parser that has recursed too far. The parser has no limit of its own,
// and a stack overflow cannot be recovered from.
type shallowReader struct {
	source  *strings.Reader
	reads   int
	stopped bool
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	// Looking at the stack is slow, and a few kilobytes more cannot overflow it.
	const readsPerLook, maxFrames = 8, 2000
	r.reads++
	if r.reads%readsPerLook == 0 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		r.stopped = true
	}
	if r.stopped {
		return 0, tooDeep()
	}
	return r.source.Read(buffer)
}
