package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const stdin = "/dev/stdin"

func (w *walker) call(node *syntax.CallExpr, f frame) string {
	argv := w.arguments(node.Args, &f)
	for _, assign := range node.Assigns {
		if len(node.Args) == 0 {
			w.assign(assign, f)
		} else if assign.Name != nil && w.spend(len(f.env), 0) {
			f.env = append(slices.Clip(f.env), assign.Name.Value+"="+w.text(assign.Value, f))
		}
	}
	if len(argv) == 0 {
		return ""
	}
	if body, ok := f.funcs[argv[0]]; ok {
		return w.function(body, argv, f)
	}
	return w.run(argv, f)
}

// arguments expands a command's words. A process substitution, <(…), is read as if it came on standard input.
func (w *walker) arguments(words []*syntax.Word, f *frame) []string {
	var argv []string
	for {
		at := slices.IndexFunc(words, isProcessInput)
		if at < 0 {
			return append(argv, w.fields(words, *f)...)
		}
		argv = append(append(argv, w.fields(words[:at], *f)...), stdin)
		f.input = w.concat(w.fileInput(words[at], *f)+"\n", f.input)
		words = words[at+1:]
	}
}

func (w *walker) function(body *syntax.Stmt, argv []string, f frame) string {
	if slices.Contains(f.calling, argv[0]) {
		w.record(argv, f)
		w.commands[len(w.commands)-1].Recursive = true
		return Unknown
	}
	f.calling = append(slices.Clip(f.calling), argv[0])
	outer := f.params
	f.params = argv[1:]
	defer func() { f.params = outer }()
	return w.list([]*syntax.Stmt{body}, f.branch())
}

// run follows an argument vector through any wrappers to the real command.
func (w *walker) run(argv []string, f frame) string {
	if len(argv) == 0 || !w.descend(&f) {
		return Unknown
	}
	name, args := path.Base(argv[0]), Args(argv[1:])
	if isShell(name) {
		return w.shell(argv, f)
	}
	switch name {
	case "eval":
		return w.script(strings.Join(args, " "), f.through(name))
	case "source", ".":
		return w.source(argv, f)
	case "trap":
		if _, rest := args.split(); len(rest) > 1 {
			w.trap(rest[0], f.through(name).atMost(Hidden).untimed())
		}
		return ""
	case "su", "runuser", "script", "nix-shell":
		if script := args.Value("-c", "--command", "--run"); script != "" {
			return w.script(script, w.subshell(f).through(name).atMost(Hidden))
		}
	case "xargs", "parallel":
		return w.xargs(name, args, f)
	case "find":
		return w.find(argv, f)
	case "fd", "fdfind":
		return w.fd(argv, f)
	case "git":
		return w.git(argv, f)
	}
	if wrapper, rest, ok := findWrapper(name, args); ok {
		return w.unwrap(wrapper, argv, rest, f)
	}
	return w.record(argv, f)
}

// trap follows a handler where it is set. One that reads a variable which is not yet set waits for the line's end.
func (w *walker) trap(handler string, f frame) {
	before := len(w.commands)
	walk := func() { w.script(handler, w.subshell(f)) }
	walk()
	if slices.ContainsFunc(w.commands[before:], readsUnset) {
		w.commands = w.commands[:before]
		w.postponed = append(w.postponed, walk)
	}
}

func readsUnset(c Command) bool {
	return strings.Contains(c.Dir, Unset) || strings.Contains(strings.Join(c.Args, " "), Unset)
}

func isShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}, name)
}

// record adds a real command to the list.
func (w *walker) record(argv []string, f frame) string {
	c := Command{
		Env: f.env, Via: f.via, Dir: f.dir, Input: f.input, Redirects: f.redirects,
		Status: f.status, Piped: f.piped, Background: f.background, Remote: f.remote,
		Uncertain: f.uncertain || w.guessed, CustomGit: f.customGit,
	}
	if len(argv) > 0 {
		c.Name, c.Program, c.Args = path.Base(argv[0]), argv[0], argv[1:]
	}
	if w.mayHaveLeft {
		c.Status = Hidden
	}
	if c.Name == "exit" || c.Name == "return" {
		w.mayHaveLeft = w.mayHaveLeft || len(c.Args) == 0 || !isFailure(c.Args[0])
	}
	// Whoever reads the commands reads each one's input, so shared input is charged every time.
	c.output = w.outputOf(c, f)
	w.spend(len(c.Redirects), len(c.Input)+len(c.output)+len(c.Dir)*(1+len(c.Args)))
	w.track(c, f)
	w.commands = append(w.commands, c)
	return c.output
}

// shell follows a script given with -c or on standard input. A script on disk is out of sight.
func (w *walker) shell(argv []string, f frame) string {
	options, rest := Args(argv[1:]).split("-o", "-O", "--rcfile", "--init-file")
	script, params, scriptName := f.input, rest, ""
	switch {
	case options.Has("-n"):
		return w.record(argv, f)
	case options.Has("-c") && len(rest) > 0:
		script, params = rest[0], rest[min(2, len(rest)):]
		if len(rest) > 1 {
			scriptName = rest[1]
		}
	case isSpeltOut(script) && (len(rest) == 0 || options.Has("-s") || rest[0] == "-" || rest[0] == stdin):
		f.input = ""
	default:
		return w.record(argv, f)
	}
	f = w.subshell(f).through(path.Base(argv[0]))
	f.params, f.errexit, f.pipefail, f.tested = params, false, false, false
	f.scriptName = scriptName
	f.setOptions(options)
	for _, assignment := range f.env {
		name, value, _ := strings.Cut(assignment, "=")
		f.vars[name] = []string{value}
	}
	return w.script(script, f)
}

// source follows a script on standard input, in the same shell.
func (w *walker) source(argv []string, f frame) string {
	script := f.input
	if len(argv) < 2 || argv[1] != stdin || !isSpeltOut(script) {
		return w.record(argv, f)
	}
	f.input = ""
	return w.script(script, f.through("source"))
}

// isSpeltOut reports whether input holds anything but other programs' output.
func isSpeltOut(input string) bool { return strings.Trim(input, Unknown+"\n") != "" }
